/* A field that is chosen at run time: F_p or F_p^2. This is the header for code outside field/.
 * Functions run in constant time unless their name ends in _var. */
#ifndef CP_FIELD_H
#define CP_FIELD_H

#include "field/elements.h"

bool cp_is_intel_processor(void);

/* Gives F_p the assembly's mul and sqr, if it has any. Both kinds run on any processor. */
void cp_field_choose_products(field *f, bool for_intel);

/* Sets up F_p. Returns false unless p is odd, above 3, of at most CP_PRIME_LIMBS limbs, and has
 * no leading zero byte. It may also do so if p is composite. */
bool cp_field_init(field *f, cp_number p, cp_backend backend);

/* Sets up F_p^2 over `base`, which is another object and must outlive f. Returns false unless p is
 * 3 mod 4 and an element fits in CP_MAX_LIMBS limbs. */
bool cp_field_init_quadratic(field *f, const field *base);

/* r = 1 / a, or zero if a is zero. r may alias a. */
void cp_field_invert(limb *r, const limb *a, const field *f);

/* If a is a square, sets r to a root of it. Otherwise returns false and leaves r alone.
 * r may alias a. */
bool cp_field_sqrt_var(limb *r, const limb *a, const field *f);

#endif
