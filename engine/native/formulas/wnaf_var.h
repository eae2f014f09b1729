/* Interleaved width-w non-adjacent forms: BCLN Algorithm 9, and LG sections 5 and 6.
 * They run on dedicated formulas, and start again on the complete law if one of those fails. */
#ifndef CP_WNAF_VAR_H
#define CP_WNAF_VAR_H

#include "formulas/dedicated.h"
#include "formulas/gls.h"

enum { LG_NAF_WIDTH = 5, BCLN_NAF_WIDTH = 6, NAF_DIGITS = 8 * INTEGER_BYTES + GENERATOR_NAF_WIDTH };

/* A scalar, and the odd multiples of its point. */
typedef struct {
    int16_t digits[NAF_DIGITS];
    const wide *table; /* NULL for the generator's stored table */
} naf_term;

/* Writes k >> skip in non-adjacent form: odd signed digits, with width - 1 zeros after each. */
static void recode_naf_var(naf_term *term, const scalar *k, size_t skip, unsigned width) {
    CHECK(k->bits + width <= NAF_DIGITS);
    memset(term->digits, 0, sizeof term->digits);
    word carry = 0;
    for (size_t i = 0; i + skip < k->bits || carry;) {
        if (scalar_bits(k, i + skip, 1) == carry) {
            i++;
            continue;
        }
        const word window = scalar_bits(k, i + skip, width) + carry;
        carry = window >> (width - 1);
        term->digits[i] = (int16_t)((int)window - (int)(carry << width));
        i += width;
    }
}

static void naf_entry_var(const cp_curve *c, wide *r, const naf_term *term, int digit) {
    const int index = (digit < 0 ? -digit : digit) / 2;
    if (term->table) {
        *r = term->table[index];
    } else {
        entry_from_stored(c, r, &c->tables->odd[index]);
    }
    if (digit < 0) {
        entry_negate_if(c, r, ~(mask){0});
    }
}

/* r = the sum of the terms. Returns false if z is 0: a formula failed, or the sum is infinity. */
static bool interleave_var(const cp_curve *c, point *r, const naf_term *terms, size_t count,
                           size_t bits) {
    wide sum, entry;
    wide_neutral(c, &sum);
    bool started = false;
    for (size_t i = bits + 1; i-- > 0;) {
        size_t doublings = started ? 1 : 0; /* still to be done for this digit */
        for (const naf_term *term = terms; term < terms + count; term++) {
            if (term->digits[i] == 0) {
                continue;
            }
            naf_entry_var(c, &entry, term, term->digits[i]);
            if (!started) {
                wide_from_entry(c, &sum, &entry, !term->table);
            } else if (doublings && term->table) {
                wide_double_add(c, &sum, &entry, false);
            } else {
                wide_double(c, &sum, doublings);
                wide_add_dedicated(c, &sum, &entry, !term->table);
            }
            started = true;
            doublings = 0;
        }
        wide_double(c, &sum, doublings);
    }
    wide_to_point(c, r, &sum);
    return !fe_is_zero(c, &r->z);
}

/* The scalars of this routine and the next come from cp_recode_reduced. */
static mask mul_wnaf_var(const cp_curve *c, point *r, const operands *in) {
    wide p, table[1 << (LG_NAF_WIDTH - 2)];
    naf_term term = {.table = table};
    if (!wide_from_record(c, &p, &in->p)) {
        return 0;
    }
    wide_table(c, table, sizeof table / sizeof *table, &p);
    recode_naf_var(&term, &in->k, 0, LG_NAF_WIDTH);
    return interleave_var(c, r, &term, 1, in->k.bits) ? ~(mask){0} : mul_fixed_window(c, r, in);
}

static mask mul_double_wnaf_var(const cp_curve *c, point *r, const operands *in) {
    wide p, table[1 << (BCLN_NAF_WIDTH - 2)];
    naf_term terms[2] = {{.table = table}, {.table = NULL}};
    if (!wide_from_record(c, &p, &in->p)) {
        return 0;
    }
    wide_table(c, table, sizeof table / sizeof *table, &p);
    recode_naf_var(&terms[0], &in->l, 0, BCLN_NAF_WIDTH);
    recode_naf_var(&terms[1], &in->k, 0, GENERATOR_NAF_WIDTH);
    const bool done = interleave_var(c, r, terms, 2, in->k.bits);
    return done ? ~(mask){0} : mul_double_fixed_window(c, r, in);
}

/* No GLS curve has a = -1, so an Edwards entry holds plain coordinates. */
static void entry_psi(const cp_curve *c, wide *entry) {
    psi_of(c, &entry->x, &entry->y, &entry->z);
    if (c->f.base) {
        fe_conjugate(c, &entry->u, &entry->u);
        fe_conjugate(c, &entry->v, &entry->v);
    }
    if (is_edwards(c)) {
        fe_scale(c, &entry->u, &entry->u, &c->psi.x_factor);
    }
}

/* The scalars come from cp_recode_signed_halves. */
static mask mul_gls_wnaf_var(const cp_curve *c, point *r, const operands *in) {
    enum { POINTS = 1 << (LG_NAF_WIDTH - 2) };
    const scalar *halves[2] = {&in->k, &in->l};
    wide p, tables[2][POINTS];
    naf_term terms[2] = {{.table = tables[0]}, {.table = tables[1]}};
    if (!wide_from_record(c, &p, &in->p)) {
        return 0;
    }
    wide_table(c, tables[0], POINTS, &p);
    for (size_t i = 0; i < POINTS; i++) {
        tables[1][i] = tables[0][i];
        entry_psi(c, &tables[1][i]);
    }
    for (size_t half = 0; half < 2; half++) {
        recode_naf_var(&terms[half], halves[half], 1, LG_NAF_WIDTH);
        const bool is_negative = scalar_bits(halves[half], 0, 1);
        for (size_t i = 0; is_negative && i < in->k.bits; i++) {
            terms[half].digits[i] = (int16_t)-terms[half].digits[i];
        }
    }
    return interleave_var(c, r, terms, 2, in->k.bits) ? ~(mask){0} : mul_gls(c, r, in);
}

#endif
