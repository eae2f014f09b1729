/* Field elements of CP_LIMBS limbs, as the formulas see them.
 *
 * Operands and results are within the bound of the held form: field/types.h states it for one
 * lane, and codegen/lanes.py for eight. A result may alias an operand.
 * A `word` has one value for each lane. A `mask` is all ones or all zeros in each, and is never
 * branched on outside a _var function. */
#ifndef CP_ELEMENT_H
#define CP_ELEMENT_H

#ifdef CP_LANES
#include "lanes/eight_lanes.h"
#else
#include "formulas/one_lane.h"
#endif

#define PASTE(prefix, limbs) prefix##limbs
#define WITH_SIZE(prefix, limbs) PASTE(prefix, limbs)
#define PER_SIZE(prefix) WITH_SIZE(prefix, CP_LIMBS)

static inline bool is_valid_operand_var(const cp_curve *c, const fe *r, const fe *a) {
    return fe_in_bounds_var(c, a) && same_or_disjoint(r, a, sizeof *a);
}

static inline bool is_mask_var(mask m) {
    return !mask_any_var(m ^ mask_of(m));
}

static inline void fe_mul(const cp_curve *c, fe *r, const fe *a, const fe *b) {
    CHECK(is_valid_operand_var(c, r, a));
    CHECK(is_valid_operand_var(c, r, b));
    kernels_of(c)->mul((limb *)r, (const limb *)a, (const limb *)b, &c->f);
}

static inline void fe_sqr(const cp_curve *c, fe *r, const fe *a) {
    CHECK(is_valid_operand_var(c, r, a));
    kernels_of(c)->sqr((limb *)r, (const limb *)a, &c->f);
}

static inline void fe_add(const cp_curve *c, fe *r, const fe *a, const fe *b) {
    CHECK(is_valid_operand_var(c, r, a));
    CHECK(is_valid_operand_var(c, r, b));
    kernels_of(c)->add((limb *)r, (const limb *)a, (const limb *)b, &c->f);
}

static inline void fe_sub(const cp_curve *c, fe *r, const fe *a, const fe *b) {
    CHECK(is_valid_operand_var(c, r, a));
    CHECK(is_valid_operand_var(c, r, b));
    kernels_of(c)->sub((limb *)r, (const limb *)a, (const limb *)b, &c->f);
}

static inline void fe_half(const cp_curve *c, fe *r, const fe *a) {
    CHECK(is_valid_operand_var(c, r, a));
    kernels_of(c)->half((limb *)r, (const limb *)a, &c->f);
}

/* r = 3 a / 2. */
static inline void fe_triple_half(const cp_curve *c, fe *r, const fe *a) {
    CHECK(is_valid_operand_var(c, r, a));
    kernels_of(c)->triple_half((limb *)r, (const limb *)a, &c->f);
}

/* r = a - 2 b. */
static inline void fe_sub_twice(const cp_curve *c, fe *r, const fe *a, const fe *b) {
    CHECK(is_valid_operand_var(c, r, a));
    CHECK(is_valid_operand_var(c, r, b));
    kernels_of(c)->sub_twice((limb *)r, (const limb *)a, (const limb *)b, &c->f);
}

static inline void fe_negate(const cp_curve *c, fe *r, const fe *a) {
    static const fe ZERO = {0};
    CHECK(is_valid_operand_var(c, r, a));
    kernels_of(c)->sub((limb *)r, (const limb *)&ZERO, (const limb *)a, &c->f);
}

/* Whether the least residue is odd. In F_p^2, that of c0. */
static inline mask fe_is_odd(const cp_curve *c, const fe *a) {
    fe residue;
    fe_residue(c, &residue, a);
    return mask_of(residue.limbs[0]);
}

static inline mask fe_equal(const cp_curve *c, const fe *a, const fe *b) {
    fe difference;
    fe_sub(c, &difference, a, b);
    return fe_is_zero(c, &difference);
}

static inline void fe_zero(fe *r) {
    memset(r, 0, sizeof *r);
}

/* r = a times a constant of the curve. */
static void fe_scale(const cp_curve *c, fe *r, const fe *a, const coefficient *by) {
    CHECK(is_valid_operand_var(c, r, a));
    int64_t size = by->small < 0 ? -by->small : by->small;
    if (size == 0) {
        fe_zero(r);
    } else if (size == 1) {
        *r = *a;
    } else if (size != COEFFICIENT_LARGE && kernels_of(c)->mul_word) {
        kernels_of(c)->mul_word((limb *)r, (const limb *)a, (limb)size);
    } else {
        fe factor;
        fe_set(c, &factor, by);
        kernels_of(c)->mul((limb *)r, (const limb *)a, (const limb *)&factor, &c->f);
        return;
    }
    if (by->small < 0) {
        fe_negate(c, r, r);
    }
}

static inline void fe_move_if(fe *r, const fe *a, mask chosen) {
    CHECK(is_mask_var(chosen));
    for (size_t i = 0; i < CP_LIMBS; i++) {
        r->limbs[i] ^= (r->limbs[i] ^ a->limbs[i]) & chosen;
    }
}

static inline void fe_negate_if(const cp_curve *c, fe *a, mask chosen) {
    CHECK(is_mask_var(chosen));
    fe negated;
    fe_negate(c, &negated, a);
    fe_swap_if(a, &negated, chosen);
}

/* r = a^(exponent >> shift), for a public exponent of no more bits than p. */
static void fe_power(const cp_curve *c, fe *r, const fe *a, const limb *exponent, size_t shift) {
    enum { WIDTH = 4 };
    fe powers[1 << WIDTH];
    fe_one(c, &powers[0]);
    for (size_t i = 1; i < 1 << WIDTH; i++) {
        fe_mul(c, &powers[i], &powers[i - 1], a);
    }
    *r = powers[0];
    size_t digit = 0;
    for (size_t i = c->prime_bits; i-- > shift;) {
        fe_sqr(c, r, r);
        digit = 2 * digit + ((exponent[i / 64] >> (i % 64)) & 1);
        if ((i - shift) % WIDTH == 0) {
            fe_mul(c, r, r, &powers[digit]);
            digit = 0;
        }
    }
}

#endif
