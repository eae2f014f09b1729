/* BCLN's formulas under one set of names for both models, and each of them as a routine. */
#ifndef CP_DEDICATED_H
#define CP_DEDICATED_H

#include "formulas/chudnovsky.h"
#include "formulas/equation.h"
#include "formulas/extended.h"
#include "tables.h"

static inline bool is_edwards(const cp_curve *c) {
    return c->model == CP_EDWARDS;
}

static mask wide_from_record(const cp_curve *c, wide *r, const record *given) {
    point p;
    const mask accepted = point_from_record(c, &p, given);
    *r = (wide){p.x, p.y, p.z, p.x, p.y};
    return accepted;
}

static void wide_neutral(const cp_curve *c, wide *r) {
    *r = (wide){0};
    fe_one(c, &r->y);
    if (is_edwards(c)) {
        r->z = r->y;
    }
}

/* Sets r's x, y and z. */
static void wide_to_point(const cp_curve *c, point *r, const wide *p) {
    *r = (point){.x = p->x, .y = p->y, .z = p->z};
    if (!is_edwards(c)) {
        fe_mul(c, &r->x, &p->x, &p->z);
        fe_sqr(c, &r->z, &p->z);
        fe_mul(c, &r->z, &r->z, &p->z);
    }
}

static void wide_double(const cp_curve *c, wide *p, size_t times) {
    while (times--) {
        COUNT(DBL);
        if (is_edwards(c)) {
            extended_double(c, p);
        } else {
            longa_double(c, p);
        }
    }
}

typedef void wide_addition(const cp_curve *c, wide *p, const wide *entry, bool affine);

static void wide_add_dedicated(const cp_curve *c, wide *p, const wide *entry, bool affine) {
    COUNT(ADD);
    if (is_edwards(c)) {
        extended_add(c, p, entry, affine);
    } else {
        chudnovsky_add(c, p, entry, affine);
    }
}

/* BCLN's complete addition, which it writes as a circled plus. It is right throughout the subgroup.
 */
static void wide_add_safely(const cp_curve *c, wide *p, const wide *entry, bool affine) {
    COUNT(ADD);
    if (is_edwards(c)) {
        unified_add(c, p, entry, affine);
    } else {
        masked_add(c, p, entry, affine);
    }
}

/* p = 2 p + entry, by the merged formula where there is one. */
static void wide_double_add(const cp_curve *c, wide *p, const wide *entry, bool affine) {
    if (is_edwards(c)) {
        wide_double(c, p, 1);
        wide_add_dedicated(c, p, entry, affine);
    } else {
        COUNT(DBLADD);
        chudnovsky_double_add(c, p, entry, affine);
    }
}

static void wide_table(const cp_curve *c, wide *table, size_t count, const wide *p) {
    if (is_edwards(c)) {
        extended_table(c, table, count, p);
    } else {
        chudnovsky_table(c, table, count, p);
    }
}

static void entry_from_stored(const cp_curve *c, wide *r, const stored_point *stored) {
    fe_set(c, &r->x, &stored->x);
    fe_set(c, &r->y, &stored->y);
    fe_set(c, &r->u, &stored->t);
    fe_one(c, &r->z);
    r->v = r->z;
}

static void entry_negate_if(const cp_curve *c, wide *entry, mask chosen) {
    if (!is_edwards(c)) {
        fe_negate_if(c, &entry->y, chosen);
        return;
    }
    if (is_twisted(c)) {
        fe_swap_if(&entry->x, &entry->y, chosen);
    } else {
        fe_negate_if(c, &entry->x, chosen);
    }
    fe_negate_if(c, &entry->u, chosen);
}

/* Turns an entry into a running point. */
static void wide_from_entry(const cp_curve *c, wide *r, const wide *entry, bool affine) {
    *r = *entry;
    if (is_edwards(c)) {
        fe_one(c, &r->v);
        times_entry_z(c, &r->z, &r->v, entry, affine);
        if (is_twisted(c)) {
            fe_sub(c, &r->x, &entry->x, &entry->y);
            fe_add(c, &r->y, &entry->x, &entry->y);
        }
    }
}

/* r = p + q by `add`. Returns whether the operands are on the curve. A sum that fails has z = 0. */
static mask add_wide(const cp_curve *c, point *r, const operands *in, wide_addition *add,
                     bool affine) {
    wide p, q;
    mask accepted = wide_from_record(c, &p, &in->p);
    accepted &= wide_from_record(c, &q, &in->q);
    wide sum = p;
    if (is_edwards(c)) {
        extended_entry(c, &q);
    } else {
        chudnovsky_entry(c, &q);
    }
    add(c, &sum, &q, affine);
    wide_move_if(&sum, &p, mask_equal(in->q.tag, CP_TAG_INFINITY));
    wide_to_point(c, r, &sum);
    return accepted;
}

/* Clears `accepted` where a dedicated formula met an exception. */
static mask unless_failed(const cp_curve *c, const point *r, mask accepted) {
    return accepted & ~fe_is_zero(c, &r->z);
}

static mask add_dedicated(const cp_curve *c, point *r, const operands *in) {
    return unless_failed(c, r, add_wide(c, r, in, wide_add_dedicated, false));
}

static mask add_dedicated_mixed(const cp_curve *c, point *r, const operands *in) {
    return unless_failed(c, r, add_wide(c, r, in, wide_add_dedicated, true));
}

static mask add_unified(const cp_curve *c, point *r, const operands *in) {
    return unless_failed(c, r, add_wide(c, r, in, unified_add, false));
}

static mask add_unified_mixed(const cp_curve *c, point *r, const operands *in) {
    return unless_failed(c, r, add_wide(c, r, in, unified_add, true));
}

static mask add_masked(const cp_curve *c, point *r, const operands *in) {
    return add_wide(c, r, in, masked_add, false);
}

static mask add_masked_mixed(const cp_curve *c, point *r, const operands *in) {
    return add_wide(c, r, in, masked_add, true);
}

static mask double_dedicated(const cp_curve *c, point *r, const operands *in) {
    wide p;
    const mask accepted = wide_from_record(c, &p, &in->p);
    wide_double(c, &p, 1);
    wide_to_point(c, r, &p);
    return accepted;
}

#endif
