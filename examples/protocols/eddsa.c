/* Ed25519 and Ed448 of RFC 8032, without prehashing or a context. */
#include <string.h>

#include "generated.h"
#include "scheme.h"
#include "support.h"

#if defined(WITH_ed25519)
enum { BYTES = 32, SCALAR_BYTES = 32, COFACTOR = 8, TOP_BIT = 254 };
#define KIND SHA_512
#define DOMAIN {"", 0}
#elif defined(WITH_ed448)
enum { BYTES = 57, SCALAR_BYTES = 56, COFACTOR = 4, TOP_BIT = 447 };
#define KIND SHAKE_256
#define DOMAIN {"SigEd448\0\0", 10}
#endif

typedef CURVE(point) point;
typedef SCALAR(fe) scalar;

/* The secret scalar, and from byte BYTES on, the key for nonces. */
static void expand(uint8_t (*expanded)[2 * BYTES], const uint8_t *secret) {
  HASH(KIND, *expanded, {secret, BYTES});
  uint8_t *top = *expanded + TOP_BIT / 8, bit = 1 << TOP_BIT % 8;
  **expanded &= 256 - COFACTOR;
  *top = (uint8_t)((*top & (bit - 1)) | bit);
}

static void challenge(scalar *k, const uint8_t *commitment, const uint8_t *public_key,
                      const uint8_t *message, size_t size) {
  uint8_t digest[2 * BYTES];
  HASH(KIND, digest, DOMAIN, {commitment, BYTES}, {public_key, BYTES}, {message, size});
  SCALAR(from_wide_bytes)(k, digest, sizeof digest);
}

static int make_pair(uint8_t *pair, const uint8_t *secret) {
  struct {
    uint8_t expanded[2 * BYTES];
    point A;
  } w;
  expand(&w.expanded, secret);
  CURVE(mul_base)(&w.A, w.expanded);
  memcpy(pair, secret, BYTES);
  CURVE(encode)(pair + BYTES, &w.A);
  wipe(&w, sizeof w);
  return 0;
}

static int sign(uint8_t *signature, const uint8_t *pair, const uint8_t *message, size_t size) {
  struct {
    uint8_t expanded[2 * BYTES], nonce[2 * BYTES];
    scalar r, k, s;
    point R;
  } w;
  expand(&w.expanded, pair);
  HASH(KIND, w.nonce, DOMAIN, {w.expanded + BYTES, BYTES}, {message, size});
  SCALAR(from_wide_bytes)(&w.r, w.nonce, sizeof w.nonce);
  SCALAR(to_bytes)(w.nonce, &w.r);
  CURVE(mul_base)(&w.R, w.nonce);
  CURVE(encode)(signature, &w.R);

  challenge(&w.k, signature, pair + BYTES, message, size);
  SCALAR(from_bytes)(&w.s, w.expanded);
  SCALAR(mul)(&w.s, &w.s, &w.k);
  SCALAR(add)(&w.s, &w.s, &w.r);
  memset(signature + BYTES, 0, BYTES);
  SCALAR(to_bytes)(signature + BYTES, &w.s);
  wipe(&w, sizeof w);
  return 0;
}

static unsigned has_small_order(point p) {
  point identity;
  for (int multiple = 1; multiple < COFACTOR; multiple *= 2) CURVE(double)(&p, &p);
  CURVE(identity)(&identity);
  return CURVE(equal)(&p, &identity);
}

/* Encoding s B - k A takes an inversion, where decoding R would take a square root. */
static int verify(const uint8_t *signature, const uint8_t *public_key, const uint8_t *message,
                  size_t size) {
  const uint8_t *s = signature + BYTES;
  uint8_t k[SCALAR_BYTES], expected[BYTES];
  scalar value;
  point A, R;
  if (!SCALAR(from_bytes_strict)(&value, s) || (BYTES > SCALAR_BYTES && s[BYTES - 1])) return -1;
  if (CURVE(decode)(&A, public_key) || has_small_order(A)) return -1;
  challenge(&value, signature, public_key, message, size);
  SCALAR(to_bytes)(k, &value);
  CURVE(negate)(&A, &A);
  CURVE(mul_double_vartime)(&R, s, k, &A);
  CURVE(encode)(expected, &R);
  return memcmp(expected, signature, BYTES) || has_small_order(R) ? -1 : 0;
}

const struct scheme SCHEME = {
    .secret_bytes = BYTES,
    .public_bytes = BYTES,
    .signature_bytes = 2 * BYTES,
    .supported = CURVE(supported),
    .make_pair = make_pair,
    .sign = sign,
    .verify = verify,
};
