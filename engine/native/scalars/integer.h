/* Integers modulo 2^640, for work on scalars. Results may alias operands. Functions run in
 * constant time unless their name ends in _var; sizes, positions and moduli are public. */
#ifndef CP_INTEGER_H
#define CP_INTEGER_H

#include "field/field.h"

enum { INTEGER_LIMBS = CP_MAX_LIMBS + 1, INTEGER_BYTES = 8 * INTEGER_LIMBS };

typedef struct {
    limb limbs[INTEGER_LIMBS];
} integer;

/* Returns a mask: whether all of `number` fitted. */
limb cp_integer_load(integer *r, cp_number number);
void cp_integer_store(uint8_t *bytes, size_t size, const integer *a);

void cp_integer_add(integer *r, const integer *a, const integer *b);
limb cp_integer_sub(integer *r, const integer *a, const integer *b); /* a mask: whether a < b */
void cp_integer_move_if(integer *r, const integer *a, limb chosen);
void cp_integer_negate_if(integer *a, limb chosen);
limb cp_integer_is_zero(const integer *a);
size_t cp_integer_bits_var(const integer *a);

/* r = a b, in a_limbs + b_limbs limbs. It overlaps neither. */
void cp_limbs_multiply(limb *r, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs);

/* r = number mod modulus, for a number of any size and 0 < modulus < 2^632. */
void cp_integer_reduce(integer *r, cp_number number, const integer *modulus);

static inline limb integer_bit(const integer *a, size_t position) {
    return (a->limbs[position / 64] >> (position % 64)) & 1;
}

/* Sets a bit that is clear to bit 0 of `bit`. */
static inline void integer_put_bit(integer *a, size_t position, limb bit) {
    a->limbs[position / 64] |= (bit & 1) << (position % 64);
}

#endif
