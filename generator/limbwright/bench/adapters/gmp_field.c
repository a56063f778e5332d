/* GMP's mpn layer, for any prime. MODULUS lists its 64-bit limbs, lowest first. With MONTGOMERY,
 * the value of -1/p mod 2^64, it reduces by REDC; without, by division. */
#include <gmp.h>

#include "timer.h"

static const mp_limb_t p[] = {MODULUS};
#define N ((mp_size_t)(sizeof p / sizeof *p))

typedef struct {
    mp_limb_t limbs[N];
} element;

static void divide(element *r, mp_limb_t *wide) {
    mp_limb_t quotient[N + 1];
    mpn_tdiv_qr(quotient, r->limbs, 0, wide, 2 * N, p, N);
}

#ifdef MONTGOMERY

/* Exported, though gmp.h does not declare it. */
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr wide, mp_srcptr p, mp_size_t n, mp_limb_t inverse);

/* The cheapest closed form: the result fits its limbs, and may exceed p. */
static void reduce(element *r, mp_limb_t *wide) {
    if (__gmpn_redc_1(r->limbs, wide, p, N, MONTGOMERY))
        mpn_sub_n(r->limbs, r->limbs, p, N);
}

#define FORM_SHIFT N

#else

#define reduce divide
#define FORM_SHIFT 0

/* GMP's inversion in constant time, as ours is. It destroys its operand. */
static void invert(element *r, element *a) {
    mp_limb_t scratch[mpn_sec_invert_itch(N)];
    mpn_sec_invert(r->limbs, a->limbs, p, N, 2 * mpn_sizeinbase(p, N, 2), scratch);
}
#define INV invert

#endif

static void load(element *r, const uint8_t *in) {
    mp_limb_t wide[2 * N] = {0};
    memcpy(wide + FORM_SHIFT, in, sizeof *r);
    divide(r, wide);
}

static void store(uint8_t *out, const element *a) {
    mp_limb_t wide[2 * N] = {0};
    element plain;
    memcpy(wide, a, sizeof *a);
    reduce(&plain, wide);
    memcpy(out, &plain, sizeof plain);
}

static void multiply(element *r, const element *a, const element *b) {
    mp_limb_t wide[2 * N];
    mpn_mul_n(wide, a->limbs, b->limbs, N);
    reduce(r, wide);
}

static void square(element *r, const element *a) {
    mp_limb_t wide[2 * N];
    mpn_sqr(wide, a->limbs, N);
    reduce(r, wide);
}

#define MUL multiply
#define SQR square
#include "field.h"
