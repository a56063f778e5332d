#include "generated.h"

/* A result is x and then y. */
static void store(uint8_t *out, const id(point) *p) {
    (void)!id(to_affine)(out, out + ID(BYTES), p);
}

OPERATION(mul) {
    id(point) p, r;
    (void)!id(from_affine)(&p, job->b, job->b + ID(BYTES));
    TIME(job, id(mul)(&r, job->a, &p));
    store(job->out, &r);
}

OPERATION(mul_base) {
    id(point) r;
    TIME(job, id(mul_base)(&r, job->a));
    store(job->out, &r);
}
