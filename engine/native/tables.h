/* Multiples of the generator, built when an algorithm first needs them. */
#ifndef CP_TABLES_H
#define CP_TABLES_H

#include "curve.h"

#include <pthread.h>

enum {
    COMB_POINTS = 96,        /* v 2^(w-1), at most */
    GENERATOR_NAF_WIDTH = 7, /* BCLN's w2 */
    GENERATOR_NAF_POINTS = 1 << (GENERATOR_NAF_WIDTH - 2)
};

/* An affine point, as formulas/wide.h describes a table entry. */
typedef struct {
    coefficient x, y, t;
} stored_point;

/* The same coordinates with no gaps, so that a row is quick to scan. */
typedef struct {
    limb *limbs;
    size_t element_limbs;
} stored_rows;

typedef struct generator_tables {
    pthread_mutex_t lock;
    bool built;
    stored_point comb[COMB_POINTS]; /* Algorithm 7's P[i][j], at j 2^(w-1) + i */
    stored_point carry;             /* 2^(w d) G */
    stored_point odd[GENERATOR_NAF_POINTS];
    stored_rows rows[2]; /* for one lane, and for eight */
} generator_tables;

/* Sets c->comb and c->rows, and makes room for the tables. Returns false if memory ran out. */
bool cp_tables_open(cp_curve *c);
void cp_tables_close(cp_curve *c);

/* The first builds `comb`, `carry` and `odd`, and the second `rows`. They return false if memory
 * ran out. They are safe to call from several threads, and cheap after the first time. */
bool cp_tables_build(const cp_curve *c);
bool cp_tables_build_rows(const cp_curve *c);

#endif
