/* Two half-length scalars and an endomorphism, in constant time and on the complete law.
 * The scalars come from cp_recode_signed_halves. */
#ifndef CP_GLS_H
#define CP_GLS_H

#include "formulas/fixed_window.h"

/* psi on (x : y : z), in homogeneous or Jacobian coordinates. */
static void psi_of(const cp_curve *c, fe *x, fe *y, fe *z) {
    if (c->f.base) {
        fe_conjugate(c, x, x);
        fe_conjugate(c, y, y);
        fe_conjugate(c, z, z);
    }
    fe_scale(c, x, x, &c->psi.x_factor);
    fe_scale(c, y, y, &c->psi.y_factor);
}

static void point_psi(const cp_curve *c, point *p) {
    psi_of(c, &p->x, &p->y, &p->z);
    if (c->model == CP_EDWARDS) { /* y_factor is 1 */
        fe_conjugate(c, &p->t, &p->t);
        fe_scale(c, &p->t, &p->t, &c->psi.x_factor);
    }
}

/* p = [k] p + [l] psi(p). As in fixed_window, an even half is made odd and then corrected. */
static void gls_window(const cp_curve *c, point *p, const operands *in) {
    const scalar *halves[2] = {&in->k, &in->l};
    point tables[2][WINDOW_POINTS], addend = {0};
    window_table(c, tables[0], p);
    for (size_t i = 0; i < WINDOW_POINTS; i++) {
        tables[1][i] = tables[0][i];
        point_psi(c, &tables[1][i]);
    }
    /* Bit 0 of a half is its sign, so its magnitude starts at bit 1. */
    const size_t top = top_digit_position(in->k.bits - 1);
    for (size_t done = 0; done <= top; done += WINDOW_STEP) {
        if (done > 0) {
            group_double(c, p, WINDOW_STEP);
        }
        for (size_t half = 0; half < 2; half++) {
            odd_digit digit = window_digit(halves[half], 1 + top - done, done == 0);
            digit.negative ^= mask_of(scalar_bits(halves[half], 0, 1));
            window_lookup(c, &addend, tables[half], digit);
            if (done == 0 && half == 0) {
                *p = addend;
            } else {
                group_add(c, p, p, &addend);
            }
        }
    }
    for (size_t half = 0; half < 2; half++) {
        addend = tables[half][0];
        group_negate_if(c, &addend, ~mask_of(scalar_bits(halves[half], 0, 1)));
        group_add(c, &addend, p, &addend);
        point_move_if(p, &addend, ~mask_of(scalar_bits(halves[half], 1, 1)));
    }
}

static mask mul_gls(const cp_curve *c, point *r, const operands *in) {
    const mask accepted = point_from_record(c, r, &in->p);
    gls_window(c, r, in);
    return accepted;
}

#endif
