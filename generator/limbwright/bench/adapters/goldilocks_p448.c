/* The 8x56 arithmetic in the static archives of OpenSSL and libdecaf, which differ in PREFIX. */
#include "timer.h"

typedef struct {
    _Alignas(32) uint64_t limbs[8];
} element;

#define MUL PASTE(PREFIX, mul)
#define SQR PASTE(PREFIX, sqr)
#define REDUCE PASTE(PREFIX, strong_reduce)

void MUL(element *r, const element *a, const element *b);
void SQR(element *r, const element *a);
void REDUCE(element *a);

static void load(element *r, const uint8_t *in) {
    memset(r, 0, sizeof *r);
    for (int i = 0; i < 56; i++)
        r->limbs[i / 7] |= (uint64_t)in[i] << i % 7 * 8;
}

static void store(uint8_t *out, element *a) {
    REDUCE(a);
    for (int i = 0; i < 56; i++)
        out[i] = (uint8_t)(a->limbs[i / 7] >> i % 7 * 8);
}

#include "field.h"
