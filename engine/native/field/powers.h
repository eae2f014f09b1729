/* Square roots in a prime field, by exponentiation. Their time depends on the operand. */
#ifndef CP_POWERS_H
#define CP_POWERS_H

#include "field/elements.h"

/* Sets f->two_adicity and f->root_of_unity. Returns false if it finds that p is not prime. */
bool cp_field_find_root_of_unity_var(field *f);

/* If a is a square, sets r to a root of it. Otherwise returns false and leaves r alone.
 * r may alias a. */
bool cp_prime_sqrt_var(limb *r, const limb *a, const field *f);

#endif
