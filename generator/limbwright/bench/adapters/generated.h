/* Lets one adapter serve any generated unit: id(mul) is its function, ID(BYTES) its constant. */
#include ENTRY_HEADER

#include "timer.h"

#define id(name) PASTE(ENTRY, _##name)
#define ID(name) PASTE(ENTRY_UPPER, _##name)
