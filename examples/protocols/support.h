/* Hashes from libcrypto, and wiping. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stddef.h>
#include <stdint.h>

enum hash { SHA_384, SHA_512, SHAKE_128, SHAKE_256, HASH_COUNT };

struct piece {
  const void *data;
  size_t size;
};

/* HASH(kind, array, {data, size}, ...) fills the array with the hash of the pieces. */
#define HASH(kind, out, ...)                                              \
  hash_pieces(kind, out, sizeof(out), (const struct piece[]){__VA_ARGS__}, \
              sizeof((const struct piece[]){__VA_ARGS__}) / sizeof(struct piece))

/* Both abort if libcrypto fails, as when memory runs out. */
void hash_pieces(enum hash kind, uint8_t *out, size_t size, const struct piece *pieces,
                 size_t count);
void hmac_sha384(uint8_t out[48], const uint8_t key[48], const uint8_t *data, size_t size);

/* Clears an object, and the stack below the caller: curves and groups clear what they use, but
 * fields and formulas do not. */
void wipe(void *secrets, size_t size);

#endif
