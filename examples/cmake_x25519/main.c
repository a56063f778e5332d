/* The X25519 key exchange of RFC 7748, section 6.1. Real secrets come from a random source. */

#include "curve25519.h"

#include <stdio.h>
#include <string.h>

static const uint8_t alice_secret[CURVE25519_SCALAR_BYTES] = {
  0x77, 0x07, 0x6d, 0x0a, 0x73, 0x18, 0xa5, 0x7d, 0x3c, 0x16, 0xc1, 0x72, 0x51, 0xb2, 0x66, 0x45,
  0xdf, 0x4c, 0x2f, 0x87, 0xeb, 0xc0, 0x99, 0x2a, 0xb1, 0x77, 0xfb, 0xa5, 0x1d, 0xb9, 0x2c, 0x2a,
};
static const uint8_t bob_secret[CURVE25519_SCALAR_BYTES] = {
  0x5d, 0xab, 0x08, 0x7e, 0x62, 0x4a, 0x8a, 0x4b, 0x79, 0xe1, 0x7f, 0x8b, 0x83, 0x80, 0x0e, 0xe6,
  0x6f, 0x3b, 0xb1, 0x29, 0x26, 0x18, 0xb6, 0xfd, 0x1c, 0x2f, 0x8b, 0x27, 0xff, 0x88, 0xe0, 0xeb,
};

int main(void) {
  uint8_t alice_public[CURVE25519_BYTES], alice_shared[CURVE25519_BYTES];
  uint8_t bob_public[CURVE25519_BYTES], bob_shared[CURVE25519_BYTES];

  curve25519_scalarmult_base(alice_public, alice_secret);
  curve25519_scalarmult_base(bob_public, bob_secret);

  if (curve25519_scalarmult(alice_shared, alice_secret, bob_public) != 0 ||
      curve25519_scalarmult(bob_shared, bob_secret, alice_public) != 0) {
    fputs("a public key has low order\n", stderr);
    return 1;
  }

  for (size_t i = 0; i < sizeof alice_shared; i++) printf("%02x", alice_shared[i]);
  putchar('\n');
  return memcmp(alice_shared, bob_shared, sizeof bob_shared) != 0;
}
