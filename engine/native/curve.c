/* The public interface: opening a curve and choosing an algorithm for it. */
#include "tables.h"

#include <stdlib.h>
#include <string.h>

#ifdef CP_HAVE_ADX
#include <cpuid.h>
#endif

extern const formulas cp_formulas_1, cp_formulas_2, cp_formulas_3, cp_formulas_4, cp_formulas_5,
    cp_formulas_6, cp_formulas_7, cp_formulas_8, cp_formulas_9;

static const formulas *const FORMULAS[CP_MAX_LIMBS] = {
    &cp_formulas_1, &cp_formulas_2, &cp_formulas_3, &cp_formulas_4, &cp_formulas_5,
    &cp_formulas_6, &cp_formulas_7, &cp_formulas_8, &cp_formulas_9};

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
    int64_t above = small_residue(c->value, f), below = small_residue(negated, f);
    c->small = below < above ? -below : above;
    if (f->lanes) {
        cp_field_to_lanes(c->lanes, c->value, f);
    }
}

static void load_coefficient(coefficient *c, const uint8_t *bytes, const field *f) {
    cp_field_load(c->value, bytes, f);
    cp_coefficient_finish(c, f);
}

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
    if (h && (h & (h - 1)) == 0 && cp_integer_bits_var(&c->cofactor) <= 64) {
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

static bool one_law_suffices(const cp_curve *c, cp_number cofactor) {
    limb root[CP_MAX_LIMBS];
    if (c->model == CP_EDWARDS) {
        return cp_field_sqrt_var(root, c->a.value, &c->f) &&
               !cp_field_sqrt_var(root, c->b.value, &c->f);
    }
    return cofactor.size > 0 && cofactor.bytes[cofactor.size - 1] % 2 == 1;
}

#ifdef CP_HAVE_ADX
static size_t quickest_tuning(void) {
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid(0, &eax, &ebx, &ecx, &edx) && ebx == signature_INTEL_ebx) {
        return TUNING_INTEL;
    }
    const bool family_19h = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (eax >> 20 & 0xff) == 0xa;
    return family_19h ? TUNING_DUAL : TUNING_PLAIN;
}
#endif

static void find_fused_steps(cp_curve *c) {
#ifdef CP_HAVE_ADX
    limb a[CP_MAX_LIMBS] = {0}, b[CP_MAX_LIMBS] = {0};
    cp_field_residue(a, c->a.value, &c->f);
    cp_field_residue(b, c->b.value, &c->f);
    for (size_t i = 0; i < cp_fused_curve_count && cp_curve_backend(c) >= CP_BACKEND_ADX; i++) {
        const fused_curve *known = &cp_fused_curves[i];
        if (known->model == c->model && known->degree == (c->f.base ? 2 : 1) &&
            !memcmp(known->p, c->prime_field.p, sizeof a) && !memcmp(known->a, a, sizeof a) &&
            !memcmp(known->b, b, sizeof b)) {
            c->tunings = known->steps;
            c->fused = known->steps[quickest_tuning()];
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

void cp_curve_close(cp_curve *curve) {
    if (curve) {
        cp_tables_close(curve);
    }
    free(curve);
}

cp_backend cp_curve_backend(const cp_curve *curve) {
    return curve->prime_field.backend;
}

size_t cp_point_size(const cp_curve *curve) {
    return 1 + 2 * curve->f.size;
}

void cp_point_compress(const cp_curve *curve, uint8_t *record) {
    if (record[0] == CP_TAG_AFFINE) {
        uint8_t *dropped = record + 1 + (curve->model == CP_EDWARDS ? 0 : curve->f.size);
        record[0] = CP_TAG_EVEN | (dropped[curve->prime_field.size - 1] & 1);
        memset(dropped, 0, curve->f.size);
    }
}

const cp_algorithm *cp_curve_algorithm(const cp_curve *curve, size_t index) {
    for (size_t i = 0; i < curve->formulas->count; i++) {
        const algorithm_entry *entry = &curve->formulas->entries[i];
        if (entry->applies(curve) && index-- == 0) {
            return &entry->about;
        }
    }
    return NULL;
}

static bool has_operands(const cp_batch *batch, const char *needed) {
    return (batch->k || !strchr(needed, 'k')) && (batch->l || !strchr(needed, 'l')) &&
           (batch->p || !strchr(needed, 'p')) && (batch->q || !strchr(needed, 'q'));
}

static cp_number scalar_of(const cp_batch *batch, const uint8_t *scalars, size_t index) {
    const size_t size = scalars ? (batch->scalar_bits + 7) / 8 : 0;
    return (cp_number){scalars ? scalars + index * size : NULL, size};
}

/* Eight lanes take about as long as two cases done singly. */
static void run_formulas(const cp_curve *curve, const algorithm_entry *entry, const cp_batch *batch,
                         uint8_t *out) {
#ifdef CP_HAVE_ADX
    const lane_field *lanes = curve->f.lanes;
    if (lanes && batch->count > 2 && batch->scalar_bits <= LANE_SCALAR_BITS) {
        lane_runner *run = lanes->limbs <= 5   ? cp_run_in_lanes_5
                           : lanes->limbs <= 8 ? cp_run_in_lanes_8
                                               : cp_run_in_lanes_11;
        if (run(curve, &entry->about, batch, out)) {
            return;
        }
    }
#endif
    curve->formulas->run(curve, entry->compute, batch, out);
}

/* Runs the formulas on the same points, with the scalars that the entry's recoder makes. */
static cp_status run_recoded(const cp_curve *curve, const algorithm_entry *entry,
                             const cp_batch *batch, uint8_t *out) {
    uint8_t *k = calloc(2 * batch->count, INTEGER_BYTES);
    if (!k) {
        return CP_NO_MEMORY;
    }
    uint8_t *l = k + batch->count * INTEGER_BYTES;
    cp_batch rewritten = {batch->count, 0, k, l, batch->p, batch->q};
    for (size_t i = 0; i < batch->count; i++) {
        recoded r = {0};
        entry->recode(curve, &r, scalar_of(batch, batch->k, i), scalar_of(batch, batch->l, i));
        const size_t size = (r.bits + 7) / 8;
        cp_integer_store(k + i * size, size, &r.k);
        cp_integer_store(l + i * size, size, &r.l);
        rewritten.scalar_bits = r.bits;
    }
    run_formulas(curve, entry, &rewritten, out);
    free(k);
    return CP_OK;
}

static bool same_name(const char *a, const char *b) {
    return *a == *b && strcmp(a, b) == 0;
}

cp_status cp_run(const cp_curve *curve, const char *routine_name, const char *algorithm,
                 const cp_batch *batch, uint8_t *out) {
    for (size_t i = 0; i < curve->formulas->count; i++) {
        const algorithm_entry *entry = &curve->formulas->entries[i];
        if (same_name(entry->about.routine, routine_name) &&
            (!algorithm || same_name(entry->about.name, algorithm)) && entry->applies(curve)) {
            if (batch->count > 0 && !has_operands(batch, entry->about.operands)) {
                return CP_MISSING_OPERAND;
            }
            if (entry->prepare && !entry->prepare(curve)) {
                return CP_NO_MEMORY;
            }
            if (batch->count > 0 && entry->recode) {
                return run_recoded(curve, entry, batch, out);
            }
            run_formulas(curve, entry, batch, out);
            return CP_OK;
        }
    }
    return CP_NO_ROUTINE;
}

const char *cp_status_text(cp_status status) {
    static const char *const TEXT[] = {
        [CP_OK] = "no error",
        [CP_NO_MEMORY] = "out of memory",
        [CP_BAD_FIELD] = "p must be a prime > 3 of up to 576 bits; in degree 2, 256 and 3 mod 4",
        [CP_BAD_ORDER] = "the order or the cofactor is zero, or too large for any field",
        [CP_NO_ROUTINE] = "no such routine or algorithm on this curve",
        [CP_MISSING_OPERAND] = "the routine needs an operand that the batch lacks",
    };
    return TEXT[status];
}
