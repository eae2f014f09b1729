/* Opens and closes a curve: loads its parameters, and derives what the formulas need from them. */
#include "tables.h"

#include <stdlib.h>
#include <string.h>

#ifdef CP_HAVE_ADX
#include <cpuid.h>
#endif

extern const formulas cp_formulas_1, cp_formulas_2, cp_formulas_3, cp_formulas_4, cp_formulas_6,
    cp_formulas_7, cp_formulas_8, cp_formulas_9, cp_formulas_12;

/* By an element's limbs. The kernels know their own size, so longer formulas serve too. */
static const formulas *const FORMULAS[CP_MAX_LIMBS] = {
    &cp_formulas_1, &cp_formulas_2,  &cp_formulas_3,  &cp_formulas_4,
    &cp_formulas_6, &cp_formulas_6,  &cp_formulas_7,  &cp_formulas_8,
    &cp_formulas_9, &cp_formulas_12, &cp_formulas_12, &cp_formulas_12};

static void load_coefficient(coefficient *c, const uint8_t *bytes, const field *f) {
    cp_field_load(c->value, bytes, f);
    cp_coefficient_finish(c, f);
}

/* Sets b3 and a24. */
static void derive_coefficients(cp_curve *c) {
    const field *f = &c->f;
    f->op.add(c->b3.value, c->b.value, c->b.value, f);
    f->op.add(c->b3.value, c->b3.value, c->b.value, f);
    cp_coefficient_finish(&c->b3, f);

    limb two[CP_MAX_LIMBS], quarter[CP_MAX_LIMBS];
    f->op.add(two, f->one, f->one, f);
    f->op.sqr(quarter, two, f);
    cp_field_invert(quarter, quarter, f);
    f->op.add(c->a24.value, c->a.value, two, f);
    f->op.mul(c->a24.value, c->a24.value, quarter, f);
    cp_coefficient_finish(&c->a24, f);
}

/* Sets the constants of the maps to other curves. struct cp_curve describes each. */
static void derive_other_forms(cp_curve *c) {
    const field *f = &c->f;
    limb two[CP_MAX_LIMBS], t[CP_MAX_LIMBS];
    f->op.add(two, f->one, f->one, f);
    cp_field_negate(c->isogenous_a.value, c->a.value, f);
    f->op.sub(c->isogenous_d.value, c->b.value, c->a.value, f);
    if (c->model == CP_MONTGOMERY) {
        f->op.add(t, two, f->one, f);
        cp_field_invert(t, t, f);
        f->op.mul(c->a_third.value, c->a.value, t, f);
        f->op.sub(t, c->isogenous_a.value, two, f);
        if (cp_field_sqrt_var(t, t, f)) {
            memcpy(c->edwards_scale.value, t, f->limbs * sizeof(limb));
        }
    }
    cp_coefficient_finish(&c->isogenous_a, f);
    cp_coefficient_finish(&c->isogenous_d, f);
    cp_coefficient_finish(&c->a_third, f);
    cp_coefficient_finish(&c->edwards_scale, f);
}

/* Sets c->ristretto if the curve is edwards25519: -121666 d = 121665 and a = -1, modulo 2^255 - 19.
 */
static void derive_ristretto(cp_curve *c) {
    static const limb P[CP_MAX_LIMBS] = {UINT64_MAX - 18, UINT64_MAX, UINT64_MAX, INT64_MAX};
    const field *f = &c->f;
    if (c->model != CP_EDWARDS || c->a.small != -1 || f->base || memcmp(f->p, P, sizeof P) != 0) {
        return;
    }
    limb sum[CP_MAX_LIMBS] = {121666}, root[CP_MAX_LIMBS];
    cp_field_from_number(sum, sum, f);
    f->op.sub(root, c->a.value, c->b.value, f);
    f->op.mul(sum, sum, root, f);
    f->op.add(sum, sum, f->one, f); /* 121666 (a - d) + 1 */
    c->ristretto.exists = cp_field_is_zero(sum, f) && cp_field_sqrt_var(root, root, f);
    cp_field_invert(c->ristretto.invsqrt_a_minus_d.value, root, f);
    memcpy(c->ristretto.sqrt_m1.value, f->root_of_unity, sizeof f->root_of_unity);
    cp_coefficient_finish(&c->ristretto.invsqrt_a_minus_d, f);
    cp_coefficient_finish(&c->ristretto.sqrt_m1, f);
}

static void load_orders(cp_curve *c, const cp_params *params) {
    integer p;
    limb product[2 * INTEGER_LIMBS];
    cp_integer_load(&p, params->p);
    cp_integer_load(&c->order, params->order);
    cp_integer_load(&c->cofactor, params->cofactor);
    cp_limbs_multiply(product, c->order.limbs, INTEGER_LIMBS, c->cofactor.limbs, INTEGER_LIMBS);
    memcpy(&c->group_order, product, sizeof c->group_order);
    c->prime_bits = cp_integer_bits_var(&p);
    c->order_bits = cp_integer_bits_var(&c->order);
    const limb h = c->cofactor.limbs[0];
    const bool is_power_of_two = __builtin_popcountll(h) == 1;
    if (is_power_of_two && cp_integer_bits_var(&c->cofactor) <= 64) {
        c->cofactor_doublings = (size_t)__builtin_ctzll(h);
    }
}

#define LOAD_ARRAY(r, array) cp_integer_load(r, (cp_number){array, sizeof(array)})

static void load_endomorphism(cp_curve *c, const cp_endomorphism *psi) {
    const cp_lattice *given = psi->lattice;
    lattice *zeros = &c->psi.zeros;
    c->psi.exists = true;
    load_coefficient(&c->psi.x_factor, psi->x_factor, &c->f);
    load_coefficient(&c->psi.y_factor, psi->y_factor, &c->f);
    for (size_t i = 0; i < 2; i++) {
        LOAD_ARRAY(&zeros->basis[i][0], given->basis[i][0]);
        LOAD_ARRAY(&zeros->basis[i][1], given->basis[i][1]);
        LOAD_ARRAY(&zeros->offset[i], given->offset[i]);
        LOAD_ARRAY(&zeros->rounding[i], given->rounding[i]);
    }
    LOAD_ARRAY(&zeros->modulus, given->modulus);
    zeros->bits = given->bits;
}

/* An Edwards law is complete if a is a square and d is not; RCB's is if the order is odd. */
static bool one_law_suffices(const cp_curve *c, cp_number cofactor) {
    limb root[CP_MAX_LIMBS];
    if (c->model == CP_EDWARDS) {
        return cp_field_sqrt_var(root, c->a.value, &c->f) &&
               !cp_field_sqrt_var(root, c->b.value, &c->f);
    }
    return cofactor.size > 0 && cofactor.bytes[cofactor.size - 1] % 2 == 1;
}

#ifdef CP_HAVE_ADX
/* Chooses among the tunings of fused.h by the make of the processor. */
static size_t quickest_tuning(void) {
    if (cp_is_intel_processor()) {
        return TUNING_INTEL;
    }
    unsigned eax, ebx, ecx, edx;
    /* Zen 3 and Zen 4 are AMD's family 0x19, which is written as 0xf plus an extension of 0xa. */
    const bool is_zen_3_or_4 =
        __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ((eax >> 20) & 0xff) == 0xa;
    return is_zen_3_or_4 ? TUNING_DUAL : TUNING_PLAIN;
}
#endif

/* Sets c->fused if the build has whole formulas in assembly for this very equation. */
static void find_fused_steps(cp_curve *c) {
#ifdef CP_HAVE_ADX
    limb a[CP_MAX_LIMBS] = {0}, b[CP_MAX_LIMBS] = {0};
    cp_field_residue(a, c->a.value, &c->f);
    cp_field_residue(b, c->b.value, &c->f);
    for (size_t i = 0; i < cp_fused_curve_count && cp_curve_backend(c) >= CP_BACKEND_ADX; i++) {
        const fused_curve *known = &cp_fused_curves[i];
        const bool same_field = known->degree == (c->f.base ? 2 : 1) &&
                                memcmp(known->p, c->prime_field.p, sizeof known->p) == 0;
        const bool same_equation = known->model == c->model && memcmp(known->a, a, sizeof a) == 0 &&
                                   memcmp(known->b, b, sizeof b) == 0;
        if (same_field && same_equation) {
            c->tunings = known->steps;
            c->fused = known->steps[quickest_tuning()];
            c->fused_in_lanes = known->in_lanes;
            c->packed_step = c->f.lanes ? known->packed_step : NULL;
        }
    }
#endif
    (void)c;
}

static bool init_fields(cp_curve *c, const cp_params *params, cp_backend backend) {
    if (!cp_field_init(&c->prime_field, params->p, backend)) {
        return false;
    }
    if (params->degree == 2) {
        return cp_field_init_quadratic(&c->f, &c->prime_field);
    }
    c->f = c->prime_field;
    return params->degree == 1;
}

cp_status cp_curve_open(cp_curve **curve, const cp_params *params, cp_backend backend) {
    cp_curve *c = calloc(1, sizeof *c);
    if (!c) {
        return CP_NO_MEMORY;
    }
    if (!init_fields(c, params, backend == CP_BACKEND_AUTO ? cp_best_backend() : backend)) {
        free(c);
        return CP_BAD_FIELD;
    }
    c->model = params->model;
    load_coefficient(&c->a, params->a, &c->f);
    load_coefficient(&c->b, params->b, &c->f);
    load_coefficient(&c->generator_x, params->generator_x, &c->f);
    load_coefficient(&c->generator_y, params->generator_y, &c->f);
    derive_coefficients(c);
    derive_other_forms(c);
    derive_ristretto(c);
    load_orders(c, params);
    if (c->order_bits < 2 || cp_integer_is_zero(&c->cofactor) ||
        c->order_bits + cp_integer_bits_var(&c->cofactor) > 64 * CP_MAX_LIMBS + 2) {
        free(c);
        return CP_BAD_ORDER;
    }
    if (!cp_tables_open(c)) {
        cp_curve_close(c);
        return CP_NO_MEMORY;
    }
    if (params->endomorphism.lattice) {
        load_endomorphism(c, &params->endomorphism);
    }
    c->one_law_suffices = one_law_suffices(c, params->cofactor);
    find_fused_steps(c);
    c->formulas = FORMULAS[c->f.limbs - 1];
    *curve = c;
    return CP_OK;
}

/* quotient = floor(2^256 / divisor), by long division. The divisor is above 1. */
static void reciprocal_var(integer *quotient, const integer *divisor) {
    integer rest = {{1}}, reduced;
    *quotient = (integer){0};
    for (size_t i = 256; i-- > 0;) {
        cp_integer_add(&rest, &rest, &rest);
        if (!cp_integer_sub(&reduced, &rest, divisor)) {
            rest = reduced;
            integer_put_bit(quotient, i, 1);
        }
    }
}

void cp_curve_set_subgroup_map(cp_curve *curve, const uint8_t *x_factor, const uint8_t *y_factor,
                               cp_number lambda) {
    load_coefficient(&curve->subgroup.x_factor, x_factor, &curve->f);
    load_coefficient(&curve->subgroup.y_factor, y_factor, &curve->f);
    cp_integer_load(&curve->subgroup.lambda, lambda);
    reciprocal_var(&curve->subgroup.reciprocal, &curve->subgroup.lambda);
    curve->subgroup.lambda_bits = cp_integer_bits_var(&curve->subgroup.lambda);
    curve->subgroup.parts = curve->f.base ? 4 : 2;
    CHECK(curve->subgroup.lambda_bits > 8 && curve->order_bits <= 256);
}

void cp_curve_close(cp_curve *curve) {
    if (curve) {
        cp_tables_close(curve);
    }
    free(curve);
}
