/* Inverses and square roots in eight lanes, where one exponentiation serves them all. */
#ifndef CP_LANE_POWERS_H
#define CP_LANE_POWERS_H

#include "formulas/element.h"

/* By Fermat's little theorem: r = a^(p - 2). */
static void fe_invert(const cp_curve *c, fe *r, const fe *a) {
    limb exponent[CP_MAX_LIMBS] = {0};
    limb borrow = 2;
    for (size_t i = 0; i < c->f.limbs; i++) {
        exponent[i] = c->f.p[i] - borrow;
        borrow = c->f.p[i] < borrow;
    }
    fe_power(c, r, a, exponent, 0);
}

/* Tonelli-Shanks, taking every round so that all lanes stay in step. Throughout, r^2 = a error,
 * and each round halves the bound on the order of error. */
static void fe_sqrt_var(const cp_curve *c, fe *r, const fe *a) {
    fe error, unit, one, t;
    coefficient root_of_unity = {0};
    cp_field_to_lanes(root_of_unity.lanes, c->f.root_of_unity, &c->f);
    fe_set(c, &unit, &root_of_unity);
    fe_one(c, &one);
    fe_power(c, &error, a, c->f.p, c->f.two_adicity + 1);
    fe_mul(c, r, &error, a);
    fe_mul(c, &error, &error, r);
    for (size_t order = c->f.two_adicity; order > 1; order--) {
        t = error;
        for (size_t i = 2; i < order; i++) {
            fe_sqr(c, &t, &t);
        }
        const mask full_order = ~fe_equal(c, &t, &one);
        fe_mul(c, &t, r, &unit);
        fe_move_if(r, &t, full_order);
        fe_sqr(c, &unit, &unit);
        fe_mul(c, &t, &error, &unit);
        fe_move_if(&error, &t, full_order);
    }
}

#endif
