/* Two-dimensional decomposition: CHS Theorem 3, and Gallant, Lambert and Vanstone's method. */
#ifndef CP_HALVES_H
#define CP_HALVES_H

#include "curve.h"

/* Splits k into halves with r->k + r->l psi = k, by Babai's rounding. Each has lattice.bits bits.
 * Requires c->psi.exists, and a lattice whose offset makes both halves positive. */
recoder cp_recode_positive_halves;

/* The same for halves that may be negative: bit 0 is the sign, and the magnitude is above it. */
recoder cp_recode_signed_halves;

#endif
