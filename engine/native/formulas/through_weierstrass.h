/* RCB section 5.2: a Montgomery curve's x-line, served by the complete Weierstrass formulas. */
#ifndef CP_THROUGH_WEIERSTRASS_H
#define CP_THROUGH_WEIERSTRASS_H

#include "formulas/rcb_routines.h"

static void set_coefficient_var(const cp_curve *c, coefficient *r, const fe *value) {
    memcpy(r->value, value->limbs, sizeof *value);
    cp_coefficient_finish(r, &c->f);
}

/* Sets w to the Weierstrass form, and r to a point of it whose x is (u + A / 3) times `twist`.
 * For a u of the curve, `twist` is 1. The paper refuses any other u. Here `twist` is then
 * g = u^3 + A u^2 + u, and w is the Weierstrass form twisted by g. */
static void lift_to_weierstrass_var(const cp_curve *c, cp_curve *w, point *r, fe *twist,
                                    const fe *u) {
    fe third, a, b, g, t;
    fe_one(c, &r->z);
    fe_set(c, &third, &c->a_third);
    fe_scale(c, &t, &third, &c->a);
    fe_sub(c, &a, &r->z, &t); /* 1 - A^2 / 3 */
    fe_sqr(c, &t, &third);
    fe_add(c, &t, &t, &t);
    fe_sub(c, &t, &t, &r->z);
    fe_mul(c, &b, &t, &third); /* A (2 A^2 - 9) / 27 */
    fe_add(c, &r->x, u, &third);

    equation_at(c, &g, &t, u);
    *twist = cp_field_sqrt_var(r->y.limbs, g.limbs, &c->f) ? r->z : g;
    if (!fe_equal(c, twist, &r->z)) {
        fe_mul(c, &r->x, &r->x, &g);
        fe_sqr(c, &r->y, &g);
        fe_mul(c, &a, &a, &r->y);
        fe_mul(c, &b, &b, &r->y);
        fe_mul(c, &b, &b, &g);
    }
    *w = *c;
    w->model = CP_WEIERSTRASS;
    w->one_law_suffices = false;
    set_coefficient_var(c, &w->a, &a);
    set_coefficient_var(c, &w->b, &b);
    fe_triple(c, &b, &b);
    set_coefficient_var(c, &w->b3, &b);
}

/* The time depends on u, which is public, and not on k. */
static mask ladder_through_weierstrass(const cp_curve *c, point *r, const operands *in) {
    cp_curve w;
    fe twist, shift;
    lift_to_weierstrass_var(c, &w, r, &twist, &in->p.x);
    rcb_window(&w, r, &in->k);
    fe_mul(c, &r->z, &r->z, &twist);
    fe_scale(c, &shift, &r->z, &c->a_third);
    fe_sub(c, &r->x, &r->x, &shift);
    fe_zero(&r->y);
    return mask_equal(in->p.tag, CP_TAG_AFFINE);
}

#endif
