/* The counting build: the same formulas, compiled once more with a counter on each operation. */
#ifndef CP_COUNTING_H
#define CP_COUNTING_H

#include "curve.h"

/* In the order of counts.py's Counts. */
typedef enum {
    COUNTED_MUL,
    COUNTED_SQR,
    COUNTED_BY_A,
    COUNTED_BY_B, /* or by 3 b, or by an Edwards curve's d */
    COUNTED_BY_OTHER,
    COUNTED_SUM,
    COUNTED_DIFFERENCE,
    COUNTED_HALF,
    COUNTED_INVERSE,
    COUNTED_DBL,
    COUNTED_ADD,
    COUNTED_DBLADD,
    COUNTED_KINDS
} counted;

/* To put in a curve's `formulas`: every algorithm, or single formulas as the routine "formula". */
extern const formulas cp_counted_algorithms, cp_counted_formulas;

/* Copies out this thread's counts, and sets them to zero. */
void cp_take_counts(size_t counts[COUNTED_KINDS]);

#endif
