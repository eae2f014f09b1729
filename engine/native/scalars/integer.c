#include "scalars/integer.h"

#include <string.h>

static limb zero_mask(limb value) {
    return opaque(((value | (0 - value)) >> 63) - 1);
}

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

/* The leading bits that must be below the modulus are taken at once, and the rest one by one. */
void cp_integer_reduce(integer *r, cp_number number, const integer *modulus) {
    const size_t safe = cp_integer_bits_var(modulus) - 1;
    const size_t head = 8 * number.size < safe ? 8 * number.size : safe;
    const unsigned excess = (0 - head) % 8;
    cp_integer_load(r, (cp_number){number.bytes, (head + 7) / 8});
    for (size_t i = 0; excess && i < INTEGER_LIMBS; i++) {
        const limb above = i + 1 < INTEGER_LIMBS ? r->limbs[i + 1] : 0;
        r->limbs[i] = r->limbs[i] >> excess | above << (64 - excess);
    }
    for (size_t i = head; i < 8 * number.size; i++) {
        integer less;
        cp_integer_add(r, r, r);
        integer_put_bit(r, 0, number.bytes[i / 8] >> (7 - i % 8));
        cp_integer_move_if(r, &less, ~cp_integer_sub(&less, r, modulus));
    }
}
