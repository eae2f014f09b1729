/* Integers modulo 2^832, for work on scalars. A result may alias an operand, unless its
 * declaration says otherwise. A mask is all ones or zero. Functions run in constant time unless
 * their name ends in _var; sizes, positions and moduli are public. */
#ifndef CP_INTEGER_H
#define CP_INTEGER_H

#include "field/types.h"

enum {
    INTEGER_LIMBS = CP_MAX_LIMBS + 1,
    INTEGER_BYTES = 8 * INTEGER_LIMBS,
    INTEGER_BITS = 64 * INTEGER_LIMBS
};

typedef struct {
    limb limbs[INTEGER_LIMBS];
} integer;

/* Reads a number of any size, modulo 2^832. Returns a mask: whether all of it fitted. */
limb cp_integer_load(integer *r, cp_number number);

/* Writes the lowest `size` <= INTEGER_BYTES bytes of a, big-endian. */
void cp_integer_store(uint8_t *bytes, size_t size, const integer *a);

void cp_integer_add(integer *r, const integer *a, const integer *b);
limb cp_integer_sub(integer *r, const integer *a, const integer *b); /* a mask: whether a < b */

/* These two change nothing if the mask `chosen` is zero. */
void cp_integer_move_if(integer *r, const integer *a, limb chosen);
void cp_integer_negate_if(integer *a, limb chosen);

limb cp_integer_is_zero(const integer *a); /* a mask */
size_t cp_integer_bits_var(const integer *a);

/* r = a b, in a_limbs + b_limbs limbs. r overlaps neither a nor b. */
void cp_limbs_multiply(limb *r, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs);

/* r = number mod modulus, for a number of any size and 0 < modulus < 2^824.
 * r overlaps neither of them. */
void cp_integer_reduce(integer *r, cp_number number, const integer *modulus);

/* Requires position < INTEGER_BITS. */
static inline limb integer_bit(const integer *a, size_t position) {
    CHECK(position < INTEGER_BITS);
    return (a->limbs[position / 64] >> (position % 64)) & 1;
}

/* Copies bit 0 of `bit` to `position` < INTEGER_BITS, where a's bit must be clear. */
static inline void integer_put_bit(integer *a, size_t position, limb bit) {
    CHECK(integer_bit(a, position) == 0);
    a->limbs[position / 64] |= (bit & 1) << (position % 64);
}

#endif
