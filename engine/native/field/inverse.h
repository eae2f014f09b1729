/* Inversion in a prime field, in constant time. */
#ifndef CP_INVERSE_H
#define CP_INVERSE_H

#include "field/elements.h"

/* r = 1 / a, or zero if a is zero. r may alias a. */
void cp_prime_invert(limb *r, const limb *a, const field *f);

#endif
