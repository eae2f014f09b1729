/* The scalar preparations of BCLN's Algorithms 1, 7 and 8, and of its section 4.3. */
#ifndef CP_RECODINGS_H
#define CP_RECODINGS_H

#include "curve.h"

/* The next three recoders put these bits in l. */
enum { FLAG_VALID /* 0 < k < n */, FLAG_NEGATED /* k was even, and n - k took its place */ };

/* BCLN Algorithm 1, lines 1, 5 and 6. */
recoder cp_recode_odd_key;

/* BCLN section 4.3: alpha n + k, whose length does not depend on k. */
recoder cp_recode_fixed_length;

/* BCLN Algorithm 8 on k mod n. From bit 0 up, r->k holds the signs of the first d digits (set for
 * -1), the magnitudes of the other digits, and then the carry. */
recoder cp_recode_comb;

/* r->k is k mod n if that is odd. Otherwise it is n - k, with bit 0 cleared to say so.
 * r->l is l modulo the number of points. */
recoder cp_recode_base;

/* k and l modulo the number of points. */
recoder cp_recode_reduced;

#endif
