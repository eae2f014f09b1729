/* The Montgomery ladder for one case, on the step that codegen/packed.py spreads over the lanes. */
#ifndef CP_PACKED_LADDER_H
#define CP_PACKED_LADDER_H

#include "formulas/routine.h"

/* The forms that codegen/packed.py lists: X25519's, or else X448's. */
enum { PACKED_LIMBS = CP_LIMBS == 4 ? 5 : 10, PACKED_RADIX = CP_LIMBS == 4 ? 51 : 45 };
enum { P_X, P_Z, Q_X, Q_Z, PACKED_LANES };

typedef struct {
    _Alignas(32) limb limbs[PACKED_LIMBS][PACKED_LANES];
} packed_state;

/* r = the element in one lane of the state, or where `second` is set, in another. */
static void unpack(const cp_curve *c, fe *r, const packed_state *state, size_t lane, size_t other,
                   mask second) {
    fe radix = {{UINT64_C(1) << PACKED_RADIX}};
    cp_field_from_number(radix.limbs, radix.limbs, &c->f);
    fe_zero(r);
    for (size_t i = PACKED_LIMBS; i-- > 0;) {
        fe digit = {{(state->limbs[i][lane] & ~second) | (state->limbs[i][other] & second)}};
        cp_field_from_number(digit.limbs, digit.limbs, &c->f);
        fe_mul(c, r, r, &radix);
        fe_add(c, r, r, &digit);
    }
}

/* As `ladder` with montgomery_step, if the curve has a packed step. Says whether it has. */
static bool ran_packed_ladder(const cp_curve *c, point *r, const scalar *k, const fe *x) {
    if (!c->packed_step) {
        return false;
    }
    fe residue;
    limb difference[PACKED_LIMBS];
    fe_residue(c, &residue, x);
    repack(difference, PACKED_LIMBS, PACKED_RADIX, residue.limbs, c->f.limbs, 64);
    packed_state state = {.limbs[0] = {[P_X] = 1, [Q_Z] = 1}};
    for (size_t i = 0; i < PACKED_LIMBS; i++) {
        state.limbs[i][Q_X] = difference[i];
    }
    word previous = 0;
    for (size_t i = k->bits; i-- > 0;) {
        const word bit = scalar_bits(k, i, 1);
        c->packed_step(&state, NULL, difference, mask_of(bit ^ previous), 0);
        previous = bit;
    }
    *r = (point){0};
    unpack(c, &r->x, &state, P_X, Q_X, mask_of(previous));
    unpack(c, &r->z, &state, P_Z, Q_Z, mask_of(previous));
    return true;
}

#endif
