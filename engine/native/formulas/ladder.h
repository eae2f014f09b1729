/* x([k] P) from x(P), for P on the curve or on its twist. */
#ifndef CP_LADDER_H
#define CP_LADDER_H

#include "formulas/routine.h"

#if (CP_LIMBS == 4 || CP_LIMBS == 7) && !defined(CP_LANES)
#include "formulas/packed_ladder.h"
#else
#define ran_packed_ladder(c, r, k, x) false
#endif

typedef struct {
    fe x, z;
} x_point;

static inline void x_swap_if(x_point *p, x_point *q, mask chosen) {
    fe_swap_if(&p->x, &q->x, chosen);
    fe_swap_if(&p->z, &q->z, chosen);
}

/* (p, q) = (2p, p + q), or if `swapped` (2q, p + q), where q - p has the affine coordinate `x`.
 * p, q and x do not overlap. */
typedef void ladder_step(const cp_curve *c, x_point *p, x_point *q, const fe *x, mask swapped);

/* Montgomery's step: 5M + 4S and one product with (A + 2) / 4. It needs x != 0.
 * The sum is the same either way round, so only the operand of the doubling is chosen. */
static inline void montgomery_step(const cp_curve *c, x_point *p, x_point *q, const fe *x,
                                   mask swapped) {
    if (RAN_MASKED(c, montgomery_step, p, q, x, swapped, (mask){0})) {
        return;
    }
    COUNT(DBLADD);
    fe sum, difference, q_sum, q_difference, s, t, e;
    fe_sub(c, &difference, &p->x, &p->z);
    fe_add(c, &q_sum, &q->x, &q->z);
    fe_add(c, &sum, &p->x, &p->z);
    fe_sub(c, &q_difference, &q->x, &q->z);
    fe_mul(c, &t, &q_sum, &difference);
    fe_move_if(&difference, &q_difference, swapped);
    fe_mul(c, &s, &q_difference, &sum);
    fe_move_if(&sum, &q_sum, swapped);
    fe_sqr(c, &difference, &difference);
    fe_sqr(c, &sum, &sum);
    fe_sub(c, &q->z, &s, &t);
    fe_add(c, &q->x, &s, &t);
    fe_sub(c, &e, &sum, &difference);
    fe_sqr(c, &q->z, &q->z);
    fe_scale(c, &s, &e, &c->a24);
    fe_sqr(c, &q->x, &q->x);
    fe_add(c, &s, &s, &difference);
    fe_mul(c, &p->x, &sum, &difference);
    fe_mul(c, &q->z, &q->z, x);
    fe_mul(c, &p->z, &e, &s);
}

/* Brier and Joye's step, in the form that gives x(p + q) + x(q - p), which allows x = 0:
 *   x(p + q) = (2 (x1 + x2)(x1 x2 + a) + 4 b) / (x1 - x2)^2 - x
 *   x(2 p)   = ((x1^2 - a)^2 - 8 b x1) / (4 (x1^3 + a x1 + b))  */
static inline void brier_joye_step(const cp_curve *c, x_point *p, x_point *q, const fe *x,
                                   mask swapped) {
    fe xx, zz, s, t, u;
    x_swap_if(p, q, swapped);
    fe_mul(c, &xx, &p->x, &q->x);
    fe_mul(c, &zz, &p->z, &q->z);
    fe_mul(c, &s, &p->x, &q->z);
    fe_mul(c, &t, &q->x, &p->z);
    fe_sub(c, &q->z, &s, &t);
    fe_sqr(c, &q->z, &q->z);
    fe_add(c, &s, &s, &t);
    fe_scale(c, &t, &zz, &c->a);
    fe_add(c, &t, &t, &xx);
    fe_mul(c, &s, &s, &t);
    fe_sqr(c, &t, &zz);
    fe_scale(c, &t, &t, &c->b);
    fe_add(c, &t, &t, &t);
    fe_add(c, &s, &s, &t);
    fe_add(c, &s, &s, &s);
    fe_mul(c, &t, x, &q->z);
    fe_sub(c, &q->x, &s, &t);

    fe_sqr(c, &xx, &p->x);
    fe_sqr(c, &zz, &p->z);
    fe_mul(c, &u, &p->x, &p->z);
    fe_scale(c, &t, &zz, &c->a);
    fe_sub(c, &s, &xx, &t);
    fe_sqr(c, &p->x, &s);
    fe_add(c, &s, &xx, &t);
    fe_mul(c, &s, &s, &u);
    fe_scale(c, &t, &zz, &c->b);
    fe_mul(c, &u, &u, &t);
    for (int i = 0; i < 3; i++) {
        fe_add(c, &u, &u, &u);
    }
    fe_sub(c, &p->x, &p->x, &u);
    fe_mul(c, &t, &t, &zz);
    fe_add(c, &s, &s, &t);
    fe_add(c, &s, &s, &s);
    fe_add(c, &p->z, &s, &s);
}

static inline void ladder(const cp_curve *c, point *r, const scalar *k, const fe *x,
                          ladder_step *step) {
    x_point p = {0}, q = {.x = *x};
    fe_one(c, &p.x);
    fe_one(c, &q.z);
    word previous = {0};
    for (size_t i = k->bits; i-- > 0;) {
        word bit = scalar_bits(k, i, 1);
        step(c, &p, &q, x, mask_of(bit ^ previous));
        previous = bit;
    }
    x_swap_if(&p, &q, mask_of(previous));
    *r = (point){.x = p.x, .z = p.z};
}

static mask ladder_montgomery(const cp_curve *c, point *r, const operands *in) {
    if (!ran_packed_ladder(c, r, &in->k, &in->p.x)) {
        ladder(c, r, &in->k, &in->p.x, montgomery_step);
    }
    /* For x = 0 the ladder always ends at z = 0, but odd multiples are (0, 0) itself. */
    point order_two = {0};
    fe_one(c, &order_two.z);
    const mask k_is_odd = mask_of(scalar_bits(&in->k, 0, 1));
    point_move_if(r, &order_two, fe_is_zero(c, &in->p.x) & k_is_odd);
    return mask_equal(in->p.tag, CP_TAG_AFFINE);
}

static mask ladder_brier_joye(const cp_curve *c, point *r, const operands *in) {
    ladder(c, r, &in->k, &in->p.x, brier_joye_step);
    return mask_equal(in->p.tag, CP_TAG_AFFINE);
}

#endif
