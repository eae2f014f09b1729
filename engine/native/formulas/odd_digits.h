/* A scalar as signed odd digits of one width. */
#ifndef CP_ODD_DIGITS_H
#define CP_ODD_DIGITS_H

#include "formulas/routine.h"

enum {
    WINDOW_STEP = 5,                       /* the paper's w - 1 */
    WINDOW_POINTS = 1 << (WINDOW_STEP - 1) /* P, 3P, ..., (2^(w-1) - 1) P */
};

typedef struct {
    word index; /* the digit is 2 index + 1, or its negative */
    mask negative;
} odd_digit;

/* BCLN Algorithm 6 for k | 1, in closed form: a digit is its w bits, made odd, less 2^(w-1).
 * The top digit has nothing taken from it. */
static inline odd_digit digit_of_width(const scalar *k, size_t position, bool top, unsigned step) {
    word bits = scalar_bits(k, position + 1, step);
    mask negative = top ? (mask){0} : ~mask_of(bits >> (step - 1));
    /* A negative digit counts down from the top of the table, so its bits are inverted. */
    const word index = (bits ^ negative) & ((1U << (step - 1)) - 1);
    return (odd_digit){index, negative};
}

static inline odd_digit window_digit(const scalar *k, size_t position, bool top) {
    return digit_of_width(k, position, top, WINDOW_STEP);
}

/* r = the first coordinates of the digit's entry in a table of points. */
#define SELECT_ENTRY(c, r, coordinates, table, digit)                                              \
    fe_select(c, (fe *)(r), coordinates, (table_view){table, sizeof *(table), WINDOW_POINTS},      \
              (digit).index)

static inline size_t top_digit_position(size_t bits) {
    return bits ? (bits - 1) / WINDOW_STEP * WINDOW_STEP : 0;
}

#endif
