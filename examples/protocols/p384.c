/* ECDH, and ECDSA with SHA-384, on P-384. Numbers are big-endian. A public key is 4, x and y, as
 * in SEC 1, and a signature is r and s. */
#include <string.h>

#include "generated.h"
#include "scheme.h"
#include "support.h"

enum { BYTES = 48, UNCOMPRESSED = 4 };

typedef CURVE(point) point;
typedef SCALAR(fe) scalar;

static void reverse(uint8_t *out, const uint8_t *in) {
  for (size_t i = 0; i < BYTES; i++) out[i] = in[BYTES - 1 - i];
}

/* Also gives the little-endian bytes. Returns 1 if 0 < in < n, and otherwise 0. */
static unsigned load_scalar(scalar *r, uint8_t *bytes, const uint8_t *in) {
  reverse(bytes, in);
  unsigned below_order = SCALAR(from_bytes_strict)(r, bytes);
  return below_order & ~SCALAR(is_zero)(r);
}

/* The cofactor is 1, so any point on the curve has the right order. */
static int load_point(point *r, const uint8_t *in) {
  uint8_t x[BYTES], y[BYTES];
  reverse(x, in + 1);
  reverse(y, in + 1 + BYTES);
  return in[0] == UNCOMPRESSED ? CURVE(from_affine)(r, x, y) : -1;
}

/* The status. A refused output becomes zeros, with no branch, since `valid` comes from a secret. */
static int release(uint8_t *out, size_t size, unsigned valid) {
  for (size_t i = 0; i < size; i++) out[i] &= (uint8_t)(0 - valid);
  return (int)valid - 1;
}

static int make_pair(uint8_t *pair, const uint8_t *secret) {
  struct {
    uint8_t bytes[BYTES], x[BYTES], y[BYTES];
    scalar d;
    point Q;
  } w;
  unsigned valid = load_scalar(&w.d, w.bytes, secret);
  CURVE(mul_base)(&w.Q, w.bytes);
  CURVE(to_affine)(w.x, w.y, &w.Q);
  memcpy(pair, secret, BYTES);
  pair[BYTES] = UNCOMPRESSED;
  reverse(pair + BYTES + 1, w.x);
  reverse(pair + 2 * BYTES + 1, w.y);
  wipe(&w, sizeof w);
  return release(pair, 3 * BYTES + 1, valid);
}

static int agree(uint8_t *shared, const uint8_t *secret, const uint8_t *peer) {
  struct {
    uint8_t bytes[BYTES], x[BYTES], y[BYTES];
    scalar d;
    point P;
  } w;
  if (load_point(&w.P, peer)) return release(shared, BYTES, 0);
  unsigned valid = load_scalar(&w.d, w.bytes, secret);
  CURVE(mul)(&w.P, w.bytes, &w.P);
  CURVE(to_affine)(w.x, w.y, &w.P);
  reverse(shared, w.x);
  wipe(&w, sizeof w);
  return release(shared, BYTES, valid);
}

static void hash_message(scalar *e, const uint8_t *message, size_t size) {
  uint8_t digest[BYTES];
  HASH(SHA_384, digest, {message, size});
  SCALAR(from_bytes_be)(e, digest);
}

/* The first candidate of RFC 6979, section 3.2. One in 2^194 is out of range; `sign` then fails. */
static void derive_nonce(uint8_t *nonce, const uint8_t *secret, const scalar *e) {
  struct {
    uint8_t key[BYTES], text[3 * BYTES + 1]; /* V, the round, the secret and the digest */
  } w = {{0}, {0}};
  memset(w.text, 1, BYTES);
  memcpy(w.text + BYTES + 1, secret, BYTES);
  SCALAR(to_bytes_be)(w.text + 2 * BYTES + 1, e);
  for (uint8_t round = 0; round < 2; round++) {
    w.text[BYTES] = round;
    hmac_sha384(w.key, w.key, w.text, sizeof w.text);
    hmac_sha384(w.text, w.key, w.text, BYTES);
  }
  hmac_sha384(nonce, w.key, w.text, BYTES);
  wipe(&w, sizeof w);
}

static int sign(uint8_t *signature, const uint8_t *pair, const uint8_t *message, size_t size) {
  struct {
    uint8_t nonce[BYTES], bytes[BYTES], x[BYTES], y[BYTES];
    scalar d, e, k, r, s;
    point R;
  } w;
  hash_message(&w.e, message, size);
  derive_nonce(w.nonce, pair, &w.e);
  unsigned valid = load_scalar(&w.d, w.bytes, pair);
  valid &= load_scalar(&w.k, w.bytes, w.nonce);
  CURVE(mul_base)(&w.R, w.bytes);
  CURVE(to_affine)(w.x, w.y, &w.R);
  SCALAR(from_bytes)(&w.r, w.x);

  SCALAR(mul)(&w.s, &w.r, &w.d);
  SCALAR(add)(&w.s, &w.s, &w.e);
  SCALAR(inv)(&w.k, &w.k);
  SCALAR(mul)(&w.s, &w.s, &w.k);
  valid &= ~(SCALAR(is_zero)(&w.r) | SCALAR(is_zero)(&w.s));
  SCALAR(to_bytes_be)(signature, &w.r);
  SCALAR(to_bytes_be)(signature + BYTES, &w.s);
  wipe(&w, sizeof w);
  return release(signature, 2 * BYTES, valid);
}

static int verify(const uint8_t *signature, const uint8_t *public_key, const uint8_t *message,
                  size_t size) {
  uint8_t u[BYTES], v[BYTES], x[BYTES], y[BYTES];
  scalar r, s, t;
  point Q;
  if (!load_scalar(&r, u, signature) || !load_scalar(&s, v, signature + BYTES)) return -1;
  if (load_point(&Q, public_key)) return -1;
  SCALAR(inv)(&s, &s);
  hash_message(&t, message, size);
  SCALAR(mul)(&t, &t, &s);
  SCALAR(to_bytes)(u, &t);
  SCALAR(mul)(&t, &r, &s);
  SCALAR(to_bytes)(v, &t);
  CURVE(mul_double_vartime)(&Q, u, v, &Q);
  if (CURVE(to_affine)(x, y, &Q)) return -1;
  SCALAR(from_bytes)(&t, x);
  return SCALAR(equal)(&t, &r) ? 0 : -1;
}

const struct scheme SCHEME = {
    .secret_bytes = BYTES,
    .public_bytes = 2 * BYTES + 1,
    .signature_bytes = 2 * BYTES,
    .shared_bytes = BYTES,
    .supported = CURVE(supported),
    .make_pair = make_pair,
    .sign = sign,
    .verify = verify,
    .agree = agree,
};
