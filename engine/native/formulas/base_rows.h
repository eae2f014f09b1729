/* [k] G with no doubling: a stored row of affine points for each signed odd digit of k.
 * The scalars come from cp_recode_base. */
#ifndef CP_BASE_ROWS_H
#define CP_BASE_ROWS_H

#include "formulas/dedicated.h"
#include "formulas/fixed_window.h"

/* r = the signed entry for k's digit in this row. */
static void row_lookup(const cp_curve *c, wide *r, const scalar *k, size_t row) {
    const row_shape *shape = &c->rows;
    const stored_rows *stored = &c->tables->rows[LANES == 1 ? 0 : 1];
    const odd_digit digit = digit_of_width(k, row * shape->width, row == shape->top, shape->width);
    const size_t stride = shape->coordinates * stored->element_limbs;
    const limb *first = stored->limbs + row * shape->points * stride;
    /* One scan reads all the coordinates if they are stored as far apart as r holds them. */
    const size_t together = stored->element_limbs == CP_LIMBS ? shape->coordinates : 1;
    for (size_t i = 0; i < shape->coordinates; i += together) {
        const table_view view = {first + i * stored->element_limbs, stride * sizeof(limb),
                                 shape->points};
        fe_select_shared(c, (fe *)r + i, together, view, digit.index);
    }
    if (is_edwards(c)) {
        r->u = r->z; /* t is stored third, and an affine entry's z is never read */
    }
    entry_negate_if(c, r, digit.negative);
}

/* The dedicated addition fails if its operands are equal or opposite. Before row i the running
 * multiple is odd and smaller than 2^(w i), while every entry of that row is a multiple of 2^(w i).
 * Below the top row their magnitudes add up to less than n, so they differ modulo n too. */
static mask mul_base_rows(const cp_curve *c, point *r, const operands *in) {
    wide sum, entries[2] = {0};
    fe_one(c, &entries[0].z);
    entries[1].z = entries[0].z;
    row_lookup(c, &entries[0], &in->k, 0);
    wide_from_entry(c, &sum, &entries[0], true);
    row_lookup(c, &entries[1], &in->k, 1);
    for (size_t row = 1; row < c->rows.top; row++) {
        row_lookup(c, &entries[(row + 1) % 2], &in->k, row + 1); /* early, to overlap the sum */
        wide_add_dedicated(c, &sum, &entries[row % 2], true);
    }
    wide_add_safely(c, &sum, &entries[c->rows.top % 2], true);
    wide_to_point(c, r, &sum);
    if (is_edwards(c)) {
        fe_mul(c, &r->t, &sum.u, &sum.v);
    }
    group_negate_if(c, r, ~mask_of(scalar_bits(&in->k, 0, 1)));
    return ~(mask){0};
}

static mask mul_double_rows(const cp_curve *c, point *r, const operands *in) {
    return add_to_base_multiple(c, r, in, mul_base_rows);
}

#endif
