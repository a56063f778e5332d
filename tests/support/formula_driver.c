/* Runs one formula. The input is a count of rounds, a byte of bits for each, and then the values. */
#include "driver.h"
#include "entry.h"

#ifdef HAS_INPUTS
#define INPUTS , &inputs
#else
#define INPUTS
#endif

void run(const uint8_t *in, size_t size, uint8_t *out) {
    const size_t count = in[0];
    const uint8_t *bits = in + 1, *values = bits + count;
    (void)size;
#ifdef HAS_STATE
    id(state) state;
    id(load_state)(&state, values);
    values += ID(STATE_BYTES);
#endif
#ifdef HAS_INPUTS
    id(inputs) inputs;
    id(load_inputs)(&inputs, values);
#endif
#ifdef HAS_STATE
#ifdef HAS_BIT
    id(iterate)(&state INPUTS, bits, count);
#else
    id(iterate)(&state INPUTS, count);
#endif
    id(store_state)(out, &state);
#else
    id(outputs) outputs;
#ifdef HAS_BIT
    id(apply)(&outputs INPUTS, bits[0]);
#else
    id(apply)(&outputs INPUTS);
#endif
    id(store_outputs)(out, &outputs);
#endif
}
