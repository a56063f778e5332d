/* OpenSSL's mulx arithmetic, which only its static archive exposes. */
#include "timer.h"

typedef struct {
    uint64_t limbs[4];
} element;

void x25519_fe64_mul(element *r, const element *a, const element *b);
void x25519_fe64_sqr(element *r, const element *a);
void x25519_fe64_tobytes(uint8_t *out, const element *a);

#define load(r, in) memcpy(r, in, sizeof(element))
#define store x25519_fe64_tobytes
#define MUL x25519_fe64_mul
#define SQR x25519_fe64_sqr
#include "field.h"
