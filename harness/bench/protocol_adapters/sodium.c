#include <sodium.h>
#include <stdlib.h>

#include "operands.h"

#define ACCEPTS(signature) \
    (crypto_sign_ed25519_verify_detached(signature, job->b, MESSAGE_BYTES, job->a) == 0)

OPERATION(sign) {
    if (sodium_init() < 0)
        abort();
    TIME(job, crypto_sign_ed25519_detached(job->out, NULL, job->b, MESSAGE_BYTES, job->a));
}

OPERATION(verify) {
    if (sodium_init() < 0)
        abort();
    TIME_VERIFY(job, ACCEPTS, crypto_sign_ed25519_BYTES);
}
