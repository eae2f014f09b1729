/* The three curve equations: checking a point, and recovering one from a single coordinate. */
#ifndef CP_EQUATION_H
#define CP_EQUATION_H

#include "formulas/routine.h"

/* Solves the equation for the square of one coordinate v, given the other u: v^2 = top / bottom.
 * u is x and v is y, except on an Edwards curve, where u is y and v is x. */
static void equation_at(const cp_curve *c, fe *top, fe *bottom, const fe *u) {
    fe a, one, square;
    fe_set(c, &a, &c->a);
    fe_one(c, &one);
    fe_sqr(c, &square, u);
    switch (c->model) {
    case CP_WEIERSTRASS:
        fe_add(c, &square, &square, &a);
        fe_mul(c, &square, &square, u);
        fe_set(c, top, &c->b);
        fe_add(c, top, top, &square);
        *bottom = one;
        break;
    case CP_EDWARDS:
        fe_sub(c, top, &square, &one);
        fe_scale(c, bottom, &square, &c->b);
        fe_sub(c, bottom, bottom, &a);
        break;
    default:
        fe_add(c, top, u, &a);
        fe_mul(c, top, top, &square);
        fe_add(c, top, top, u);
        fe_set(c, bottom, &c->b);
    }
}

/* Returns whether the record is a point of the curve. */
static mask point_from_record(const cp_curve *c, point *r, const record *p) {
    const bool edwards = c->model == CP_EDWARDS;
    fe top, bottom, square;
    equation_at(c, &top, &bottom, edwards ? &p->y : &p->x);
    fe_sqr(c, &square, edwards ? &p->x : &p->y);
    fe_mul(c, &square, &square, &bottom);
    mask accepted = fe_equal(c, &square, &top) & mask_equal(p->tag, CP_TAG_AFFINE);

    r->x = p->x;
    r->y = p->y;
    fe_one(c, &r->z);
    fe_mul(c, &r->t, &p->x, &p->y);
    if (!edwards) {
        point infinity = {.y = r->z};
        mask at_infinity = mask_equal(p->tag, CP_TAG_INFINITY);
        point_move_if(r, &infinity, at_infinity);
        accepted |= at_infinity;
    }
    return accepted;
}

static void point_generator(const cp_curve *c, point *r) {
    fe_set(c, &r->x, &c->generator_x);
    fe_set(c, &r->y, &c->generator_y);
    fe_one(c, &r->z);
    fe_mul(c, &r->t, &r->x, &r->y);
}

static mask is_compressed(const record *p) {
    return mask_equal(p->tag | 1, CP_TAG_ODD); /* CP_TAG_EVEN differs from it in bit 0 alone */
}

/* `root` is the missing coordinate of a compressed record, up to sign, if there is one.
 * A root of zero serves for either parity. In F_p^2, the parity is that of c0. */
static mask point_from_root(const cp_curve *c, point *r, const record *given, fe *root) {
    record p = *given;
    const mask compressed = is_compressed(given);
    const mask wrong_parity = fe_is_odd(c, root) ^ mask_of(p.tag);
    fe_negate_if(c, root, wrong_parity);
    fe_move_if(c->model == CP_EDWARDS ? &p.x : &p.y, root, compressed);
    p.tag = (compressed & CP_TAG_AFFINE) | (~compressed & p.tag);
    return point_from_record(c, r, &p);
}

static mask decode_var(const cp_curve *c, point *r, const operands *in) {
    if (!mask_any_var(is_compressed(&in->p))) {
        return point_from_record(c, r, &in->p);
    }
    const bool edwards = c->model == CP_EDWARDS;
    fe top, bottom, root = {0};
    equation_at(c, &top, &bottom, edwards ? &in->p.y : &in->p.x);
    if (edwards || (c->model == CP_MONTGOMERY && c->b.small != 1)) {
        fe_invert(c, &bottom, &bottom);
    }
    fe_mul(c, &top, &top, &bottom);
    fe_sqrt_var(c, &root, &top);
    return point_from_root(c, r, &in->p, &root);
}

#endif
