/* The operations of a curve, given SIZE, SCALAR_SIZE, VARIABLE(out, k, u) and FIXED(out, k). */
#include "timer.h"

OPERATION(variable) {
    TIME(job, for (size_t i = 0; i < job->items; i++)
        VARIABLE(job->out + i * SIZE, job->a + i * SCALAR_SIZE, job->b + i * SIZE));
}

OPERATION(fixed) {
    TIME(job, FIXED(job->out, job->a));
}
