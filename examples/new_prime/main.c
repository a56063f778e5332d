/* Prints 1/3 modulo 2^107 - 1. */

#include "p107_c64.h"

#include <stdio.h>

int main(void) {
  p107_c64_fe x;
  uint8_t bytes[P107_C64_BYTES];

  p107_c64_from_u64(&x, 3);
  p107_c64_inv(&x, &x);
  p107_c64_to_bytes(bytes, &x);

  for (size_t i = sizeof bytes; i-- > 0;) printf("%02x", bytes[i]);
  putchar('\n');
  return 0;
}
