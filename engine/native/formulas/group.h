/* The group law of a Weierstrass or Edwards curve, right for all points, and its routines. */
#ifndef CP_GROUP_H
#define CP_GROUP_H

#include "formulas/edwards.h"
#include "formulas/equation.h"
#include "formulas/weierstrass.h"

static void group_add(const cp_curve *c, point *r, const point *p, const point *q) {
    if (c->model == CP_EDWARDS) {
        edwards_add(c, r, p, q);
    } else {
        weierstrass_add(c, r, p, q);
    }
}

static void group_double(const cp_curve *c, point *p, unsigned times) {
    if (c->model == CP_EDWARDS) {
        edwards_double(c, p, times);
    } else {
        weierstrass_double(c, p, times);
    }
}

static void group_negate_if(const cp_curve *c, point *p, mask chosen) {
    if (c->model == CP_EDWARDS) {
        fe_negate_if(c, &p->x, chosen);
        fe_negate_if(c, &p->t, chosen);
    } else {
        fe_negate_if(c, &p->y, chosen);
    }
}

static mask add_complete(const cp_curve *c, point *r, const operands *in) {
    point q;
    mask accepted = point_from_record(c, r, &in->p);
    accepted &= point_from_record(c, &q, &in->q);
    group_add(c, r, r, &q);
    return accepted;
}

static mask sub_complete(const cp_curve *c, point *r, const operands *in) {
    point q;
    mask accepted = point_from_record(c, r, &in->p);
    accepted &= point_from_record(c, &q, &in->q);
    group_negate_if(c, &q, ~(mask){0});
    group_add(c, r, r, &q);
    return accepted;
}

static mask double_complete(const cp_curve *c, point *r, const operands *in) {
    mask accepted = point_from_record(c, r, &in->p);
    group_double(c, r, 1);
    return accepted;
}

#endif
