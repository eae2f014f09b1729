/* A Weierstrass group law with no exception on any curve, of odd order or even. */
#ifndef CP_WEIERSTRASS_H
#define CP_WEIERSTRASS_H

#include "formulas/jacobian.h"
#include "formulas/rcb.h"

/* The chord through p and q: right when they are affine and differ in x. */
static void chord_add(const cp_curve *c, point *r, const point *p, const point *q) {
    fe x1, y1, z, u, v, vv, vvv, w;
    fe_mul(c, &x1, &p->x, &q->z);
    fe_mul(c, &y1, &p->y, &q->z);
    fe_mul(c, &z, &p->z, &q->z);
    fe_mul(c, &u, &q->y, &p->z);
    fe_sub(c, &u, &u, &y1);
    fe_mul(c, &v, &q->x, &p->z);
    fe_sub(c, &v, &v, &x1);
    fe_sqr(c, &vv, &v);
    fe_mul(c, &vvv, &vv, &v);
    fe_mul(c, &x1, &x1, &vv);
    fe_sqr(c, &w, &u);
    fe_mul(c, &w, &w, &z);
    fe_sub(c, &w, &w, &vvv);
    fe_sub(c, &w, &w, &x1);
    fe_sub(c, &w, &w, &x1);
    fe_mul(c, &r->x, &v, &w);
    fe_sub(c, &w, &x1, &w);
    fe_mul(c, &w, &w, &u);
    fe_mul(c, &y1, &y1, &vvv);
    fe_sub(c, &r->y, &w, &y1);
    fe_mul(c, &r->z, &vvv, &z);
}

typedef void point_addition(const cp_curve *c, point *r, const point *p, const point *q);

/* Where RCB's law fails, p - q has order 2. So p != q, and the chord is right (for q = -p it
 * gives infinity) unless one of the two is infinity. */
static void weierstrass_add_by(const cp_curve *c, point *r, const point *p, const point *q,
                               point_addition *law) {
    if (c->one_law_suffices) {
        law(c, r, p, q);
        return;
    }
    point other = {0};
    chord_add(c, &other, p, q);
    point_move_if(&other, p, fe_is_zero(c, &q->z));
    point_move_if(&other, q, fe_is_zero(c, &p->z));
    law(c, r, p, q);
    point_move_if(r, &other, fe_is_zero(c, &r->y) & fe_is_zero(c, &r->z));
}

static void weierstrass_add(const cp_curve *c, point *r, const point *p, const point *q) {
    weierstrass_add_by(c, r, p, q, rcb_add);
}

/* p = [2^times] p, in Jacobian coordinates, where doubling is cheaper (RCB Remark 3). */
static void weierstrass_double(const cp_curve *c, point *p, unsigned times) {
    jacobian_from_homogeneous(c, p);
    while (times--) {
        jacobian_double(c, p);
    }
    jacobian_to_homogeneous(c, p);
}

#endif
