/* A user's own loop over the public ladder, with a byte for each bit of the scalar, top first. */
#include "entry.h"

static int own_ladder(uint8_t *out, const uint8_t *bits, size_t count, const uint8_t *point) {
    const unsigned ignored = ~1u; /* only bit 0 of `swap` may count */
    unsigned previous = 0;
    id(state) state;
    id(base) base;
    id(ladder_start)(&state, &base, point);
    for (size_t i = 0; i < count; previous = bits[i++])
        id(ladder_step)(&state, &base, (bits[i] ^ previous) | (i % 2 ? ignored : 0));
    return id(ladder_finish)(out, &state, previous | ignored);
}
