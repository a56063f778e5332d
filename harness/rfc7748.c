/* The driver behind rfc7748.py. Each request is a number of rounds in two bytes, a scalar and a
 * point; 0 rounds multiplies the base. Each reply is a point and a byte, set if a call failed. */
#include "driver.h"
#include "entry.h"

#define SIZE ID(BYTES)

_Static_assert(ID(SCALAR_BYTES) == SIZE, "the iteration uses points as scalars");

static int iterate(uint8_t *k, const uint8_t *scalar, const uint8_t *point, unsigned rounds) {
    uint8_t u[SIZE], next[SIZE];
    int status = 0;
    memcpy(k, scalar, SIZE);
    memcpy(u, point, SIZE);
    while (rounds--) {
        status |= id(scalarmult)(next, k, u);
        memcpy(u, k, SIZE);
        memcpy(k, next, SIZE);
    }
    return status;
}

void run(const uint8_t *in, size_t size, uint8_t *out) {
    for (const uint8_t *end = in + size; in < end; in += 2 + 2 * SIZE, out += SIZE + 1) {
        unsigned rounds = in[0] + 256u * in[1];
        const uint8_t *scalar = in + 2, *point = scalar + SIZE;
        int status =
            rounds ? iterate(out, scalar, point, rounds) : id(scalarmult_base)(out, scalar);
        out[SIZE] = status != 0;
    }
}
