/* Runs an algorithm over a batch: records in, records out, and one inversion per chunk. */
#ifndef CP_BATCH_H
#define CP_BATCH_H

#include "formulas/routine.h"

enum { CHUNK = 32 }; /* groups of LANES cases */

/* Where the group of cases that starts at `first` has its records. */
static spread records_from(const cp_curve *c, const cp_batch *batch, size_t first) {
    const size_t left = batch->count - first;
    return (spread){cp_point_size(c), left < LANES ? left : LANES};
}

static void read_record(const cp_curve *c, record *r, const uint8_t *bytes, spread at) {
    r->tag = tag_load(bytes, at);
    fe_load(c, &r->x, bytes + 1, at);
    fe_load(c, &r->y, bytes + 1 + c->f.size, at);
}

static void read_operands(const cp_curve *c, operands *in, const cp_batch *batch, size_t first) {
    const spread at = records_from(c, batch, first);
    const size_t bits = batch->scalar_bits;
    const size_t scalar_offset = first * ((bits + 7) / 8);
    if (batch->k) {
        scalar_load(&in->k, batch->k + scalar_offset, bits, at.count);
    }
    if (batch->l) {
        scalar_load(&in->l, batch->l + scalar_offset, bits, at.count);
    }
    if (batch->p) {
        read_record(c, &in->p, batch->p + first * at.stride, at);
    }
    if (batch->q) {
        read_record(c, &in->q, batch->q + first * at.stride, at);
    }
}

static void write_record(const cp_curve *c, uint8_t *bytes, spread at, const record *r) {
    tag_store(bytes, at, r->tag);
    fe_store(c, bytes + 1, at, &r->x);
    fe_store(c, bytes + 1 + c->f.size, at, &r->y);
}

/* Returns the tag of a result. One with no affine form becomes (0, 0), so that z can be inverted.
 */
static word prepare_for_inversion(const cp_curve *c, point *p, mask accepted) {
    point origin = {0};
    fe_one(c, &origin.z);
    mask affine = accepted & ~fe_is_zero(c, &p->z);
    point_move_if(p, &origin, ~affine);
    return (affine & CP_TAG_AFFINE) | (~accepted & CP_TAG_REJECTED);
}

/* Computes `count` <= CHUNK groups, and makes them affine with one inversion (Montgomery's trick).
 */
static void run_chunk(const cp_curve *c, formula *compute, const cp_batch *batch, size_t first,
                      size_t count, uint8_t *out) {
    CHECK(count <= CHUNK);
    operands in = {0};
    point results[CHUNK];
    word tags[CHUNK];
    fe before[CHUNK], product; /* before[i] is the product of the z before the i-th */
    fe_one(c, &product);
    for (size_t i = 0; i < count; i++) {
        read_operands(c, &in, batch, first + i * LANES);
        results[i] = (point){0};
        const mask accepted = compute(c, &results[i], &in);
        tags[i] = prepare_for_inversion(c, &results[i], accepted);
        before[i] = product;
        fe_mul(c, &product, &product, &results[i].z);
    }
    fe_invert(c, &product, &product);
    for (size_t i = count; i-- > 0;) {
        record affine = {.tag = tags[i]};
        fe inverse;
        fe_mul(c, &inverse, &product, &before[i]);
        fe_mul(c, &product, &product, &results[i].z);
        fe_mul(c, &affine.x, &results[i].x, &inverse);
        fe_mul(c, &affine.y, &results[i].y, &inverse);
        const spread at = records_from(c, batch, first + i * LANES);
        write_record(c, out + (first + i * LANES) * at.stride, at, &affine);
    }
}

static void run_batch(const cp_curve *c, formula *compute, const cp_batch *batch, uint8_t *out) {
    for (size_t first = 0; first < batch->count; first += (size_t)CHUNK * LANES) {
        const size_t groups = (batch->count - first + LANES - 1) / LANES;
        run_chunk(c, compute, batch, first, groups < CHUNK ? groups : CHUNK, out);
    }
}

#endif
