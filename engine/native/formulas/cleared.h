/* Multiplication that first clears a cofactor which is a power of two: BCLN 4.2 and 4.3. */
#ifndef CP_CLEARED_H
#define CP_CLEARED_H

#include "formulas/gls.h"
#include "formulas/x_line.h"

/* r = [h] p. Sets `subgroup` to the curve as it is from there on: without exceptional pairs. */
static mask clear_cofactor(const cp_curve *c, cp_curve *subgroup, point *r, const record *p) {
    const mask accepted = point_from_record(c, r, p);
    group_double(c, r, (unsigned)c->cofactor_doublings);
    *subgroup = *c;
    subgroup->one_law_suffices = true;
    return accepted;
}

static mask mul_cleared_fixed_window(const cp_curve *c, point *r, const operands *in) {
    cp_curve subgroup;
    const mask accepted = clear_cofactor(c, &subgroup, r, &in->p);
    fixed_window(&subgroup, r, &in->k);
    return accepted;
}

static mask mul_cleared_gls(const cp_curve *c, point *r, const operands *in) {
    cp_curve subgroup;
    const mask accepted = clear_cofactor(c, &subgroup, r, &in->p);
    gls_window(&subgroup, r, in);
    return accepted;
}

/* x([h (alpha n + k)] P). The scalars come from cp_recode_fixed_length. */
static mask ladder_cleared_bcln(const cp_curve *c, point *r, const operands *in) {
    const mask accepted = ladder_montgomery(c, r, in);
    x_point p = {r->x, r->z};
    for (size_t i = 0; i < c->cofactor_doublings; i++) {
        x_double(c, &p);
    }
    *r = (point){.x = p.x, .z = p.z};
    return accepted & mask_of(scalar_bits(&in->l, FLAG_VALID, 1));
}

#endif
