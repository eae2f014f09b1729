/* Rewrites a case's scalars into those that an algorithm's formulas read, in constant time.
 * cp_run does this before the formulas see the batch, so they need no integers of their own. */
#ifndef CP_RECODINGS_H
#define CP_RECODINGS_H

#include "scalars/integer.h"

typedef struct {
    integer k, l;
    size_t bits; /* of each; it depends on the curve alone */
} recoded;

/* `r` starts as zero. `l` is empty if the routine takes none. */
typedef void recoder(const cp_curve *c, recoded *r, cp_number k, cp_number l);

/* The next three recoders put these bits in l. */
enum { FLAG_VALID /* 0 < k < n */, FLAG_NEGATED /* k was even, and n - k took its place */ };

/* BCLN Algorithm 1, lines 1, 5 and 6. */
recoder cp_recode_odd_key;

/* BCLN section 4.3: alpha n + k, whose length does not depend on k. */
recoder cp_recode_fixed_length;

/* BCLN Algorithm 8 on k mod n: d signs, set for -1; the other digits' sizes; then the carry. */
recoder cp_recode_comb;

/* k mod n, or n less that, whichever is odd; bit 0 is cleared if it is the second. l modulo h n. */
recoder cp_recode_base;

/* k and l modulo the number of points. */
recoder cp_recode_reduced;

enum { SPLIT_LIMBS = 3, ROUNDING_LIMBS = 8 };

/* cp_endomorphism's lattice, in limbs. */
typedef struct {
    integer basis[2][2], offset[2], rounding[2], modulus;
    size_t bits;
} lattice;

/* Halves with k + l psi = the scalar, by Babai's rounding. Each has lattice.bits bits. */
recoder cp_recode_positive_halves;

/* The same where they may be negative: bit 0 is the sign, and the magnitude stands above it. */
recoder cp_recode_signed_halves;

#endif
