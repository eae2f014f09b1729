/* BCLN Algorithm 1 on the complete group law, so that it takes any scalar and any point. */
#ifndef CP_FIXED_WINDOW_H
#define CP_FIXED_WINDOW_H

#include "formulas/group.h"
#include "formulas/odd_digits.h"

/* table = p, 3 p, 5 p, ..., in WINDOW_POINTS entries. */
static void window_table(const cp_curve *c, point *table, const point *p) {
    table[0] = *p;
    point twice = *p;
    group_double(c, &twice, 1);
    for (size_t i = 1; i < WINDOW_POINTS; i++) {
        table[i] = table[i - 1];
        group_add(c, &table[i], &table[i], &twice);
    }
}

static void window_lookup(const cp_curve *c, point *r, const point *table, odd_digit digit) {
    SELECT_ENTRY(c, r, c->model == CP_EDWARDS ? 4 : 3, table, digit);
    group_negate_if(c, r, digit.negative);
}

/* p = [k] p. The paper makes k odd as r - k, which is right only in the subgroup; this computes
 * [k | 1] p and takes p off again if k was even. */
static void fixed_window(const cp_curve *c, point *p, const scalar *k) {
    point table[WINDOW_POINTS], addend = {0};
    window_table(c, table, p);
    size_t position = top_digit_position(k->bits);
    window_lookup(c, p, table, window_digit(k, position, true));
    while (position > 0) {
        position -= WINDOW_STEP;
        window_lookup(c, &addend, table, window_digit(k, position, false));
        group_double(c, p, WINDOW_STEP);
        group_add(c, p, p, &addend);
    }
    group_negate_if(c, &table[0], ~(mask){0});
    group_add(c, &addend, p, &table[0]);
    point_move_if(p, &addend, ~mask_of(scalar_bits(k, 0, 1)));
}

static mask mul_fixed_window(const cp_curve *c, point *r, const operands *in) {
    mask accepted = point_from_record(c, r, &in->p);
    fixed_window(c, r, &in->k);
    return accepted;
}

static mask mul_base_fixed_window(const cp_curve *c, point *r, const operands *in) {
    point_generator(c, r);
    fixed_window(c, r, &in->k);
    return ~(mask){0};
}

/* r = [k] G + [l] p. */
static mask add_to_base_multiple(const cp_curve *c, point *r, const operands *in, formula *base) {
    point q;
    mask accepted = point_from_record(c, &q, &in->p);
    fixed_window(c, &q, &in->l);
    base(c, r, in);
    group_add(c, r, r, &q);
    return accepted;
}

static mask mul_double_fixed_window(const cp_curve *c, point *r, const operands *in) {
    return add_to_base_multiple(c, r, in, mul_base_fixed_window);
}

#endif
