/* A library built by examples/protocols. */
#include "operands.h"
#include "scheme.h"

#define ACCEPTS(signature) (SCHEME.verify(signature, job->a, job->b, MESSAGE_BYTES) == 0)

OPERATION(sign) { TIME(job, SCHEME.sign(job->out, job->a, job->b, MESSAGE_BYTES)); }

OPERATION(verify) { TIME_VERIFY(job, ACCEPTS, SCHEME.signature_bytes); }

OPERATION(agree) { TIME(job, SCHEME.agree(job->out, job->a, job->b)); }
