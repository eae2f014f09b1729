#include "curve.h"

#include <string.h>

/* The least residue of a if that is below 2^31, and otherwise COEFFICIENT_LARGE. */
static int64_t small_residue(const limb *a, const field *f) {
    limb residue[CP_MAX_LIMBS] = {0};
    cp_field_residue(residue, a, f);
    limb excess = residue[0] >> 31;
    for (size_t i = 1; i < f->limbs; i++) {
        excess |= residue[i];
    }
    return excess ? COEFFICIENT_LARGE : (int64_t)residue[0];
}

void cp_coefficient_finish(coefficient *c, const field *f) {
    limb negated[CP_MAX_LIMBS];
    cp_field_negate(negated, c->value, f);
    const int64_t above_zero = small_residue(c->value, f);
    const int64_t below_zero = small_residue(negated, f);
    c->small = below_zero < above_zero ? -below_zero : above_zero;
    if (f->lanes) {
        cp_field_to_lanes(c->lanes, c->value, f);
    }
}

cp_backend cp_curve_backend(const cp_curve *curve) {
    return curve->prime_field.backend;
}

size_t cp_point_size(const cp_curve *curve) {
    return 1 + 2 * curve->f.size;
}

void cp_point_compress(const cp_curve *curve, uint8_t *record) {
    if (record[0] == CP_TAG_AFFINE) {
        uint8_t *x = record + 1;
        uint8_t *y = x + curve->f.size;
        uint8_t *dropped = curve->model == CP_EDWARDS ? x : y;
        const uint8_t parity = dropped[curve->prime_field.size - 1] & 1; /* in F_p^2, of c0 */
        record[0] = CP_TAG_EVEN | parity;
        memset(dropped, 0, curve->f.size);
    }
}
