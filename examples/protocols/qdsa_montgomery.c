/* Renes and Smith's qDSA on Curve25519, with the unequivocal verification of Faz Hernández's
 * thesis, section 5.4. The top bit of a public key is the parity of its y-coordinate. */
#include "generated.h"

enum { BYTES = 32, A = 486662, PARITY = 0x80 };
#define FIELD(f) NAMED(p25519, f)
#include "qdsa.h"

/* RFC 7748's base point, whose y is odd. */
static const uint8_t base_point[BYTES] = {9, [BYTES - 1] = PARITY};

typedef struct {
  uint8_t x[BYTES], y[BYTES];
} affine;

/* For public points. Returns -1 unless x is canonical and on the curve. */
static int decompress(affine *P, const uint8_t *in) {
  FIELD(fe) x, y, t;
  memcpy(P->x, in, BYTES);
  P->x[BYTES - 1] &= PARITY - 1;
  if (!is_canonical(P->x)) return -1;
  FIELD(from_bytes)(&x, P->x);
  FIELD(from_u64)(&t, A);
  FIELD(add)(&t, &t, &x);
  FIELD(mul)(&t, &t, &x);
  FIELD(mul)(&t, &t, &x);
  FIELD(add)(&t, &t, &x);
  if (!FIELD(sqrt)(&y, &t)) return -1;
  if (in[BYTES - 1] & PARITY) FIELD(neg)(&y, &y);
  FIELD(to_bytes)(P->y, &y);
  return 0;
}

/* k P as X, Y and Z, and as x. Returns -1 where the recovery of y would fail. */
static int multiply(uint8_t *projective, uint8_t *x, const uint8_t *k, const affine *P) {
  struct {
    uint8_t next[BYTES], in[6 * BYTES];
  } w;
  int status = ladder(x, w.next, k, BYTES, P->x);
  memcpy(put_point(put_point(w.in, x), w.next), P, sizeof *P);
  APPLY(curve25519_recover_y, projective, w.in);
  wipe(&w, sizeof w);
  return status;
}

/* The scalar, clamped as for X25519, and from byte BYTES on, the key for nonces. */
static void expand(uint8_t (*expanded)[DIGEST_BYTES], const uint8_t *secret) {
  HASH(SHAKE_128, *expanded, {secret, SECRET_BYTES});
  (*expanded)[0] &= 248;
  (*expanded)[BYTES - 1] = (uint8_t)(((*expanded)[BYTES - 1] & 63) | 64);
}

static void challenge(scalar *h, const uint8_t *R, const uint8_t *public_key,
                      const uint8_t *message, size_t size) {
  uint8_t digest[DIGEST_BYTES];
  HASH(SHAKE_128, digest, {R, BYTES}, {public_key, BYTES}, {message, size});
  SCALAR(from_wide_bytes)(h, digest, sizeof digest);
}

static int make_pair(uint8_t *pair, const uint8_t *secret) {
  struct {
    uint8_t expanded[DIGEST_BYTES], Q[3 * BYTES];
    FIELD(fe) y, z;
  } w;
  uint8_t *public_key = pair + SECRET_BYTES;
  affine G;
  decompress(&G, base_point);
  expand(&w.expanded, secret);
  memcpy(pair, secret, SECRET_BYTES);
  int status = multiply(w.Q, public_key, w.expanded, &G);
  FIELD(from_bytes)(&w.y, w.Q + BYTES);
  FIELD(from_bytes)(&w.z, w.Q + 2 * BYTES);
  FIELD(inv)(&w.z, &w.z);
  FIELD(mul)(&w.y, &w.y, &w.z);
  public_key[BYTES - 1] |= (uint8_t)(FIELD(sign)(&w.y) << 7);
  wipe(&w, sizeof w);
  return status;
}

static int sign(uint8_t *signature, const uint8_t *pair, const uint8_t *message, size_t size) {
  static const uint8_t base_x[BYTES] = {9};
  struct {
    uint8_t expanded[DIGEST_BYTES], nonce[DIGEST_BYTES];
    scalar r, h, s;
  } w;
  expand(&w.expanded, pair);
  HASH(SHAKE_128, w.nonce, {w.expanded + BYTES, BYTES}, {message, size});
  SCALAR(from_wide_bytes)(&w.r, w.nonce, sizeof w.nonce);
  SCALAR(to_bytes)(w.nonce, &w.r);
  int status = ladder(signature, NULL, w.nonce, BYTES, base_x);

  challenge(&w.h, signature, pair + SECRET_BYTES, message, size);
  SCALAR(from_bytes)(&w.s, w.expanded);
  SCALAR(mul)(&w.s, &w.s, &w.h);
  SCALAR(sub)(&w.s, &w.r, &w.s);
  SCALAR(to_bytes)(signature + BYTES, &w.s);
  wipe(&w, sizeof w);
  return status;
}

/* s G and h Q. */
struct summands {
  uint8_t projective[2][3 * BYTES], x[2][BYTES];
};

/* Refuses every case in which a check would hold for a forger: Q of small order, a summand that is
 * the identity, and equal summands, for which the unequivocal check accepts any R. */
static int find_summands(struct summands *t, const uint8_t *signature, const uint8_t *public_key,
                         const uint8_t *message, size_t size) {
  static const uint8_t cofactor = 8;
  const uint8_t *s = signature + BYTES;
  uint8_t h[BYTES], cleared[BYTES];
  scalar value;
  affine G, Q;
  if (!is_canonical(signature) || !SCALAR(from_bytes_strict)(&value, s)) return -1;
  if (decompress(&Q, public_key) || ladder(cleared, NULL, &cofactor, 1, Q.x)) return -1;
  decompress(&G, base_point);
  challenge(&value, signature, public_key, message, size);
  SCALAR(to_bytes)(h, &value);
  if (multiply(t->projective[0], t->x[0], s, &G)) return -1;
  if (multiply(t->projective[1], t->x[1], h, &Q)) return -1;
  return memcmp(t->x[0], t->x[1], BYTES) ? 0 : -1;
}

/* Whether R is the x-coordinate of s G + h Q. */
static int verify(const uint8_t *signature, const uint8_t *public_key, const uint8_t *message,
                  size_t size) {
  struct summands t;
  uint8_t in[8 * BYTES], out[BYTES];
  if (find_summands(&t, signature, public_key, message, size)) return -1;
  memcpy(in, t.projective, sizeof t.projective);
  put_point(in + sizeof t.projective, signature);
  APPLY(curve25519_check_sum, out, in);
  return is_zero(out) ? 0 : -1;
}

/* Renes and Smith's check, which also accepts s G - h Q. */
static int verify_up_to_sign(const uint8_t *signature, const uint8_t *public_key,
                             const uint8_t *message, size_t size) {
  struct summands t;
  uint8_t in[6 * BYTES], out[BYTES];
  if (find_summands(&t, signature, public_key, message, size)) return -1;
  put_point(put_point(put_point(in, t.x[0]), t.x[1]), signature);
  APPLY(curve25519_check, out, in);
  return is_zero(out) ? 0 : -1;
}

const struct scheme SCHEME = {
    .secret_bytes = SECRET_BYTES,
    .public_bytes = BYTES,
    .signature_bytes = 2 * BYTES,
    .supported = CURVE(supported),
    .make_pair = make_pair,
    .sign = sign,
    .verify = verify,
    .verify_up_to_sign = verify_up_to_sign,
};
