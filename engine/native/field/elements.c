#include "field/elements.h"
#include "field/portable.h"

static const limb ZERO[CP_MAX_LIMBS] = {0};
static const limb ONE[CP_MAX_LIMBS] = {1};

/* The field of an element's parts: F_p for F_p^2, and otherwise f itself. */
static const field *prime_field_of(const field *f) {
    return f->base ? f->base : f;
}

static bool is_below_p_var(const limb *a, const field *f) {
    for (size_t i = f->limbs; i-- > 0;) {
        if (a[i] != f->p[i]) {
            return a[i] < f->p[i];
        }
    }
    return false;
}

bool cp_field_in_bounds_var(const limb *a, const field *f) {
    if (f->base) {
        return cp_field_in_bounds_var(a, f->base) &&
               cp_field_in_bounds_var(a + f->base->limbs, f->base);
    }
    if (f->montgomery_form) {
        return is_below_p_var(a, f);
    }
    const limb top_of_p = f->p[f->limbs - 1];
    const bool is_mersenne = f->p[0] == UINT64_MAX;
    if (is_mersenne && f->limbs == 2 && top_of_p == INT64_MAX) { /* 2^127 - 1 */
        return a[1] <= top_of_p;
    }
    if (is_mersenne && f->limbs == 9 && top_of_p == 0x1ff) { /* 2^521 - 1 */
        return a[8] < (limb)1 << (530 - 512);
    }
    return true;
}

void cp_field_from_number(limb *r, const limb *number, const field *f) {
    CHECK(!f->base);
    f->op.mul(r, number, f->montgomery_form ? f->into : ONE, f);
}

void cp_field_load(limb *r, const uint8_t *bytes, const field *f) {
    const field *g = prime_field_of(f);
    for (size_t part = 0; part * g->limbs < f->limbs; part++) {
        limb number[CP_MAX_LIMBS] = {0};
        read_big_endian(number, bytes + part * g->size, g->size);
        cp_field_from_number(r + part * g->limbs, number, g);
    }
}

void cp_field_residue(limb *r, const limb *a, const field *f) {
    CHECK(cp_field_in_bounds_var(a, f));
    CHECK(same_or_disjoint(r, a, f->limbs * sizeof *a));
    const field *g = prime_field_of(f);
    for (size_t start = 0; start < f->limbs; start += g->limbs) {
        if (g->montgomery_form) {
            g->op.mul(r + start, a + start, ONE, g);
        } else if (g->products_below_2p) {
            g->op.mul(r + start, a + start, ONE, g);
            cp_portable_kernels.add(r + start, r + start, ZERO, g); /* subtracts p if that fits */
        } else {
            cp_portable_kernels.mul(r + start, a + start, g->out_of, g);
        }
    }
}

void cp_field_store(uint8_t *bytes, const limb *a, const field *f) {
    const field *g = prime_field_of(f);
    limb residue[CP_MAX_LIMBS] = {0};
    cp_field_residue(residue, a, f);
    for (size_t part = 0; part * g->limbs < f->limbs; part++) {
        const limb *number = residue + part * g->limbs;
        for (size_t i = 0; i < g->limbs; i++) {
            put_big_endian_limb(bytes + part * g->size, g->size, i, number[i]);
        }
    }
}

limb cp_field_is_zero(const limb *a, const field *f) {
    limb residue[CP_MAX_LIMBS] = {0};
    limb any = 0;
    CHECK(cp_field_in_bounds_var(a, f));
    /* Plain form can hold zero as a multiple of p, so it is reduced first. */
    if (!prime_field_of(f)->montgomery_form) {
        cp_field_residue(residue, a, f);
        a = residue;
    }
    for (size_t i = 0; i < f->limbs; i++) {
        any |= a[i];
    }
    return zero_mask(any);
}

void cp_field_to_lanes(limb *r, const limb *a, const field *f) {
    CHECK(f->lanes);
    /* The lanes hold a as a times their form of 1. */
    limb number[CP_MAX_LIMBS] = {0};
    repack(number, f->limbs, 64, f->lanes->one, LANE_LIMBS, LANE_RADIX);
    cp_field_from_number(number, number, f);
    f->op.mul(number, number, a, f);
    cp_field_residue(number, number, f);
    repack(r, LANE_LIMBS, LANE_RADIX, number, f->limbs, 64);
}

void cp_field_negate(limb *r, const limb *a, const field *f) {
    CHECK(cp_field_in_bounds_var(a, f));
    f->op.sub(r, ZERO, a, f);
}
