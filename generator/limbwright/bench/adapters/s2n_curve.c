/* PREFIX is what the archive has before each symbol. */
#include "timer.h"

#define SIZE 32
#define SCALAR_SIZE 32
#define VARIABLE PASTE(PREFIX, curve25519_x25519_byte)
#define FIXED PASTE(PREFIX, curve25519_x25519base_byte)

void VARIABLE(uint8_t *out, const uint8_t *scalar, const uint8_t *point);
void FIXED(uint8_t *out, const uint8_t *scalar);

#include "curve.h"
