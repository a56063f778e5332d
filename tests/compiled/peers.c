/* X25519 and X448 by other libraries. Each returns 0, or -1 where the library refuses. */
#include <stdint.h>

#ifdef PEER_OPENSSL
#include <openssl/evp.h>

static int peer(uint8_t *out, const uint8_t *scalar, const uint8_t *point, size_t size) {
    int type = size == 32 ? EVP_PKEY_X25519 : EVP_PKEY_X448;
    EVP_PKEY *ours = EVP_PKEY_new_raw_private_key(type, NULL, scalar, size);
    EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key(type, NULL, point, size);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(ours, NULL);
    int derived = EVP_PKEY_derive_init(context) > 0 &&
                  EVP_PKEY_derive_set_peer(context, theirs) > 0 &&
                  EVP_PKEY_derive(context, out, &size) > 0;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(ours);
    EVP_PKEY_free(theirs);
    return derived - 1;
}
#else
#include <sodium.h>

static int peer(uint8_t *out, const uint8_t *scalar, const uint8_t *point, size_t size) {
    return size != 32 || sodium_init() < 0 ? -1 : crypto_scalarmult(out, scalar, point);
}
#endif
