#include <decaf/ed448.h>

#include "operands.h"

#define ACCEPTS(signature) \
    (decaf_ed448_verify(signature, job->a, job->b, MESSAGE_BYTES, 0, NULL, 0) == DECAF_SUCCESS)

OPERATION(sign) {
    decaf_eddsa_448_keypair_t pair;
    decaf_ed448_derive_keypair(pair, job->a);
    TIME(job, decaf_ed448_keypair_sign(job->out, pair, job->b, MESSAGE_BYTES, 0, NULL, 0));
}

OPERATION(verify) { TIME_VERIFY(job, ACCEPTS, DECAF_EDDSA_448_SIGNATURE_BYTES); }
