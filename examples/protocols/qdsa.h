/* What qDSA has in common on every line. Define BYTES and FIELD first.
 *
 * Points are little-endian x-coordinates of BYTES bytes. A signature is R and s = r - h d. */
#include <string.h>

#include "scheme.h"
#include "support.h"

enum { SECRET_BYTES = 32, DIGEST_BYTES = 64 };

typedef SCALAR(fe) scalar;

/* Evaluates a generated formula on bytes. */
#define APPLY(formula, out, in)                     \
  do {                                              \
    struct {                                        \
      NAMED(formula, inputs) inputs;                \
      NAMED(formula, outputs) outputs;              \
    } f;                                            \
    NAMED(formula, load_inputs)(&f.inputs, in);     \
    NAMED(formula, apply)(&f.outputs, &f.inputs);   \
    NAMED(formula, store_outputs)(out, &f.outputs); \
    wipe(&f, sizeof f);                             \
  } while (0)

/* A formula's inputs X and Z for an affine point. */
static uint8_t *put_point(uint8_t *in, const uint8_t *x) {
  memcpy(in, x, BYTES);
  memset(in + BYTES, 0, BYTES);
  in[BYTES] = 1;
  return in + 2 * BYTES;
}

static int is_zero(const uint8_t *value) {
  static const uint8_t zero[BYTES] = {0};
  return !memcmp(value, zero, BYTES);
}

static int is_canonical(const uint8_t *x) {
  FIELD(fe) value;
  return (int)FIELD(from_bytes_strict)(&value, x);
}

/* k P for an unclamped k of `size` bytes, and (k + 1) P unless `next` is NULL. Returns -1 if either
 * is the identity or 0, as these cannot be told apart. */
static int ladder(uint8_t *out, uint8_t *next, const uint8_t *k, size_t size, const uint8_t *P) {
  CURVE(state) state;
  CURVE(base) base;
  unsigned previous = 0;
  CURVE(ladder_start)(&state, &base, P);
  for (size_t i = 8 * size; i--;) {
    unsigned bit = (unsigned)k[i / 8] >> i % 8 & 1;
    CURVE(ladder_step)(&state, &base, bit ^ previous);
    previous = bit;
  }
  int status = CURVE(ladder_finish)(out, &state, previous);
  if (next) status |= CURVE(ladder_finish)(next, &state, previous ^ 1);
  wipe(&state, sizeof state);
  return status;
}
