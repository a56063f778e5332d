/* For signing, a is a key pair and b is the message. For verifying, a is the public key, and b is
 * the message, a valid signature and an invalid one. For agreeing, a is a secret and b the peer. */
#include "timer.h"

#define MESSAGE_BYTES 32

/* ACCEPTS(signature) is timed on the valid one, and must also refuse the other. */
#define TIME_VERIFY(job, ACCEPTS, signature_bytes)                                  \
    do {                                                                            \
        TIME(job, (job)->out[0] = ACCEPTS((job)->b + MESSAGE_BYTES));               \
        (job)->out[1] = ACCEPTS((job)->b + MESSAGE_BYTES + (signature_bytes));      \
    } while (0)
