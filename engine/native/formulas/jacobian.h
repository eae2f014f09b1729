/* Weierstrass points as (x/z^2, y/(2 z^3)). The factor 2 saves two additions a doubling. */
#ifndef CP_JACOBIAN_H
#define CP_JACOBIAN_H

#include "formulas/routine.h"

/* RCB Remark 3. Infinity would become (0 : 0 : 0), so it is set apart. */
static void jacobian_from_homogeneous(const cp_curve *c, point *p) {
    fe t;
    mask at_infinity = fe_is_zero(c, &p->z);
    fe_sqr(c, &t, &p->z);
    fe_mul(c, &p->x, &p->x, &p->z);
    fe_mul(c, &p->y, &p->y, &t);
    fe_one(c, &t);
    fe_move_if(&p->x, &t, at_infinity);
    fe_move_if(&p->y, &t, at_infinity);
    fe_add(c, &p->y, &p->y, &p->y);
}

static void jacobian_to_homogeneous(const cp_curve *c, point *p) {
    fe t;
    fe_sqr(c, &t, &p->z);
    fe_add(c, &p->z, &p->z, &p->z);
    fe_mul(c, &p->x, &p->x, &p->z);
    fe_mul(c, &p->z, &p->z, &t);
}

/* m = 3 x^2 + a z^4, the tangent's slope times y z. */
static inline void jacobian_slope(const cp_curve *c, fe *m, const point *p) {
    fe s, t;
    if (c->a.small == -3) {
        fe_sqr(c, &t, &p->z);
        fe_add(c, &s, &p->x, &t);
        fe_sub(c, &t, &p->x, &t);
        fe_mul(c, &s, &s, &t);
    } else {
        fe_sqr(c, &s, &p->x);
    }
    fe_add(c, m, &s, &s);
    fe_add(c, m, m, &s);
    if (c->a.small != -3 && c->a.small != 0) {
        fe_sqr(c, &t, &p->z);
        fe_sqr(c, &t, &t);
        fe_scale(c, &t, &t, &c->a);
        fe_add(c, m, m, &t);
    }
}

/* Right for every point, infinity and those of order 2 included: 4M + 4S if a = -3. */
static void jacobian_double(const cp_curve *c, point *p) {
    if (RAN_FUSED(c, jacobian_double, p, NULL, NULL)) {
        return;
    }
    fe m, s, t, yy;
    fe_sqr(c, &yy, &p->y);
    jacobian_slope(c, &m, p);
    fe_mul(c, &s, &p->x, &yy);
    fe_mul(c, &p->z, &p->y, &p->z);
    fe_sqr(c, &p->x, &m);
    fe_add(c, &t, &s, &s);
    fe_add(c, &m, &m, &m);
    fe_sub(c, &p->x, &p->x, &t);
    fe_sqr(c, &yy, &yy);
    fe_sub(c, &t, &s, &p->x);
    fe_mul(c, &t, &m, &t);
    fe_sub(c, &p->y, &t, &yy);
}

#endif
