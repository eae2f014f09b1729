/* F_p[i] with i^2 = -1, on the kernels of F_p. An element is c0's limbs, then c1's. */
#ifndef CP_QUADRATIC_H
#define CP_QUADRATIC_H

#include "field/elements.h"

extern const field_kernels cp_quadratic_kernels;

/* As cp_prime_invert and cp_prime_sqrt_var. r may alias a. */
void cp_quadratic_invert(limb *r, const limb *a, const field *f);
bool cp_quadratic_sqrt_var(limb *r, const limb *a, const field *f);

#endif
