/* The driver behind calls.py. Numbers are little-endian words of 8 bytes.
 *
 * Input:  the size of the memory, the number of calls, the memory, and for each call its function,
 *         its number of arguments and a word for each. A pointer is an offset, or 0 for null.
 * Output: the memory after all calls, and for each call its return value in two words.
 */
#include "calls.h"

static uint64_t take(const uint8_t **in) {
    uint64_t word = 0;
    for (int i = 0; i < 8; i++)
        word |= (uint64_t)(*in)[i] << 8 * i;
    *in += 8;
    return word;
}

static void put(uint8_t **out, uint64_t word) {
    for (int i = 0; i < 8; i++)
        *(*out)++ = (uint8_t)(word >> 8 * i);
}

void run(const uint8_t *in, size_t size, uint8_t *out) {
    (void)size;
    size_t memory_size = (size_t)take(&in), calls = (size_t)take(&in);
    uint8_t *memory = memcpy(out, in, memory_size);
    in += memory_size;
    out += memory_size;

    while (calls--) {
        struct harness_call call;
        call.function = take(&in);
        call.value = 0;
        call.negative = 0;
        size_t arguments = (size_t)take(&in);
        for (size_t i = 0; i < arguments; i++) {
            uint64_t word = take(&in);
            call.integers[i] = word;
            call.pointers[i] = word && word < memory_size ? memory + word : NULL;
        }
        harness_dispatch(&call);
        put(&out, call.value);
        put(&out, call.negative ? UINT64_MAX : 0);
    }
}
