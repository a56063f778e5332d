/* Uses a secret from standard input in every way. After each, prints the stack below main; or, with
 * MEMCHECK, has Valgrind follow the secret. */
#include <stdio.h>
#include <stdlib.h>

#include "scheme.h"

#ifdef MEMCHECK
#include <valgrind/memcheck.h>
#define SECRET VALGRIND_MAKE_MEM_UNDEFINED
#define PUBLIC VALGRIND_MAKE_MEM_DEFINED
#else
#define SECRET(data, size)
#define PUBLIC(data, size)
#endif

static uint8_t secret[SCHEME_MAX_BYTES], pair[SCHEME_MAX_BYTES], out[SCHEME_MAX_BYTES];

/* Takes the place of wipe, when the linker is told so. */
void __wrap_wipe(void *secrets, size_t size) {}

static void finish(int status) {
#ifndef MEMCHECK
  static uint8_t copy[32768];
  static size_t i;
  for (i = 0; i < sizeof copy; i++)
    copy[i] = ((volatile uint8_t *)__builtin_frame_address(0) - sizeof copy)[i];
  fwrite(copy, 1, sizeof copy, stdout);
#endif
  PUBLIC(&status, sizeof status);
  if (status) exit(1);
}

int main(void) {
  if (fread(secret, 1, sizeof secret, stdin) != SCHEME.secret_bytes) return 1;
  SECRET(secret, sizeof secret);
#ifdef BRANCH
  if (secret[0] & 1) puts("odd");
#endif
  finish(SCHEME.make_pair(pair, secret));
  PUBLIC(pair + SCHEME.secret_bytes, SCHEME.public_bytes);
  finish(SCHEME.sign(out, pair, (const uint8_t *)"message", 7));
  if (SCHEME.agree) finish(SCHEME.agree(out, secret, pair + SCHEME.secret_bytes));
  return 0;
}
