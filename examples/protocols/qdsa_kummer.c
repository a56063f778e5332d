/* qDSA on the three lines of Karati and Sarkar's "Kummer for Genus One over Prime Order Fields",
 * section 8. The base point P has order 2 l, and l P is the point (b2 : a2). */
#include "generated.h"

/* A clamped scalar is FACTOR times a number with bit TOP set, and bits LOW to HIGH - 1 free. */
#if defined(WITH_qdsa_kl2519_81_20)
enum { BYTES = 32, SCALAR_BYTES = 32, ORDER_BYTES = 31, BASE = 64 };
enum { FACTOR = 1, LOW = 3, HIGH = 250, TOP = 250 };
#define FIELD(f) NAMED(p2519, f)
#define CHECK kl2519_81_20_check
#elif defined(WITH_qdsa_kl25519_82_77)
enum { BYTES = 32, SCALAR_BYTES = 32, ORDER_BYTES = 32, BASE = 31 };
enum { FACTOR = 12, LOW = 0, HIGH = 250, TOP = 252 };
#define FIELD(f) NAMED(p25519, f)
#define CHECK kl25519_82_77_check
#elif defined(WITH_qdsa_kl2663_260_139)
enum { BYTES = 34, SCALAR_BYTES = 33, ORDER_BYTES = 33, BASE = 2 };
enum { FACTOR = 12, LOW = 0, HIGH = 258, TOP = 260 };
#define FIELD(f) NAMED(p2663, f)
#define CHECK kl2663_260_139_check
#endif
#include "qdsa.h"

static const uint8_t base_point[BYTES] = {BASE};

/* The scalar that `scalarmult` takes these bytes for, mod l. */
static void clamp(scalar *r, const uint8_t *in) {
  uint8_t bytes[SCALAR_BYTES] = {0};
  memcpy(bytes, in, HIGH / 8);
  bytes[0] &= 256 - (1 << LOW);
  bytes[HIGH / 8] = in[HIGH / 8] & ((1 << HIGH % 8) - 1);
  bytes[TOP / 8] |= 1 << TOP % 8;
  SCALAR(from_wide_bytes)(r, bytes, sizeof bytes);
  SCALAR(mul_small)(r, r, FACTOR);
  wipe(bytes, sizeof bytes);
}

static int make_pair(uint8_t *pair, const uint8_t *secret) {
  uint8_t expanded[DIGEST_BYTES];
  HASH(SHAKE_128, expanded, {secret, SECRET_BYTES});
  memcpy(pair, secret, SECRET_BYTES);
  int status = CURVE(scalarmult_base)(pair + SECRET_BYTES, expanded);
  wipe(expanded, sizeof expanded);
  return status;
}

/* The paper clamps the nonce, which leaves it biased mod l, and biased nonces give away the key.
 * Here it is twice a uniform number mod l: still even, as verification needs. */
static int sign(uint8_t *signature, const uint8_t *pair, const uint8_t *message, size_t size) {
  static const uint8_t two = 2;
  struct {
    uint8_t expanded[DIGEST_BYTES], nonce[DIGEST_BYTES];
    scalar r, h, s;
  } w;
  uint8_t twice_base[BYTES], h[SCALAR_BYTES];
  HASH(SHAKE_128, w.expanded, {pair, SECRET_BYTES});
  HASH(SHAKE_128, w.nonce, {w.expanded + SCALAR_BYTES, DIGEST_BYTES - SCALAR_BYTES},
       {message, size});
  SCALAR(from_wide_bytes)(&w.r, w.nonce, sizeof w.nonce);
  SCALAR(to_bytes)(w.nonce, &w.r);
  ladder(twice_base, NULL, &two, 1, base_point);
  int status = ladder(signature, NULL, w.nonce, ORDER_BYTES, twice_base);
  SCALAR(add)(&w.r, &w.r, &w.r);

  HASH(SHAKE_128, h, {signature, BYTES}, {pair + SECRET_BYTES, BYTES}, {message, size});
  clamp(&w.h, h);
  clamp(&w.s, w.expanded);
  SCALAR(mul)(&w.s, &w.s, &w.h);
  SCALAR(sub)(&w.s, &w.r, &w.s);
  SCALAR(to_bytes)(signature + BYTES, &w.s);
  wipe(&w, sizeof w);
  return status;
}

/* With an identity among s P and h Q, the check only compares R with the other, and anyone could
 * sign for a Q of small order. With the two equal, it accepts the identity as R. So these are
 * refused first, as is any R of small order. */
static int verify(const uint8_t *signature, const uint8_t *public_key, const uint8_t *message,
                  size_t size) {
  static const uint8_t cofactor = FACTOR << LOW;
  const uint8_t *s = signature + BYTES;
  uint8_t h[SCALAR_BYTES], sP[BYTES], hQ[BYTES], in[6 * BYTES], out[2 * BYTES];
  scalar value;
  if (!is_canonical(signature) || !is_canonical(public_key)) return -1;
  if (!SCALAR(from_bytes_strict)(&value, s)) return -1;
  if (ladder(out, NULL, &cofactor, 1, signature)) return -1;
  HASH(SHAKE_128, h, {signature, BYTES}, {public_key, BYTES}, {message, size});
  if (ladder(sP, NULL, s, ORDER_BYTES, base_point)) return -1;
  if (CURVE(scalarmult)(hQ, h, public_key)) return -1;
  put_point(put_point(put_point(in, sP), hQ), signature);
  APPLY(CHECK, out, in);
  /* r and h d are even, so an odd s leaves the sum off by l P: the check's second output. */
  return is_zero(out + (s[0] & 1) * BYTES) ? 0 : -1;
}

const struct scheme SCHEME = {
    .secret_bytes = SECRET_BYTES,
    .public_bytes = BYTES,
    .signature_bytes = BYTES + ORDER_BYTES,
    .supported = CURVE(supported),
    .make_pair = make_pair,
    .sign = sign,
    .verify = verify,
};
