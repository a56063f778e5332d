#include <sodium.h>
#include <stdlib.h>

/* Without this, libsodium keeps to its portable code. */
__attribute__((constructor)) static void choose_implementation(void) {
    if (sodium_init() < 0)
        abort();
}

#define SIZE 32
#define SCALAR_SIZE 32
#define VARIABLE (void)!crypto_scalarmult_curve25519
#define FIXED crypto_scalarmult_curve25519_base
#include "curve.h"
