/* Finds the algorithm that a caller names, and runs it over a batch. */
#include "curve.h"

#include <stdlib.h>
#include <string.h>

const cp_algorithm *cp_curve_algorithm(const cp_curve *curve, size_t index) {
    for (size_t i = 0; i < curve->formulas->count; i++) {
        const algorithm_entry *entry = &curve->formulas->entries[i];
        if (!entry->applies(curve)) {
            continue;
        }
        if (index == 0) {
            return &entry->about;
        }
        index--;
    }
    return NULL;
}

static bool has_operands(const cp_batch *batch, const char *needed) {
    return (batch->k || !strchr(needed, 'k')) && (batch->l || !strchr(needed, 'l')) &&
           (batch->p || !strchr(needed, 'p')) && (batch->q || !strchr(needed, 'q'));
}

/* One case's scalar from batch->k or batch->l. It is empty if that operand is absent. */
static cp_number scalar_of(const cp_batch *batch, const uint8_t *scalars, size_t index) {
    if (!scalars) {
        return (cp_number){NULL, 0};
    }
    const size_t size = (batch->scalar_bits + 7) / 8;
    return (cp_number){scalars + index * size, size};
}

/* Whether every scalar of one operand is below 2^scalar_bits. */
static inline bool scalars_fit_var(const cp_batch *batch, const uint8_t *scalars) {
    const unsigned top_bits = batch->scalar_bits % 8;
    for (size_t i = 0; scalars && top_bits && i < batch->count; i++) {
        if (scalar_of(batch, scalars, i).bytes[0] >> top_bits) {
            return false;
        }
    }
    return true;
}

static inline bool overlaps_no_operand(const cp_curve *curve, const cp_batch *batch,
                                       const uint8_t *out) {
    const size_t points_size = batch->count * cp_point_size(curve);
    const size_t scalars_size = batch->count * ((batch->scalar_bits + 7) / 8);
    return disjoint(out, points_size, batch->k, scalars_size) &&
           disjoint(out, points_size, batch->l, scalars_size) &&
           disjoint(out, points_size, batch->p, points_size) &&
           disjoint(out, points_size, batch->q, points_size);
}

/* Uses eight lanes for three cases or more: a group of eight takes about as long as two singly. */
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

/* Most names differ in their first letter, which saves the call. */
static bool same_name(const char *a, const char *b) {
    return *a == *b && strcmp(a, b) == 0;
}

/* With no `algorithm`, finds the routine's default. Returns NULL if the curve has no such entry. */
static const algorithm_entry *find_entry(const cp_curve *curve, const char *routine_name,
                                         const char *algorithm) {
    for (size_t i = 0; i < curve->formulas->count; i++) {
        const algorithm_entry *entry = &curve->formulas->entries[i];
        if (same_name(entry->about.routine, routine_name) &&
            (!algorithm || same_name(entry->about.name, algorithm)) && entry->applies(curve)) {
            return entry;
        }
    }
    return NULL;
}

cp_status cp_run(const cp_curve *curve, const char *routine_name, const char *algorithm,
                 const cp_batch *batch, uint8_t *out) {
    CHECK(overlaps_no_operand(curve, batch, out));
    CHECK(scalars_fit_var(batch, batch->k));
    CHECK(scalars_fit_var(batch, batch->l));
    const algorithm_entry *entry = find_entry(curve, routine_name, algorithm);
    if (!entry) {
        return CP_NO_ROUTINE;
    }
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

const char *cp_status_text(cp_status status) {
    static const char *const TEXT[] = {
        [CP_OK] = "no error",
        [CP_NO_MEMORY] = "out of memory",
        [CP_BAD_FIELD] = "p must be a prime > 3 of up to 576 bits; in degree 2, 384 and 3 mod 4",
        [CP_BAD_ORDER] = "the order or the cofactor is zero, or too large for any field",
        [CP_NO_ROUTINE] = "no such routine or algorithm on this curve",
        [CP_MISSING_OPERAND] = "the routine needs an operand that the batch lacks",
    };
    return TEXT[status];
}
