/* BCLN Algorithm 7: the modified LSB-set comb. The scalars come from cp_recode_comb. */
#ifndef CP_COMB_H
#define CP_COMB_H

#include "formulas/dedicated.h"
#include "formulas/group.h"

/* The signed entry for one column of digits, from the j-th table. */
static void comb_lookup(const cp_curve *c, wide *r, const scalar *k, size_t j, size_t column) {
    const size_t rows = c->comb.w - 1, position = j * c->comb.e + column;
    const stored_point *table = c->tables->comb + (j << rows);
    word index = {0};
    for (size_t row = 0; row < rows; row++) {
        index |= scalar_bits(k, position + (row + 1) * c->comb.d, 1) << row;
    }
    fe *const coordinates[] = {&r->x, &r->y, &r->u};
    const coefficient *const stored[] = {&table->x, &table->y, &table->t};
    for (size_t i = 0; i < (is_edwards(c) ? 3 : 2); i++) {
        const table_view view = {limbs_of(stored[i]), sizeof *table, (size_t)1 << rows};
        fe_select_shared(c, coordinates[i], 1, view, index);
    }
    entry_negate_if(c, r, mask_of(scalar_bits(k, position, 1)));
}

/* The additions are complete and k is reduced first, so unlike the paper this takes any k. */
static mask mul_base_comb(const cp_curve *c, point *r, const operands *in) {
    const size_t last = c->comb.e - 1, length = c->comb.w * c->comb.d;
    wide sum, entry;
    entry_from_stored(c, &entry, c->tables->comb); /* sets z and v, which no lookup changes */
    comb_lookup(c, &entry, &in->k, 0, last);
    wide_from_entry(c, &sum, &entry, true);
    for (size_t column = c->comb.e; column-- > 0;) {
        /* The sum starts as the last column's entry from table 0. */
        const bool is_start = column == last;
        if (!is_start) {
            wide_double(c, &sum, 1);
        }
        for (size_t j = is_start ? 1 : 0; j < c->comb.v; j++) {
            comb_lookup(c, &entry, &in->k, j, column);
            wide_add_safely(c, &sum, &entry, true);
        }
    }
    if (length == c->order_bits) {
        wide carried = sum;
        entry_from_stored(c, &entry, &c->tables->carry);
        wide_add_safely(c, &carried, &entry, true);
        wide_move_if(&sum, &carried, mask_of(scalar_bits(&in->k, length, 1)));
    }
    wide_to_point(c, r, &sum);
    group_negate_if(c, r, mask_of(scalar_bits(&in->l, FLAG_NEGATED, 1)));
    return ~(mask){0};
}

#endif
