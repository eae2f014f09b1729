#include "field/field.h"
#include "field/inverse.h"
#include "field/merged.h"
#include "field/portable.h"
#include "field/powers.h"
#include "field/quadratic.h"

#include <string.h>

#ifdef CP_HAVE_ADX
#include <cpuid.h>
#endif

static const limb ONE[CP_MAX_LIMBS] = {1};

cp_backend cp_best_backend(void) {
#ifdef CP_HAVE_ADX
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_ADX) && (ebx & bit_BMI2) &&
        __builtin_cpu_supports("avx2")) {
        /* These also ask whether the system saves the registers. */
        const bool ifma = __builtin_cpu_supports("avx512ifma") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
        return ifma ? CP_BACKEND_IFMA : CP_BACKEND_ADX;
    }
#endif
    return CP_BACKEND_PORTABLE;
}

bool cp_is_intel_processor(void) {
#ifdef CP_HAVE_ADX
    return __builtin_cpu_is("intel");
#else
    return false;
#endif
}

/* The assembly for this prime, or NULL if the build has none. */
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

void cp_field_choose_products(field *f, bool for_intel) {
    const generated_field *generated = generated_for(f->p);
    if (!generated) {
        return;
    }
    const bool has_own = for_intel && generated->on_intel.mul;
    const field_kernels *chosen = has_own ? &generated->on_intel : &generated->op;
    f->op.mul = chosen->mul;
    f->op.sqr = chosen->sqr;
}

/* r = a R mod p, by doubling. */
static void multiply_by_r(limb *r, const limb *a, const field *f) {
    memcpy(r, a, sizeof ONE);
    for (size_t i = 0; i < 64 * f->limbs; i++) {
        cp_portable_kernels.add(r, r, r, f);
    }
}

static bool is_usable_modulus(cp_number p) {
    if (p.size == 0 || p.size > CP_PRIME_LIMBS * sizeof(limb) || p.bytes[0] == 0) {
        return false;
    }
    const bool is_odd = p.bytes[p.size - 1] % 2 == 1;
    const bool is_above_three = p.size > 1 || p.bytes[0] > 3;
    return is_odd && is_above_three;
}

bool cp_field_init(field *f, cp_number p, cp_backend backend) {
    if (!is_usable_modulus(p)) {
        return false;
    }
    *f = (field){.size = p.size, .limbs = (p.size + 7) / 8};
    read_big_endian(f->p, p.bytes, p.size);

    /* 1 / p mod 2^64 by Newton's iteration. p itself has three right bits; a step doubles them. */
    limb inverse = f->p[0];
    for (int i = 0; i < 5; i++) {
        inverse *= 2 - f->p[0] * inverse;
    }
    f->minus_p_inverse = 0 - inverse;

    const generated_field *generated = backend >= CP_BACKEND_ADX ? generated_for(f->p) : NULL;
    f->backend = generated ? backend : CP_BACKEND_PORTABLE;
    const bool has_lanes = generated && generated->lanes.limbs > 0;
    f->lanes = has_lanes && backend == CP_BACKEND_IFMA ? &generated->lanes : NULL;
    f->montgomery_form = !generated || generated->montgomery_form;
    f->products_below_2p = generated && generated->products_below_2p;
    f->op = generated ? generated->op : cp_portable_kernels;
    if (generated) {
        cp_field_choose_products(f, cp_is_intel_processor());
    }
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
    CHECK(f != base && !base->base);
    *f = (field){
        .op = *base->quadratic, .base = base, .limbs = 2 * base->limbs, .size = 2 * base->size};
    cp_field_supply_merged(f);
    memcpy(f->one, base->one, sizeof f->one);
    return f->limbs <= CP_MAX_LIMBS && base->two_adicity == 1;
}

void cp_field_invert(limb *r, const limb *a, const field *f) {
    CHECK(cp_field_in_bounds_var(a, f));
    CHECK(same_or_disjoint(r, a, f->limbs * sizeof *a));
    if (f->base) {
        cp_quadratic_invert(r, a, f);
    } else {
        cp_prime_invert(r, a, f);
    }
}

bool cp_field_sqrt_var(limb *r, const limb *a, const field *f) {
    CHECK(cp_field_in_bounds_var(a, f));
    CHECK(same_or_disjoint(r, a, f->limbs * sizeof *a));
    return f->base ? cp_quadratic_sqrt_var(r, a, f) : cp_prime_sqrt_var(r, a, f);
}
