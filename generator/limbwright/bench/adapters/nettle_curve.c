/* CURVE is 25519 or 448. */
#include <nettle/curve25519.h>
#include <nettle/curve448.h>

#define SIZE (CURVE == 448 ? 56 : 32)
#define SCALAR_SIZE SIZE
#define VARIABLE PASTE(PASTE(curve, CURVE), _mul)
#define FIXED PASTE(PASTE(curve, CURVE), _mul_g)
#include "curve.h"
