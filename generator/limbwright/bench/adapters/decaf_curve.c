/* CURVE is 25519 or 448. */
#include <decaf.h>

#define SIZE (CURVE == 448 ? 56 : 32)
#define SCALAR_SIZE SIZE
#define VARIABLE(out, k, u) (void)!PASTE(decaf_x, CURVE)(out, u, k)
#define FIXED PASTE(PASTE(decaf_x, CURVE), _derive_public_key)
#include "curve.h"
