/* Calls each function of a curve twice, with different secrets, on a painted stack. For each it
 * gives two numbers: how many bytes of the stack then differ, and how deep the deepest lies. */
#include "driver.h"
#include "entry.h"

#define NOINLINE __attribute__((noinline))

enum { FUNCTIONS = 6, BATCH = 9, PROBE_BYTES = 1 << 18 };

/* All of this is static, so that the driver's own frames and registers are alike in both runs. */
static uint8_t scalars[BATCH * ID(SCALAR_BYTES)], points[BATCH * ID(BYTES)];
static uint8_t results[BATCH * ID(BYTES)];
static uint8_t seen[2][PROBE_BYTES];
static id(state) state;
static id(base) base;
static volatile unsigned function, trial;

NOINLINE static void choose_secrets(void) {
    uint32_t noise = trial + 1;
    for (size_t i = 0; i < sizeof scalars; i++) scalars[i] = (noise = noise * 69069 + 1) >> 24;
    for (size_t i = 0; i < sizeof points; i++) points[i] = (noise = noise * 69069 + 1) >> 24;
    id(ladder_start)(&state, &base, points);
    for (unsigned i = 0; i < 4; i++) id(ladder_step)(&state, &base, i);
}

NOINLINE static void record_and_paint(void) {
    uint8_t area[PROBE_BYTES], *stack;
    __asm__ volatile("" : "=r"(stack) : "0"(&area) : "memory");
    memcpy(seen[trial & 1], stack, PROBE_BYTES);
    memset(stack, 0xa5, PROBE_BYTES);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

NOINLINE static void call(void) {
    /* Keeps the callee's frame below the part that the probe's own frame takes. */
    uint8_t spacer[256] = {0};
    __asm__ volatile("" : : "r"(spacer) : "memory");
    switch (function) {
    case 0: id(scalarmult)(results, scalars, points); break;
    case 1: id(scalarmult_base)(results, scalars); break;
    case 2: id(scalarmult_batch)(results, scalars, points, BATCH); break;
    case 3: id(ladder_start)(&state, &base, points); break;
    case 4: id(ladder_step)(&state, &base, trial); break;
    case 5: id(ladder_finish)(results, &state, trial); break;
    }
    __asm__ volatile("" : : "r"(spacer) : "memory");
}

NOINLINE static void compare(uint8_t *output) {
    uint32_t differing = 0, depth = 0;
    for (uint32_t i = PROBE_BYTES; i--;)
        if (seen[0][i] != seen[1][i]) differing++, depth = PROBE_BYTES - i;
    for (int i = 0; i < 4; i++) {
        output[8 * function + i] = differing >> 8 * i;
        output[8 * function + 4 + i] = depth >> 8 * i;
    }
}

void run(const uint8_t *in, size_t size, uint8_t *out) {
    (void)in, (void)size;
    for (function = 0; function < FUNCTIONS; function++) {
        /* The first trial is overwritten: in it the dynamic linker may use the stack. */
        for (trial = 0; trial < 3; trial++) {
            choose_secrets();
            record_and_paint();
            call();
            record_and_paint();
        }
        compare(out);
    }
}
