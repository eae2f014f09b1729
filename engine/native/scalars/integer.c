#include "scalars/integer.h"

#include <string.h>

limb cp_integer_load(integer *r, cp_number number) {
    limb excess = 0;
    *r = (integer){0};
    for (size_t i = 0; 8 * i < number.size; i++) {
        const limb value = big_endian_limb(number.bytes, number.size, i);
        if (i < INTEGER_LIMBS) {
            r->limbs[i] = value;
        } else {
            excess |= value;
        }
    }
    return zero_mask(excess);
}

void cp_integer_store(uint8_t *bytes, size_t size, const integer *a) {
    CHECK(size <= INTEGER_BYTES);
    for (size_t i = 0; 8 * i < size; i++) {
        put_big_endian_limb(bytes, size, i, a->limbs[i]);
    }
}

void cp_integer_add(integer *r, const integer *a, const integer *b) {
    double_limb sum = 0;
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        sum = (sum >> 64) + a->limbs[i] + b->limbs[i];
        r->limbs[i] = (limb)sum;
    }
}

limb cp_integer_sub(integer *r, const integer *a, const integer *b) {
    limb borrow = 0;
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        double_limb difference = (double_limb)a->limbs[i] - b->limbs[i] - borrow;
        r->limbs[i] = (limb)difference;
        borrow = (limb)(difference >> 64) & 1;
    }
    return opaque(0 - borrow);
}

void cp_integer_move_if(integer *r, const integer *a, limb chosen) {
    CHECK(chosen == 0 || chosen == UINT64_MAX);
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        r->limbs[i] ^= (r->limbs[i] ^ a->limbs[i]) & chosen;
    }
}

void cp_integer_negate_if(integer *a, limb chosen) {
    integer negated = {0};
    cp_integer_sub(&negated, &negated, a);
    cp_integer_move_if(a, &negated, chosen);
}

limb cp_integer_is_zero(const integer *a) {
    limb any = 0;
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        any |= a->limbs[i];
    }
    return zero_mask(any);
}

size_t cp_integer_bits_var(const integer *a) {
    for (size_t i = INTEGER_LIMBS; i-- > 0;) {
        if (a->limbs[i]) {
            return 64 * (i + 1) - (size_t)__builtin_clzll(a->limbs[i]);
        }
    }
    return 0;
}

void cp_limbs_multiply(limb *r, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs) {
    CHECK(disjoint(r, (a_limbs + b_limbs) * sizeof *r, a, a_limbs * sizeof *a));
    CHECK(disjoint(r, (a_limbs + b_limbs) * sizeof *r, b, b_limbs * sizeof *b));
    memset(r, 0, b_limbs * sizeof(limb));
    for (size_t i = 0; i < a_limbs; i++) {
        double_limb sum = 0;
        for (size_t j = 0; j < b_limbs; j++) {
            sum = (double_limb)a[i] * b[j] + r[i + j] + (limb)(sum >> 64);
            r[i + j] = (limb)sum;
        }
        r[i + b_limbs] = (limb)(sum >> 64);
    }
}

/* a >>= bits, for 0 < bits < 64. */
static void shift_right(integer *a, unsigned bits) {
    for (size_t i = 0; i < INTEGER_LIMBS; i++) {
        const limb above = i + 1 < INTEGER_LIMBS ? a->limbs[i + 1] : 0;
        a->limbs[i] = (a->limbs[i] >> bits) | (above << (64 - bits));
    }
}

/* Long division, one bit at a time. */
void cp_integer_reduce(integer *r, cp_number number, const integer *modulus) {
    const size_t modulus_bits = cp_integer_bits_var(modulus);
    CHECK(modulus_bits > 0 && modulus_bits <= INTEGER_BITS - 8);
    CHECK(r != modulus && disjoint(r, sizeof *r, number.bytes, number.size));

    /* A prefix that is shorter than the modulus is below it, and so is loaded at once. */
    const size_t number_bits = 8 * number.size;
    const size_t prefix_bits = number_bits < modulus_bits ? number_bits : modulus_bits - 1;
    const size_t prefix_bytes = (prefix_bits + 7) / 8;
    cp_integer_load(r, (cp_number){number.bytes, prefix_bytes});
    if (8 * prefix_bytes > prefix_bits) {
        shift_right(r, (unsigned)(8 * prefix_bytes - prefix_bits));
    }

    for (size_t i = prefix_bits; i < number_bits; i++) {
        cp_integer_add(r, r, r);
        integer_put_bit(r, 0, number.bytes[i / 8] >> (7 - i % 8));
        integer reduced;
        const limb below_modulus = cp_integer_sub(&reduced, r, modulus);
        cp_integer_move_if(r, &reduced, ~below_modulus);
    }
}
