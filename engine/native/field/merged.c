#include "field/merged.h"

/* r = a / 2. An odd a is first made even by adding p, which keeps either held form's bound. */
static void half(limb *r, const limb *a, const field *f) {
    if (f->base) {
        f->base->op.half(r, a, f->base);
        f->base->op.half(r + f->base->limbs, a + f->base->limbs, f->base);
        return;
    }
    const limb odd = opaque(0 - (a[0] & 1));
    double_limb sum = (double_limb)a[0] + (f->p[0] & odd);
    for (size_t i = 1; i <= f->limbs; i++) {
        const limb below = (limb)sum;
        sum >>= 64;
        if (i < f->limbs) {
            sum += (double_limb)a[i] + (f->p[i] & odd);
        }
        r[i - 1] = below >> 1 | (limb)sum << 63;
    }
}

static void triple_half(limb *r, const limb *a, const field *f) {
    limb t[CP_MAX_LIMBS];
    f->op.half(t, a, f);
    f->op.add(r, a, t, f);
}

static void sub_twice(limb *r, const limb *a, const limb *b, const field *f) {
    limb t[CP_MAX_LIMBS];
    f->op.sub(t, a, b, f);
    f->op.sub(r, t, b, f);
}

void cp_field_supply_merged(field *f) {
    if (!f->op.half) {
        f->op.half = half;
        f->op.triple_half = triple_half;
        f->op.sub_twice = sub_twice;
    }
}
