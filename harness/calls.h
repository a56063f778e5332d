/* Between calls.c, which reads a batch, and the dispatcher that calls.py writes. Names carry a
 * prefix because the dispatcher may include a generated source, static names and all. */
#ifndef HARNESS_CALLS_H
#define HARNESS_CALLS_H

#include "driver.h"

#define HARNESS_MAX_ARGUMENTS 16 /* calls.py repeats this */

struct harness_call {
    uint64_t function;
    uint64_t integers[HARNESS_MAX_ARGUMENTS];
    void *pointers[HARNESS_MAX_ARGUMENTS];
    uint64_t value;
    int negative;
};

/* Keeps the sign, whatever the type. "< 0" would draw a warning on an unsigned one. */
#define HARNESS_RETURN(call, expression)                              \
    do {                                                              \
        __typeof__(expression) harness_value = (expression);          \
        (call)->value = (uint64_t)harness_value;                      \
        (call)->negative = harness_value != 0 && !(harness_value > 0); \
    } while (0)

void harness_dispatch(struct harness_call *call);

#endif
