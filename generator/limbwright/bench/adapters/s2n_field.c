/* PRIME is 25519, 384 or 521. PREFIX is what the archive has before each symbol. */
#include "timer.h"

typedef struct {
    uint64_t limbs[PRIME == 25519 ? 4 : (PRIME + 63) / 64];
} element;

#define BIGNUM(name) PASTE(PREFIX, PASTE(bignum_##name##_p, PRIME))

#if PRIME == 384
#define MUL BIGNUM(montmul)
#define SQR BIGNUM(montsqr)
#define INV BIGNUM(montinv)
#define ENTER BIGNUM(tomont)
#define LEAVE BIGNUM(deamont)
void ENTER(element *r, const element *a);
void LEAVE(element *r, const element *a);
#else
#define MUL BIGNUM(mul)
#define SQR BIGNUM(sqr)
#define INV BIGNUM(inv)
#define ENTER(r, a) (*(r) = *(a))
#define LEAVE ENTER
#endif

void MUL(element *r, const element *a, const element *b);
void SQR(element *r, const element *a);
void INV(element *r, const element *a);

static void load(element *r, const uint8_t *in) {
    element plain;
    memcpy(&plain, in, sizeof plain);
    ENTER(r, &plain);
}

static void store(uint8_t *out, const element *a) {
    element plain;
    LEAVE(&plain, a);
    memcpy(out, &plain, sizeof plain);
}

#include "field.h"
