/* Gives a group's functions the names that harness/constant_time_stack.c calls. Those that share a
 * name here share a depth of wiping. */
#include GROUP_HEADER

#define GROUP_PASTE(prefix, name) prefix##_##name
#define GROUP_NAME(prefix, name) GROUP_PASTE(prefix, name)
#define group(name) GROUP_NAME(ENTRY, name)

typedef group(point) group(state), group(base);
static group(point) product;

static inline void group(scalarmult_base)(uint8_t *out, const uint8_t *scalar) {
    (void)out;
    group(mul_base)(&product, scalar);
}

static inline void group(scalarmult)(uint8_t *out, const uint8_t *scalar, const uint8_t *x) {
    (void)out, (void)x;
    group(mul)(&product, scalar, &product);
}

static inline void group(scalarmult_batch)(uint8_t *out, const uint8_t *x, const uint8_t *y, size_t n) {
    (void)out, (void)n;
    group(from_affine)(&product, x, y);
#ifdef EDWARDS
    group(decode)(&product, y);
#else
    group(decompress)(&product, x, 1);
#endif
}

static inline void group(ladder_start)(group(point) *p, group(point) *q, const uint8_t *scalar) {
    group(mul_base)(p, scalar);
    group(mul_base)(q, scalar + 1);
    group(mul_base)(&product, scalar + 2);
}

static inline void group(ladder_step)(group(point) *p, const group(point) *q, unsigned bit) {
    (void)bit;
    group(add)(p, p, q);
    group(double)(p, p);
    group(negate)(p, p);
}

static inline void group(ladder_finish)(uint8_t *out, const group(point) *p, unsigned bit) {
    (void)bit;
    group(equal)(p, &product);
    group(to_affine)(out, out, p);
#ifdef EDWARDS
    group(encode)(out, p);
#endif
}
