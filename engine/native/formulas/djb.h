/* Bernstein's uniform two-dimensional chain: CHS Algorithm 6. */
#ifndef CP_DJB_H
#define CP_DJB_H

#include "formulas/x_line.h"

enum { DJB_BLOCK = 128 }; /* steps whose z3 is held at one time */

/* Whether k's bit at `position` differs from the one above it. */
static inline mask bit_changes(const scalar *k, size_t position) {
    const word bits = scalar_bits(k, position, 2);
    return mask_of(bits ^ (bits >> 1));
}

/* Lines 6 to 11, for the steps i below `end`. It leaves the last DJB_BLOCK values of z3, each at
 * z3[i % DJB_BLOCK], and returns the paper's add_first. */
static mask djb_plan(mask *z3, const operands *in, size_t end) {
    mask add_first = mask_of(scalar_bits(&in->k, 0, 1));
    for (size_t i = 0; i < end; i++) {
        const mask z1 = bit_changes(&in->k, i);
        const mask z0 = z1 ^ bit_changes(&in->l, i);
        z3[i % DJB_BLOCK] = add_first;
        add_first = z1 ^ (~z0 & add_first);
    }
    return add_first;
}

/* The sixteen cases of lines 17 to 50, as one step whose operands masks choose.
 * With chosen = t[0] if `adds_first`, and otherwise t[1]:
 *   t[0] becomes t[0] + t[1], whose difference has the x `diagonal`;
 *   t[2] becomes t[2] + chosen, whose difference has the x `side`;
 *   t[1] becomes 2 t[2] if `doubles_last`, and otherwise 2 chosen. */
static void djb_step(const cp_curve *c, x_point t[3], const fe *diagonal, const fe *side,
                     mask adds_first, mask doubles_last) {
    if (RAN_MASKED(c, djb_step, t, diagonal, side, adds_first, doubles_last)) {
        return;
    }
    COUNT(ADD);
    COUNT(DBLADD);
    const x_point first = x_mixed(c, &t[0]), last = x_mixed(c, &t[2]);
    x_point chosen = x_mixed(c, &t[1]);
    x_add_mixed(c, &t[0], &first, &chosen, diagonal);
    x_move_if(&chosen, &first, adds_first);
    x_add_mixed(c, &t[2], &last, &chosen, side);
    x_move_if(&chosen, &last, doubles_last);
    x_double_mixed(c, &t[1], &chosen);
}

/* The paper starts below two top bits that are set. This starts one step sooner, from the
 * multiples (1, 1), (0, 0) and (1, 0) or (0, 1), and so takes any k and l. */
static mask ladder2_djb(const cp_curve *c, point *r, const operands *in) {
    x_basis b;
    x_point small;
    chs_basis(c, &b, &in->p.x);
    const mask is_small = chs_small_order(c, &small, &b, in);
    x_basis_to_affine(c, &b);

    mask z3[DJB_BLOCK];
    x_point t[3] = {b.sum, {.x = b.p.z}, b.p};
    x_move_if(&t[2], &b.q, ~djb_plan(z3, in, in->k.bits));
    for (size_t i = in->k.bits; i-- > 0;) {
        if ((i + 1) % DJB_BLOCK == 0 && i + 1 < in->k.bits) {
            djb_plan(z3, in, i + 1);
        }
        const mask z1 = bit_changes(&in->k, i);
        const mask z0 = z1 ^ bit_changes(&in->l, i);
        const mask z2 = mask_of(scalar_bits(&in->k, i + 1, 1) ^ scalar_bits(&in->l, i + 1, 1));
        fe diagonal = b.sum.x, side = b.q.x;
        fe_move_if(&diagonal, &b.difference.x, z2);
        fe_move_if(&side, &b.p.x, z3[i % DJB_BLOCK]);
        const mask adds_first = z1 ^ (z0 & z3[i % DJB_BLOCK]);
        djb_step(c, t, &diagonal, &side, adds_first, z0);
    }
    const word k0 = scalar_bits(&in->k, 0, 1), l0 = scalar_bits(&in->l, 0, 1);
    x_move_if(&t[0], &t[1], ~mask_of(l0));
    x_move_if(&t[0], &t[2], mask_of(k0 ^ l0));
    x_move_if(&t[0], &small, is_small);
    *r = (point){.x = t[0].x, .z = t[0].z};
    return mask_equal(in->p.tag, CP_TAG_AFFINE);
}

#endif
