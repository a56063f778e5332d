/* CURVE is 25519 or 448. A failed call leaves zeros, which the comparison of results catches. */
#include <openssl/evp.h>

#include "timer.h"

#define SIZE (CURVE == 448 ? 56 : 32)
#define TYPE PASTE(EVP_PKEY_X, CURVE)

static EVP_PKEY_CTX *prepare(const uint8_t *scalar, const uint8_t *point) {
    EVP_PKEY *ours = EVP_PKEY_new_raw_private_key(TYPE, NULL, scalar, SIZE);
    EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key(TYPE, NULL, point, SIZE);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(ours, NULL);
    EVP_PKEY_derive_init(context);
    EVP_PKEY_derive_set_peer(context, theirs);
    EVP_PKEY_free(ours);
    EVP_PKEY_free(theirs);
    return context;
}

OPERATION(variable) {
    EVP_PKEY_CTX *contexts[job->items];
    size_t size = SIZE;
    for (size_t i = 0; i < job->items; i++)
        contexts[i] = prepare(job->a + i * SIZE, job->b + i * SIZE);
    TIME(job, for (size_t i = 0; i < job->items; i++)
        EVP_PKEY_derive(contexts[i], job->out + i * SIZE, &size));
    for (size_t i = 0; i < job->items; i++)
        EVP_PKEY_CTX_free(contexts[i]);
}

/* OpenSSL multiplies the base only while it makes a key, so its time includes that key's upkeep. */
OPERATION(fixed) {
    size_t size = SIZE;
    TIME(job, {
        EVP_PKEY *key = EVP_PKEY_new_raw_private_key(TYPE, NULL, job->a, SIZE);
        EVP_PKEY_get_raw_public_key(key, job->out, &size);
        EVP_PKEY_free(key);
    });
}
