#include "generated.h"

#define SIZE ID(BYTES)
#define SCALAR_SIZE ID(SCALAR_BYTES)

/* Results are compared byte for byte, which makes the status redundant. A cast to void would not
 * satisfy warn_unused_result. */
#define VARIABLE (void)!id(scalarmult)
#define FIXED (void)!id(scalarmult_base)
#include "curve.h"

OPERATION(batch) {
    TIME(job, (void)!id(scalarmult_batch)(job->out, job->a, job->b, job->items));
}
