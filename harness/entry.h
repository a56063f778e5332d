/* Lets one driver serve any generated field or curve: id(mul) is its function, ID(BYTES) its
 * constant. generated.py supplies the three macros that this file needs. */
#ifndef HARNESS_ENTRY_H
#define HARNESS_ENTRY_H

#include ENTRY_HEADER

#define ENTRY_PASTE(prefix, name) prefix##_##name
#define ENTRY_NAME(prefix, name) ENTRY_PASTE(prefix, name)
#define id(name) ENTRY_NAME(ENTRY, name)
#define ID(name) ENTRY_NAME(ENTRY_UPPER, name)

#endif
