/* A recoder rewrites a case's scalars into those that an algorithm's formulas read, in constant
 * time. cp_run calls it before the formulas see the batch, so they need no integers of their own.
 */
#ifndef CP_RECODER_H
#define CP_RECODER_H

#include "scalars/integer.h"

typedef struct {
    integer k, l;
    size_t bits; /* of each; it depends on the curve alone */
} recoded;

/* `r` starts as zero. `l` is empty if the routine takes none. */
typedef void recoder(const cp_curve *c, recoded *r, cp_number k, cp_number l);

enum { SPLIT_LIMBS = 3, ROUNDING_LIMBS = 8 };

/* cp_endomorphism's lattice, in limbs. */
typedef struct {
    integer basis[2][2], offset[2], rounding[2], modulus;
    size_t bits;
} lattice;

#endif
