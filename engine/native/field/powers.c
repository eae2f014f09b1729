#include "field/powers.h"

#include <string.h>

static void copy(limb *r, const limb *a, const field *f) {
    memmove(r, a, f->limbs * sizeof(limb));
}

static bool is_one(const limb *a, const field *f) {
    limb difference[CP_MAX_LIMBS];
    f->op.sub(difference, a, f->one, f);
    return cp_field_is_zero(difference, f) != 0;
}

static unsigned bit_at(const limb *number, size_t position) {
    return (unsigned)(number[position / 64] >> (position % 64)) & 1;
}

/* r = a^(exponent >> shift), by a sliding window. The exponent is public. */
static void power(limb *r, const limb *a, const limb *exponent, size_t shift, const field *f) {
    enum { WIDTH = 5 };
    limb odd[1 << (WIDTH - 1)][CP_MAX_LIMBS]; /* a, a^3, a^5, ... */
    copy(odd[0], a, f);
    f->op.sqr(r, a, f);
    for (size_t i = 1; i < 1 << (WIDTH - 1); i++) {
        f->op.mul(odd[i], odd[i - 1], r, f);
    }
    copy(r, f->one, f);
    size_t left = 64 * f->limbs; /* the bits below this position are still to be read */
    while (left > shift && !bit_at(exponent, left - 1)) {
        left--;
    }
    while (left > shift) {
        /* The next window is one zero bit, or up to WIDTH bits that start and end with a one. */
        size_t end = left - 1;
        if (bit_at(exponent, end)) {
            end = left > shift + WIDTH ? left - WIDTH : shift;
            while (!bit_at(exponent, end)) {
                end++;
            }
        }
        unsigned digit = 0;
        for (; left > end; left--) {
            f->op.sqr(r, r, f);
            digit = 2 * digit + bit_at(exponent, left - 1);
        }
        if (digit) {
            f->op.mul(r, r, odd[digit / 2], f);
        }
    }
}

/* The i with a of order 2^i, or `limit` if there is none below it. */
static size_t order_exponent_var(const limb *a, size_t limit, const field *f) {
    limb t[CP_MAX_LIMBS];
    copy(t, a, f);
    size_t i = 0;
    for (; i < limit && !is_one(t, f); i++) {
        f->op.sqr(t, t, f);
    }
    return i;
}

/* Fails only if p is not prime: under GRH the least non-square is below 2 ln(p)^2 < 2^19. */
bool cp_field_find_root_of_unity_var(field *f) {
    f->two_adicity = 1;
    while (!bit_at(f->p, f->two_adicity)) {
        f->two_adicity++;
    }
    limb candidate[CP_MAX_LIMBS];
    copy(candidate, f->one, f);
    for (long tries = 0; tries < 1L << 19; tries++) {
        f->op.add(candidate, candidate, f->one, f);
        power(f->root_of_unity, candidate, f->p, f->two_adicity, f);
        size_t found = order_exponent_var(f->root_of_unity, f->two_adicity + 1, f);
        if (found >= f->two_adicity) {
            return found == f->two_adicity;
        }
    }
    return false;
}

/* Tonelli-Shanks. Throughout, root^2 = a error, and each round lowers the order of error. */
bool cp_prime_sqrt_var(limb *r, const limb *a, const field *f) {
    CHECK(!f->base);
    if (cp_field_is_zero(a, f)) {
        copy(r, a, f);
        return true;
    }
    limb root[CP_MAX_LIMBS], error[CP_MAX_LIMBS], unit[CP_MAX_LIMBS];
    power(error, a, f->p, f->two_adicity + 1, f);
    f->op.mul(root, error, a, f);
    f->op.mul(error, error, root, f);
    copy(unit, f->root_of_unity, f);
    for (size_t order = f->two_adicity; !is_one(error, f);) {
        size_t lower = order_exponent_var(error, order, f);
        if (lower == order) {
            return false;
        }
        for (; order > lower + 1; order--) {
            f->op.sqr(unit, unit, f);
        }
        order = lower;
        f->op.mul(root, root, unit, f);
        f->op.sqr(unit, unit, f);
        f->op.mul(error, error, unit, f);
    }
    copy(r, root, f);
    return true;
}
