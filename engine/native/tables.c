#include "tables.h"

#include <stdlib.h>
#include <string.h>

static size_t comb_points(const cp_curve *c) {
    return c->comb.v << (c->comb.w - 1);
}

/* The multiple of G, modulo n, that is the comb's entry `index`: BCLN Algorithm 7, line 2. */
static void comb_scalar(const cp_curve *c, integer *r, size_t index) {
    const size_t rows = c->comb.w - 1, shift = c->comb.e * (index >> rows);
    uint8_t bytes[INTEGER_BYTES];
    *r = (integer){0};
    integer_put_bit(r, shift, 1);
    for (size_t row = 0; row < rows; row++) {
        integer_put_bit(r, shift + (row + 1) * c->comb.d, index >> row);
    }
    const size_t size = (c->comb.w * c->comb.d + 7) / 8;
    cp_integer_store(bytes, size, r);
    cp_integer_reduce(r, (cp_number){bytes, size}, &c->order);
}

/* On a toy curve an entry can be a multiple of n, which has no affine form. */
static bool comb_has_neutral_entry(const cp_curve *c) {
    if (c->order_bits > c->comb.w * c->comb.w * c->comb.v) {
        return false; /* every entry's scalar is then below n */
    }
    for (size_t i = 0; i < comb_points(c); i++) {
        integer k;
        comb_scalar(c, &k, i);
        if (cp_integer_is_zero(&k)) {
            return true;
        }
    }
    return false;
}

bool cp_tables_open(cp_curve *c) {
    const bool edwards = c->model == CP_EDWARDS;
    const size_t w = edwards ? 5 : 6; /* w and v are BCLN section 5's choices */
    const size_t v = edwards ? 4 : 3;
    const size_t e = (c->order_bits + w * v - 1) / (w * v);
    c->comb = (comb_shape){.w = w, .v = v, .e = e, .d = e * v};
    CHECK(comb_points(c) <= COMB_POINTS);
    c->comb.usable = c->order_bits >= SMALLEST_WINDOWED_ORDER_BITS && !comb_has_neutral_entry(c);

    const unsigned width = !edwards && c->f.limbs <= 4 ? 6 : 5;
    c->rows = (row_shape){.width = width,
                          .top = (c->order_bits - 1) / width,
                          .points = 1U << (width - 1),
                          .coordinates = edwards ? 3 : 2};
    c->tables = calloc(1, sizeof *c->tables);
    return c->tables && pthread_mutex_init(&c->tables->lock, NULL) == 0;
}

void cp_tables_close(cp_curve *c) {
    if (c->tables) {
        free(c->tables->rows[0].limbs);
    }
    free(c->tables);
}

/* Turns an affine record into a table entry. For a = -1 that is (y + x, y - x, 2 x y). */
static void store_record(const cp_curve *c, stored_point *r, const uint8_t *record) {
    const field *f = &c->f;
    limb *x = r->x.value, *y = r->y.value, *t = r->t.value;
    cp_field_load(x, record + 1, f);
    cp_field_load(y, record + 1 + f->size, f);
    f->op.mul(t, x, y, f);
    if (c->model == CP_EDWARDS && c->a.small == -1) {
        f->op.add(t, t, t, f);
        f->op.sub(y, y, x, f);
        f->op.add(x, x, x, f);
        f->op.add(x, x, y, f);
    }
}

/* record = [k] G, by an algorithm that needs no table. */
static void base_multiple(const cp_curve *c, uint8_t *record, const integer *k) {
    const size_t bits = cp_integer_bits_var(k);
    uint8_t bytes[INTEGER_BYTES];
    cp_integer_store(bytes, (bits + 7) / 8, k);
    cp_run(c, "mul_base", "fixed-window", &(cp_batch){1, bits, .k = bytes}, record);
}

static void store_multiple(const cp_curve *c, stored_point *r, const integer *k) {
    uint8_t record[1 + 2 * sizeof c->f.p];
    base_multiple(c, record, k);
    store_record(c, r, record);
    cp_coefficient_finish(&r->x, &c->f);
    cp_coefficient_finish(&r->y, &c->f);
    cp_coefficient_finish(&r->t, &c->f);
}

bool cp_tables_build(const cp_curve *c) {
    generator_tables *tables = c->tables;
    pthread_mutex_lock(&tables->lock);
    if (!tables->built) {
        integer k = {0};
        integer_put_bit(&k, c->comb.w * c->comb.d, 1);
        store_multiple(c, &tables->carry, &k);
        for (size_t i = 0; c->comb.usable && i < comb_points(c); i++) {
            comb_scalar(c, &k, i);
            store_multiple(c, &tables->comb[i], &k);
        }
        for (size_t i = 0; i < GENERATOR_NAF_POINTS; i++) {
            store_multiple(c, &tables->odd[i], &(integer){{2 * i + 1}});
        }
        tables->built = true;
    }
    pthread_mutex_unlock(&tables->lock);
    return true;
}

/* Stores one point twice: as one lane holds it, and as eight lanes do. */
static void store_in_rows(const cp_curve *c, size_t index, const uint8_t *record) {
    const stored_rows *rows = c->tables->rows;
    stored_point point = {0};
    store_record(c, &point, record);
    coefficient *coordinates[] = {&point.x, &point.y, &point.t};
    for (size_t i = 0; i < (c->model == CP_EDWARDS ? 3 : 2); i++) {
        if (c->f.lanes) {
            cp_field_to_lanes(coordinates[i]->lanes, coordinates[i]->value, &c->f);
        }
        const limb *forms[] = {coordinates[i]->value, coordinates[i]->lanes};
        for (size_t form = 0; form < 2; form++) {
            const size_t size = rows[form].element_limbs;
            memcpy(rows[form].limbs + (index * c->rows.coordinates + i) * size, forms[form],
                   size * sizeof(limb));
        }
    }
}

/* Fills the rows column by column, so that each column is one batch of additions.
 * `records` has room for three columns. */
static void fill_rows(const cp_curve *c, uint8_t *records) {
    const size_t count = c->rows.top + 1, size = cp_point_size(c);
    uint8_t *column = records;
    uint8_t *next = column + count * size;
    uint8_t *twice = next + count * size; /* the first column, doubled */
    const uint8_t step = (uint8_t)(1U << c->rows.width);
    base_multiple(c, column, &(integer){{1}});
    for (size_t row = 1; row < count; row++) {
        const cp_batch last = {1, c->rows.width + 1, .k = &step, .p = column + (row - 1) * size};
        cp_run(c, "mul", "fixed-window", &last, column + row * size);
    }
    cp_run(c, "double", "complete", &(cp_batch){count, .p = column}, twice);
    for (size_t i = 0; i < c->rows.points; i++) {
        for (size_t row = 0; row < count; row++) {
            store_in_rows(c, row * c->rows.points + i, column + row * size);
        }
        cp_run(c, "add", "complete", &(cp_batch){count, .p = column, .q = twice}, next);
        memcpy(column, next, count * size);
    }
}

static void build_rows(const cp_curve *c) {
    const size_t elements = (c->rows.top + 1) * c->rows.points * c->rows.coordinates;
    const size_t single = c->f.limbs, eight = c->f.lanes ? c->f.lanes->limbs : 0;
    /* A scan may read as many limbs as the widest element has. */
    limb *limbs = calloc(elements * (single + eight) + CP_MAX_LIMBS, sizeof(limb));
    uint8_t *records = calloc(3 * (c->rows.top + 1), cp_point_size(c));
    if (limbs && records) {
        c->tables->rows[0] = (stored_rows){limbs, single};
        c->tables->rows[1] = (stored_rows){limbs + elements * single, eight};
        fill_rows(c, records);
    } else {
        free(limbs);
    }
    free(records);
}

bool cp_tables_build_rows(const cp_curve *c) {
    pthread_mutex_lock(&c->tables->lock);
    if (!c->tables->rows[0].limbs) {
        build_rows(c);
    }
    const bool built = c->tables->rows[0].limbs != NULL;
    pthread_mutex_unlock(&c->tables->lock);
    return built;
}
