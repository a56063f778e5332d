/* What a driver defines. It may use nothing of libc but the two functions below, so that it also
 * runs with no operating system. */
#ifndef HARNESS_DRIVER_H
#define HARNESS_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#if __STDC_HOSTED__
#include <string.h>
#else
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
#endif

/* Both buffers are aligned to 64 bytes, and `out` starts as zeros. */
void run(const uint8_t *in, size_t size, uint8_t *out);

#endif
