#include "support.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STACK_BYTES 8192

static EVP_MD *digests[HASH_COUNT];

static void require(int success) {
  if (!success) {
    fputs("libcrypto could not hash\n", stderr);
    abort();
  }
}

static void fetch_digests(void) {
  static const char *const names[HASH_COUNT] = {"SHA384", "SHA512", "SHAKE128", "SHAKE256"};
  for (size_t i = 0; i < HASH_COUNT; i++) digests[i] = EVP_MD_fetch(NULL, names[i], NULL);
}

/* Fetching costs more than hashing a short message, so it is done once. */
static const EVP_MD *digest(enum hash kind) {
  static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
  require(CRYPTO_THREAD_run_once(&once, fetch_digests) && digests[kind]);
  return digests[kind];
}

void hash_pieces(enum hash kind, uint8_t *out, size_t size, const struct piece *pieces,
                 size_t count) {
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  require(context && EVP_DigestInit_ex2(context, digest(kind), NULL));
  for (size_t i = 0; i < count; i++)
    require(EVP_DigestUpdate(context, pieces[i].data, pieces[i].size));
  if (kind == SHAKE_128 || kind == SHAKE_256)
    require(EVP_DigestFinalXOF(context, out, size));
  else
    require(size == (size_t)EVP_MD_get_size(digests[kind]) &&
            EVP_DigestFinal_ex(context, out, NULL));
  EVP_MD_CTX_free(context); /* which clears its state */
}

void hmac_sha384(uint8_t out[48], const uint8_t key[48], const uint8_t *data, size_t size) {
  require(HMAC(digest(SHA_384), key, 48, data, size, out, NULL) != NULL);
}

/* The compiler cannot drop a call through a volatile pointer. */
static void *(*const volatile clear)(void *, int, size_t) = memset;

__attribute__((noinline)) void wipe(void *secrets, size_t size) {
  uint8_t stack[STACK_BYTES];
  clear(secrets, 0, size);
  clear(stack, 0, sizeof stack);
}
