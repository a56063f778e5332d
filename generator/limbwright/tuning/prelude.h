/* What a kernel's C needs around it, as in templates/parts.j2. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 lw_uint128;
#endif

#define BARRIER(name, type, constraint) \
    static inline type name(type x) {   \
        __asm__("" : constraint(x));    \
        return x;                       \
    }

#define SELECT(name, type)                                           \
    BARRIER(name##_hide, type, "+r")                                 \
    static inline type name(type bit, type if_clear, type if_set) {  \
        return if_clear ^ (name##_hide(0 - bit) & (if_clear ^ if_set)); \
    }

SELECT(lw_select32, uint32_t)
SELECT(lw_select64, uint64_t)

#if defined(ISA_neon)
#include <arm_neon.h>
BARRIER(lw_hide64, uint32x2_t, "+w")
#elif defined(ISA_sse2)
#include <emmintrin.h>
BARRIER(lw_hide128, __m128i, "+x")
#elif !defined(ISA_portable)
#include <immintrin.h>
__attribute__((target("avx2"))) BARRIER(lw_hide256, __m256i, "+x")
#endif
