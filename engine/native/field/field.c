/* Setting a field up, and moving elements in and out of the form in which it holds them. */
#include "field/field.h"

#include <string.h>

#ifdef CP_HAVE_ADX
#include <cpuid.h>
#endif

static const limb ZERO[CP_MAX_LIMBS] = {0};
static const limb ONE[CP_MAX_LIMBS] = {1};

cp_backend cp_best_backend(void) {
#ifdef CP_HAVE_ADX
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_ADX) && (ebx & bit_BMI2) &&
        __builtin_cpu_supports("avx2")) {
        /* These also ask whether the system saves the registers. */
        const bool ifma =
            __builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512dq");
        return ifma ? CP_BACKEND_IFMA : CP_BACKEND_ADX;
    }
#endif
    return CP_BACKEND_PORTABLE;
}

static const generated_field *generated_for(const limb *p) {
#ifdef CP_HAVE_ADX
    for (size_t i = 0; i < cp_generated_field_count; i++) {
        if (memcmp(cp_generated_fields[i].p, p, sizeof cp_generated_fields[i].p) == 0) {
            return &cp_generated_fields[i];
        }
    }
#endif
    (void)p;
    return NULL;
}

static void read_limbs(limb *r, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; 8 * i < size; i++) {
        r[i] = big_endian_limb(bytes, size, i);
    }
}

static void multiply_by_r(limb *r, const limb *a, const field *f) {
    memcpy(r, a, sizeof ONE);
    for (size_t i = 0; i < 64 * f->limbs; i++) {
        cp_portable_kernels.add(r, r, r, f);
    }
}

bool cp_field_init(field *f, cp_number p, cp_backend backend) {
    if (p.size == 0 || p.size > sizeof f->p || p.bytes[0] == 0 || p.bytes[p.size - 1] % 2 == 0 ||
        (p.size == 1 && p.bytes[0] < 5)) {
        return false;
    }
    *f = (field){.size = p.size, .limbs = (p.size + 7) / 8};
    read_limbs(f->p, p.bytes, p.size);

    /* Newton's iteration doubles the number of right bits, from three. */
    limb inverse = f->p[0];
    for (int i = 0; i < 5; i++) {
        inverse *= 2 - f->p[0] * inverse;
    }
    f->minus_p_inverse = 0 - inverse;

    const generated_field *generated = backend >= CP_BACKEND_ADX ? generated_for(f->p) : NULL;
    f->backend = generated ? backend : CP_BACKEND_PORTABLE;
    f->lanes = generated && backend == CP_BACKEND_IFMA ? &generated->lanes : NULL;
    f->montgomery_form = !generated || generated->montgomery_form;
    f->products_below_2p = generated && generated->products_below_2p;
    f->op = generated ? generated->op : cp_portable_kernels;
    f->quadratic =
        generated && generated->quadratic.mul ? &generated->quadratic : &cp_quadratic_kernels;
    cp_field_supply_merged(f);
    if (f->montgomery_form) {
        multiply_by_r(f->one, ONE, f);
        memcpy(f->out_of, ONE, sizeof ONE);
    } else {
        memcpy(f->one, ONE, sizeof ONE);
        multiply_by_r(f->out_of, ONE, f);
    }
    multiply_by_r(f->into, f->one, f);
    return cp_field_find_root_of_unity_var(f);
}

bool cp_field_init_quadratic(field *f, const field *base) {
    *f = (field){
        .op = *base->quadratic, .base = base, .limbs = 2 * base->limbs, .size = 2 * base->size};
    cp_field_supply_merged(f);
    memcpy(f->one, base->one, sizeof f->one);
    return f->limbs <= CP_MAX_LIMBS && base->two_adicity == 1;
}

void cp_field_from_number(limb *r, const limb *number, const field *f) {
    f->op.mul(r, number, f->montgomery_form ? f->into : ONE, f);
}

void cp_field_load(limb *r, const uint8_t *bytes, const field *f) {
    const field *g = f->base ? f->base : f;
    for (size_t part = 0; part * g->limbs < f->limbs; part++) {
        limb number[CP_MAX_LIMBS] = {0};
        read_limbs(number, bytes + part * g->size, g->size);
        cp_field_from_number(r + part * g->limbs, number, g);
    }
}

void cp_field_residue(limb *r, const limb *a, const field *f) {
    const field *g = f->base ? f->base : f;
    for (size_t start = 0; start < f->limbs; start += g->limbs) {
        if (g->montgomery_form) {
            g->op.mul(r + start, a + start, ONE, g);
        } else if (g->products_below_2p) {
            g->op.mul(r + start, a + start, ONE, g);
            cp_portable_kernels.add(r + start, r + start, ZERO, g); /* takes p off if it can */
        } else {
            cp_portable_kernels.mul(r + start, a + start, g->out_of, g);
        }
    }
}

void cp_field_store(uint8_t *bytes, const limb *a, const field *f) {
    const field *g = f->base ? f->base : f;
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
    if (!(f->base ? f->base : f)->montgomery_form) { /* which has one way only to write zero */
        cp_field_residue(residue, a, f);
        a = residue;
    }
    for (size_t i = 0; i < f->limbs; i++) {
        any |= a[i];
    }
    return opaque(((any | (0 - any)) >> 63) - 1);
}

void cp_field_to_lanes(limb *r, const limb *a, const field *f) {
    limb number[CP_MAX_LIMBS] = {0};
    repack(number, f->limbs, 64, f->lanes->one, LANE_LIMBS, LANE_RADIX);
    cp_field_from_number(number, number, f);
    f->op.mul(number, number, a, f);
    cp_field_residue(number, number, f);
    repack(r, LANE_LIMBS, LANE_RADIX, number, f->limbs, 64);
}

void cp_field_negate(limb *r, const limb *a, const field *f) {
    f->op.sub(r, ZERO, a, f);
}
