/* OpenSSL, or with PREFIX aws-lc. They share this interface, which has less overhead than EVP's.
 * Only aws-lc's archive is at hand, so the functions are declared here. */
#include <stdlib.h>

#include "operands.h"

#define LIB(name) PASTE(PREFIX, name)

enum { NID_SECP384R1 = 715, BYTES = 48 };

#ifdef AWS_LC
typedef size_t number_size;
#else
typedef int number_size;
#endif

void *LIB(BN_bin2bn)(const uint8_t *in, number_size size, void *number);
void LIB(BN_free)(void *number);
void *LIB(EC_KEY_new_by_curve_name)(int nid);
const void *LIB(EC_KEY_get0_group)(const void *key);
int LIB(EC_KEY_set_private_key)(void *key, const void *number);
void LIB(EC_KEY_free)(void *key);
void *LIB(EC_POINT_new)(const void *group);
int LIB(EC_POINT_oct2point)(const void *group, void *point, const uint8_t *in, size_t size,
                            void *context);
void LIB(EC_POINT_free)(void *point);
int LIB(ECDH_compute_key)(void *out, size_t size, const void *point, const void *key, void *kdf);

/* Decoding the peer's point, which validates it, is timed. Setting up our key is not. */
OPERATION(agree) {
    void *key = LIB(EC_KEY_new_by_curve_name)(NID_SECP384R1);
    void *secret = LIB(BN_bin2bn)(job->a, BYTES, NULL);
    if (!key || !secret || !LIB(EC_KEY_set_private_key)(key, secret))
        abort();
    const void *group = LIB(EC_KEY_get0_group)(key);
    void *peer = LIB(EC_POINT_new)(group);
    TIME(job, if (!LIB(EC_POINT_oct2point)(group, peer, job->b, 2 * BYTES + 1, NULL) ||
                  LIB(ECDH_compute_key)(job->out, BYTES, peer, key, NULL) != BYTES) abort());
    LIB(EC_POINT_free)(peer);
    LIB(BN_free)(secret);
    LIB(EC_KEY_free)(key);
}
