/* The operations of a field as dependent chains, given a type `element`, load(r, bytes),
 * store(bytes, a), MUL(r, a, b), SQR(r, a) and, if there is one, INV(r, a).
 *
 * Some peers forbid aliasing, so every chain passes its value between two elements. */
#include "timer.h"

#define CHAIN(name, step)                                          \
    OPERATION(name) {                                              \
        element pair[2], *a = &pair[0], *r = &pair[1], *last, b;   \
        load(a, job->a);                                           \
        load(&b, job->b);                                          \
        TIME(job, step; last = r; r = a; a = last);                \
        store(job->out, a);                                        \
    }

CHAIN(mul, MUL(r, a, &b))
CHAIN(sqr, SQR(r, a))
#ifdef INV
CHAIN(inv, INV(r, a))
#endif
