/* Moves elements into and out of the form in which a field holds them, in constant time.
 *
 * An element has f->limbs limbs, and is within the bound that field/types.h states. A result may
 * alias an element that is an operand, but bytes never overlap limbs. */
#ifndef CP_ELEMENTS_H
#define CP_ELEMENTS_H

#include "field/types.h"

/* Whether an element is within that bound. This is for CHECK, and is not constant-time. */
bool cp_field_in_bounds_var(const limb *a, const field *f);

/* r = number mod p, for any number of up to f->size bytes. For a prime field only. */
void cp_field_from_number(limb *r, const limb *number, const field *f);

/* Reads f->size big-endian bytes. A number of p or more is reduced. */
void cp_field_load(limb *r, const uint8_t *bytes, const field *f);

/* Writes the least residue as f->size big-endian bytes. */
void cp_field_store(uint8_t *bytes, const limb *a, const field *f);

/* r = the least residue of a, as an ordinary number. */
void cp_field_residue(limb *r, const limb *a, const field *f);

/* Returns all ones if a is zero modulo p, and otherwise zero. */
limb cp_field_is_zero(const limb *a, const field *f);

/* r = a as the eight-lane kernels hold it, in LANE_LIMBS limbs. Requires f->lanes. */
void cp_field_to_lanes(limb *r, const limb *a, const field *f);

void cp_field_negate(limb *r, const limb *a, const field *f);

#endif
