/* CHS section 5's variable-time chains: Azarderakhsh and Karabina's, and Montgomery's PRAC.
 * A pseudo-addition fails if its difference is infinity or (0, 0). It then gives (0 : 0), which
 * reaches the result, and Bernstein's chain takes over. */
#ifndef CP_CHAINS_VAR_H
#define CP_CHAINS_VAR_H

#include "formulas/djb.h"

/* One of the two terms [times] point, whose sum a chain keeps constant. */
typedef struct {
    double_limb times;
    x_point point;
} chain_term;

static double_limb half_scalar_var(const scalar *k) {
    double_limb value = 0;
    for (size_t i = (k->bits + 7) / 8; i-- > 0;) {
        value = value << 8 | scalar_bits(k, 8 * i, 8);
    }
    return value;
}

/* q += p. */
static void chain_add(const cp_curve *c, const x_point *p, x_point *q, const x_point *difference) {
    x_add(c, q, p, q, &difference->x);
    fe_mul(c, &q->x, &q->x, &difference->z);
}

/* (p, q) = (2 p, p + q). */
static void chain_double_add(const cp_curve *c, x_point *p, x_point *q, const x_point *difference) {
    montgomery_step(c, p, q, &difference->x, 0);
    fe_mul(c, &q->x, &q->x, &difference->z);
}

/* p = [times] p, for times > 0. */
static void chain_ladder_var(const cp_curve *c, x_point *p, double_limb times) {
    for (; times % 2 == 0; times /= 2) {
        x_double(c, p);
    }
    if (times == 1) {
        return;
    }
    double_limb bit = (double_limb)1 << 127;
    while (bit > times) {
        bit /= 2;
    }
    x_point pair[2] = {*p, *p};
    x_double(c, &pair[1]);
    for (bit /= 2; bit > 0; bit /= 2) {
        if (times & bit) {
            chain_double_add(c, &pair[1], &pair[0], p);
        } else {
            chain_double_add(c, &pair[0], &pair[1], p);
        }
    }
    *p = pair[0];
}

/* r = the sum of two terms with positive multiples. Each step makes one multiple smaller and keeps
 * the sum, until both are equal. `difference` is that of the terms' two points. */
static void chain_var(const cp_curve *c, x_point *r, chain_term terms[2], x_point difference,
                      bool prac) {
    while (terms[0].times != terms[1].times) {
        const bool second_larger = terms[1].times > terms[0].times;
        chain_term *large = second_larger ? &terms[1] : &terms[0];
        chain_term *small = second_larger ? &terms[0] : &terms[1];
        if (prac && (large->times - 1) / 4 < small->times) { /* large <= 4 small */
            const x_point before = small->point;
            large->times -= small->times;
            chain_add(c, &large->point, &small->point, &difference);
            difference = before;
        } else if (large->times % 2 == small->times % 2) {
            large->times = (large->times - small->times) / 2;
            chain_double_add(c, &large->point, &small->point, &difference);
        } else {
            chain_term *even = large->times % 2 ? small : large;
            chain_term *odd = even == large ? small : large;
            even->times /= 2;
            chain_double_add(c, &even->point, &difference, &odd->point);
        }
    }
    *r = terms[1].point;
    chain_add(c, &terms[0].point, r, &difference);
    chain_ladder_var(c, r, terms[0].times);
}

static mask ladder2_var(const cp_curve *c, point *r, const operands *in, bool prac) {
    x_basis b;
    x_point result;
    chs_basis(c, &b, &in->p.x);
    chain_term terms[2] = {{half_scalar_var(&in->k), b.p}, {half_scalar_var(&in->l), b.q}};
    if (in->k.bits <= 128 && terms[0].times && terms[1].times &&
        !chs_small_order(c, &result, &b, in)) {
        chain_var(c, &result, terms, b.difference, prac);
        if (!(fe_is_zero(c, &result.x) & fe_is_zero(c, &result.z))) {
            *r = (point){.x = result.x, .z = result.z};
            return mask_equal(in->p.tag, CP_TAG_AFFINE);
        }
    }
    return ladder2_djb(c, r, in);
}

static mask ladder2_ak_var(const cp_curve *c, point *r, const operands *in) {
    return ladder2_var(c, r, in, false);
}

static mask ladder2_prac_var(const cp_curve *c, point *r, const operands *in) {
    return ladder2_var(c, r, in, true);
}

#endif
