/* The twisted Edwards group law in Hisil, Wong, Carter and Dawson's extended coordinates.
 * These also hold the points at infinity of an incomplete curve. Results may alias operands. */
#ifndef CP_EDWARDS_H
#define CP_EDWARDS_H

#include "formulas/routine.h"

/* The point with x = e/g and y = h/f. */
typedef struct {
    fe e, f, g, h;
} fractions;

static inline void edwards_from_fractions(const cp_curve *c, point *r, const fractions *s,
                                          bool with_t) {
    fe_mul(c, &r->x, &s->e, &s->f);
    fe_mul(c, &r->y, &s->g, &s->h);
    fe_mul(c, &r->z, &s->f, &s->g);
    if (with_t) {
        fe_mul(c, &r->t, &s->e, &s->h);
    }
}

/* The unified law. On an incomplete curve it can give 0/0, and exactly there the dual law is
 * right (Bernstein and Lange, "A complete set of addition laws for incomplete Edwards curves"). */
static void edwards_add(const cp_curve *c, point *r, const point *p, const point *q) {
    if (c->one_law_suffices && r == p && r != q && RAN_FUSED(c, edwards_add, r, q, NULL)) {
        return;
    }
    fe xx, yy, tt, zz, axx, u, v;
    fractions s;
    fe_mul(c, &xx, &p->x, &q->x);
    fe_mul(c, &yy, &p->y, &q->y);
    fe_mul(c, &tt, &p->t, &q->t);
    fe_mul(c, &zz, &p->z, &q->z);
    fe_add(c, &u, &p->x, &p->y);
    fe_add(c, &v, &q->x, &q->y);
    fe_mul(c, &s.e, &u, &v);
    fe_scale(c, &tt, &tt, &c->b);
    fe_scale(c, &axx, &xx, &c->a);
    fe_sub(c, &s.e, &s.e, &xx);
    fe_sub(c, &s.e, &s.e, &yy);
    fe_sub(c, &s.f, &zz, &tt);
    fe_add(c, &s.g, &zz, &tt);
    fe_sub(c, &s.h, &yy, &axx);
    if (!c->one_law_suffices) {
        mask failed = (fe_is_zero(c, &s.e) & fe_is_zero(c, &s.g)) |
                      (fe_is_zero(c, &s.f) & fe_is_zero(c, &s.h));
        fractions dual;
        fe_mul(c, &u, &p->t, &q->z);
        fe_mul(c, &v, &p->z, &q->t);
        fe_add(c, &dual.e, &u, &v);
        fe_add(c, &dual.g, &yy, &axx);
        fe_sub(c, &dual.h, &u, &v);
        fe_mul(c, &u, &p->x, &q->y);
        fe_add(c, &u, &u, &u);
        fe_sub(c, &dual.f, &u, &s.e); /* x1 y2 - y1 x2 */
        fe_move_if(&s.e, &dual.e, failed);
        fe_move_if(&s.f, &dual.f, failed);
        fe_move_if(&s.g, &dual.g, failed);
        fe_move_if(&s.h, &dual.h, failed);
    }
    edwards_from_fractions(c, r, &s, true);
}

/* p = 2 p, for every point of every curve. Doubling does not read t. */
static inline void edwards_double_once(const cp_curve *c, point *p, bool with_t) {
    fe xx, yy, zz;
    fractions s;
    fe_add(c, &s.e, &p->x, &p->x);
    fe_sqr(c, &xx, &p->x);
    fe_sqr(c, &yy, &p->y);
    fe_scale(c, &xx, &xx, &c->a);
    fe_sqr(c, &zz, &p->z);
    fe_add(c, &zz, &zz, &zz);
    fe_mul(c, &s.e, &s.e, &p->y);
    fe_sub(c, &s.h, &xx, &yy);
    fe_add(c, &s.g, &xx, &yy);
    fe_sub(c, &s.f, &s.g, &zz);
    edwards_from_fractions(c, p, &s, with_t);
}

static void edwards_double_projective(const cp_curve *c, point *p) {
    if (!RAN_FUSED(c, edwards_double_projective, p, NULL, NULL)) {
        edwards_double_once(c, p, false);
    }
}

static void edwards_double_extended(const cp_curve *c, point *p) {
    if (!RAN_FUSED(c, edwards_double_extended, p, NULL, NULL)) {
        edwards_double_once(c, p, true);
    }
}

/* p = [2^times] p. */
static void edwards_double(const cp_curve *c, point *p, unsigned times) {
    for (; times > 1; times--) {
        edwards_double_projective(c, p);
    }
    if (times) {
        edwards_double_extended(c, p);
    }
}

#endif
