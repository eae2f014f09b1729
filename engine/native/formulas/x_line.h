/* Montgomery's pseudo-operations, and the endomorphism of CHS section 3 on the x-line. */
#ifndef CP_X_LINE_H
#define CP_X_LINE_H

#include "formulas/ladder.h"

static inline void x_move_if(x_point *r, const x_point *p, mask chosen) {
    fe_move_if(&r->x, &p->x, chosen);
    fe_move_if(&r->z, &p->z, chosen);
}

/* (x + z, x - z), which is all that the operations read of a point. */
static inline x_point x_mixed(const cp_curve *c, const x_point *p) {
    x_point r;
    fe_add(c, &r.x, &p->x, &p->z);
    fe_sub(c, &r.z, &p->x, &p->z);
    return r;
}

static void x_add_mixed(const cp_curve *c, x_point *r, const x_point *p, const x_point *q,
                        const fe *x) {
    fe s, t;
    fe_mul(c, &s, &p->x, &q->z);
    fe_mul(c, &t, &p->z, &q->x);
    fe_sub(c, &r->z, &s, &t);
    fe_add(c, &r->x, &s, &t);
    fe_sqr(c, &r->z, &r->z);
    fe_sqr(c, &r->x, &r->x);
    fe_mul(c, &r->z, &r->z, x);
}

/* CHS Eq. (5). */
static void x_double_mixed(const cp_curve *c, x_point *r, const x_point *p) {
    fe sum, difference, e;
    fe_sqr(c, &sum, &p->x);
    fe_sqr(c, &difference, &p->z);
    fe_mul(c, &r->x, &sum, &difference);
    fe_sub(c, &e, &sum, &difference);
    fe_scale(c, &sum, &e, &c->a24);
    fe_add(c, &sum, &sum, &difference);
    fe_mul(c, &r->z, &e, &sum);
}

/* r = p + q, where p - q has the affine coordinate x != 0. r may alias p or q, but not x. */
static void x_add(const cp_curve *c, x_point *r, const x_point *p, const x_point *q, const fe *x) {
    if (r == p && r != q && RAN_FUSED(c, x_add, r, q, x)) {
        return;
    }
    COUNT(ADD);
    const x_point left = x_mixed(c, p), right = x_mixed(c, q);
    x_add_mixed(c, r, &left, &right, x);
}

static void x_double(const cp_curve *c, x_point *p) {
    COUNT(DBL);
    const x_point mixed = x_mixed(c, p);
    x_double_mixed(c, p, &mixed);
}

/* What a two-dimensional chain starts from: P, Q = psi(P), Q + P and Q - P. */
typedef struct {
    x_point p, q, sum, difference;
} x_basis;

/* Q has the coordinate s = x_factor conj(g / x), with g = x^2 + A x + 1. Then (Proposition 1)
 *   x(Q +- P) = ((x + s)(x s + 1) + 2 A x s -+ 2 B y(P) y(Q)) / (x - s)^2,  where
 *   2 B y(P) y(Q) = y_factor (x g)^((p + 1) / 2) conj((x^2 - 1) / x^2)  on curve and twist. */
static void chs_basis(const cp_curve *c, x_basis *r, const fe *x) {
    fe g, yy, t, u, xs, xz;
    const fe *s = &r->q.x, *z = &r->q.z;
    r->p.x = *x;
    fe_one(c, &r->p.z);
    fe_set(c, &g, &c->a);
    fe_add(c, &g, &g, x);
    fe_mul(c, &g, &g, x);
    fe_add(c, &g, &g, &r->p.z);
    fe_conjugate(c, &r->q.z, x);
    fe_conjugate(c, &t, &g);
    fe_scale(c, &r->q.x, &t, &c->psi.x_factor);

    fe_mul(c, &yy, &g, x);
    for (size_t i = 1; i < c->prime_bits; i++) { /* p is a Mersenne prime */
        fe_sqr(c, &yy, &yy);
    }
    fe_sqr(c, &t, z);
    fe_sub(c, &t, &t, &r->p.z);
    fe_mul(c, &yy, &yy, &t);
    fe_scale(c, &yy, &yy, &c->psi.y_factor);

    fe_mul(c, &xs, x, s);
    fe_mul(c, &xz, x, z);
    fe_add(c, &t, &xz, s);
    fe_add(c, &u, &xs, z);
    fe_mul(c, &t, &t, &u);
    fe_mul(c, &u, &xs, z);
    fe_scale(c, &u, &u, &c->a);
    fe_add(c, &u, &u, &u);
    fe_add(c, &t, &t, &u);
    fe_sub(c, &r->sum.x, &t, &yy);
    fe_add(c, &r->difference.x, &t, &yy);
    fe_sub(c, &t, &xz, s);
    fe_sqr(c, &r->sum.z, &t);
    r->difference.z = r->sum.z;
}

/* Makes all four points affine, with one shared inversion. */
static void x_basis_to_affine(const cp_curve *c, x_basis *b) {
    fe inverse, t;
    fe_mul(c, &inverse, &b->q.z, &b->sum.z);
    fe_invert(c, &inverse, &inverse);
    fe_mul(c, &t, &inverse, &b->sum.z);
    fe_mul(c, &b->q.x, &b->q.x, &t);
    fe_mul(c, &t, &inverse, &b->q.z);
    fe_mul(c, &b->sum.x, &b->sum.x, &t);
    fe_mul(c, &b->difference.x, &b->difference.x, &t);
    b->q.z = b->sum.z = b->difference.z = b->p.z;
}

/* A chain fails only where a difference is infinity or (0, 0), so only if P has small order.
 * Returns whether it has, and then r = [k] P + [l] Q. By CHS Eq. (4), psi takes x = +-1 (order 4)
 * to a root of g, those roots to (0, 0), and (0, 0) to infinity. Adding (0, 0) inverts x. */
static mask chs_small_order(const cp_curve *c, x_point *r, const x_basis *b, const operands *in) {
    const mask k_odd = mask_of(scalar_bits(&in->k, 0, 1));
    const mask l_odd = mask_of(scalar_bits(&in->l, 0, 1));
    fe square;
    fe_sqr(c, &square, &b->p.x);
    const mask root = fe_is_zero(c, &b->q.x);
    const mask order_four = fe_equal(c, &square, &b->p.z);

    *r = (x_point){.x = b->p.z};
    x_move_if(r, &b->q, order_four & l_odd);
    x_move_if(r, &b->p, k_odd);
    fe_negate_if(c, &r->x, order_four & l_odd & k_odd);
    const mask k_bit_1 = mask_of(scalar_bits(&in->k, 1, 1));
    const mask adds_origin = (root & l_odd) | (order_four & k_bit_1);
    fe_swap_if(&r->x, &r->z, adds_origin);
    return root | order_four | fe_is_zero(c, &b->p.x);
}

#endif
