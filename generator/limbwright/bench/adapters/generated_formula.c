/* job->a holds one instance's state and then its inputs, and job->b a byte of bits for each round.
 * HAS_STATE, HAS_INPUTS and HAS_BIT say which arguments the formula takes. */
#include "generated.h"

/* Gives every instance the same values, and steps past them. */
#define LOAD(name, total, in)                         \
    id(name) name;                                    \
    do {                                              \
        uint8_t all[total];                           \
        size_t size = sizeof all / ID(INSTANCES);     \
        for (size_t i = 0; i < ID(INSTANCES); i++)    \
            memcpy(all + i * size, in, size);         \
        id(load_##name)(&name, all);                  \
        in += size;                                   \
    } while (0)

#ifdef HAS_INPUTS
#define INPUTS , &inputs
#else
#define INPUTS
#endif

#ifdef HAS_BIT
#define BITS(bits) , bits
#else
#define BITS(bits)
#endif

#ifdef HAS_STATE
OPERATION(iterate) {
    const uint8_t *in = job->a;
    LOAD(state, ID(STATE_BYTES), in);
#ifdef HAS_INPUTS
    LOAD(inputs, ID(INPUTS_BYTES), in);
#endif
    TIME(job, id(iterate)(&state INPUTS BITS(job->b), job->items));
    id(store_state)(job->out, &state);
}
#else
OPERATION(apply) {
    const uint8_t *in = job->a;
    id(outputs) outputs;
    LOAD(inputs, ID(INPUTS_BYTES), in);
    TIME(job, id(apply)(&outputs INPUTS BITS(job->b[0])));
    id(store_outputs)(job->out, &outputs);
}
#endif
