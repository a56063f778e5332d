/* What each protocol offers. The Makefile sets SCHEME to <program>_<target>. */
#ifndef SCHEME_H
#define SCHEME_H

#include <stddef.h>
#include <stdint.h>

/* Enough for any key pair or signature. */
#define SCHEME_MAX_BYTES 160

typedef int verifier(const uint8_t *signature, const uint8_t *public_key, const uint8_t *message,
                     size_t size);

/* Functions return 0, or -1 for a refusal. Arguments may not overlap. */
struct scheme {
  size_t secret_bytes, public_bytes, signature_bytes, shared_bytes;
  int (*supported)(void);
  /* A pair is the secret and then its public key. Signing with any other public key there can
   * reveal the secret. */
  int (*make_pair)(uint8_t *pair, const uint8_t *secret);
  int (*sign)(uint8_t *signature, const uint8_t *pair, const uint8_t *message, size_t size);
  verifier *verify;
  /* These two are NULL where a protocol lacks them. */
  verifier *verify_up_to_sign;
  int (*agree)(uint8_t *shared, const uint8_t *secret, const uint8_t *peer);
};

extern const struct scheme SCHEME;

#endif
