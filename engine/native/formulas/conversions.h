/* BCLN Table 7: between the Edwards and Montgomery forms, and square roots for p = 3 mod 4.
 * Its inversions are left to the batch, which shares one among all its cases. */
#ifndef CP_CONVERSIONS_H
#define CP_CONVERSIONS_H

#include "formulas/equation.h"

/* r = a^((p - 3) / 4), which is 1 / sqrt(a) for a square. */
static void fe_inverse_root(const cp_curve *c, fe *r, const fe *a) {
    fe_power(c, r, a, c->f.p, 2);
}

/* Decompresses without an inversion. The missing coordinate is a square root of top / bottom,
 * which is top bottom (top bottom^3)^((p - 3) / 4). */
static mask decode_one_exponentiation(const cp_curve *c, point *r, const operands *in) {
    const bool edwards = c->model == CP_EDWARDS;
    fe top, bottom, product, root;
    equation_at(c, &top, &bottom, edwards ? &in->p.y : &in->p.x);
    fe_mul(c, &product, &top, &bottom);
    fe_sqr(c, &bottom, &bottom);
    fe_mul(c, &bottom, &bottom, &product);
    fe_inverse_root(c, &root, &bottom);
    fe_mul(c, &root, &root, &product);
    return point_from_root(c, r, &in->p, &root);
}

/* u = (z + y) / (z - y). A compressed record is a y alone, and is not checked. */
static mask to_montgomery(const cp_curve *c, point *r, const operands *in) {
    point p;
    const mask accepted = point_from_record(c, &p, &in->p) | is_compressed(&in->p);
    fe_add(c, &r->x, &p.z, &p.y);
    fe_sub(c, &r->z, &p.z, &p.y);
    return accepted;
}

/* (u) to (y) = (u - 1) / (u + 1). The result's x is zero. */
static mask to_edwards_y(const cp_curve *c, point *r, const operands *in) {
    fe one;
    fe_one(c, &one);
    fe_sub(c, &r->y, &in->p.x, &one);
    fe_add(c, &r->z, &in->p.x, &one);
    return mask_equal(in->p.tag, CP_TAG_AFFINE);
}

/* (u) to (x, y) on -x^2 + y^2 = 1 + d x^2 y^2 with d = (2 - A) / (2 + A). x = u sqrt(B) / v for
 * B = -(A + 2), where both roots are the ones that are squares. */
static mask to_edwards(const cp_curve *c, point *r, const operands *in) {
    const fe *u = &in->p.x;
    fe g, one, inverse_v, zero;
    equation_at(c, &g, &one, u);
    fe_inverse_root(c, &inverse_v, &g);
    const mask accepted = to_edwards_y(c, r, in);
    const mask order_two = fe_is_zero(c, &g);
    fe_scale(c, &r->x, u, &c->edwards_scale);
    fe_mul(c, &r->x, &r->x, &inverse_v);
    fe_mul(c, &r->x, &r->x, &r->z);
    fe_zero(&zero);
    fe_move_if(&r->z, &zero, order_two & ~fe_is_zero(c, u));
    fe_sqr(c, &inverse_v, &inverse_v);
    fe_mul(c, &g, &g, &inverse_v);
    return accepted & (order_two | fe_equal(c, &g, &one));
}

#endif
