/* For the driver that constant_time.py writes: secrets, two leaky controls, and a call that
 * prints how many errors valgrind found in it. */
#ifndef HARNESS_CONSTANT_TIME_H
#define HARNESS_CONSTANT_TIME_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

/* Each row has room for a batch of the widest elements. */
static _Alignas(64) uint8_t secrets[4][32768];
static unsigned secret_word;
static volatile long sink;

static void renew_secrets(void) {
    memset(secrets, 1, sizeof secrets);
    secret_word = 1;
    VALGRIND_MAKE_MEM_UNDEFINED(secrets, sizeof secrets);
    VALGRIND_MAKE_MEM_UNDEFINED(&secret_word, sizeof secret_word);
}

static void leaky_branch(void) {
    if (secret_word & 1) sink = 1;
}

static void leaky_address(void) {
    static volatile uint8_t table[256];
    sink = table[secrets[3][0]];
}

#define OBSERVE(name, call)                                      \
    do {                                                         \
        renew_secrets();                                         \
        unsigned before = VALGRIND_COUNT_ERRORS;                 \
        call;                                                    \
        printf(#name " %u\n", VALGRIND_COUNT_ERRORS - before);   \
    } while (0)

#endif
