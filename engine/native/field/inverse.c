/* Constant-time inversion by Bernstein and Yang's divsteps, starting from delta = 1/2.
 *
 * (f, g) starts as (p, a) and ends as (+-1, 0). Throughout, f = d a and g = e a (mod p). */
#include "field/inverse.h"

enum {
    THIRD = 20,        /* so many divsteps fit in one word together with their matrix */
    RADIX = 3 * THIRD, /* divsteps in a round, and bits in a digit */
    MAX_DIGITS = (64 * CP_PRIME_LIMBS + 8) / RADIX + 1
};

#define DIGIT_MASK ((INT64_C(1) << RADIX) - 1)

__extension__ typedef __int128 wide;

/* After s steps, 2^s (f, g) = (u f + v g, q f + r g), and each row's 1-norm is at most 2^s. */
typedef struct {
    int64_t u, v, q, r;
} matrix;

/* Removes the lowest 21 bits from `packed`, and returns them as a signed number. */
static inline int64_t take_field(int64_t *packed) {
    int64_t value = (int64_t)((limb)*packed << 43) >> 43;
    *packed = (*packed - value) >> 21;
    return value;
}

/* One divstep, where `zeta` stands for -delta - 1/2:
 *   g even:               (f, g) becomes (f, g / 2)
 *   g odd and delta > 0:  (f, g) becomes (g, (g - f) / 2)
 *   g odd otherwise:      (f, g) becomes (f, (g + f) / 2)
 * Conditional moves take a third less time than masks. They are written in assembly, because a
 * compiler is free to turn a conditional move into a branch. */
static inline void divstep(int64_t *zeta, int64_t *f, int64_t *g) {
    int64_t z = *zeta, old_f = *f, sum;
#ifdef CP_HAVE_ADX
    int64_t swaps = 0;
    sum = *g + old_f;
    z -= 1;
    __asm__("test %[zeta], %[zeta]; cmovs %[less], %[sum];"
            "test $1, %b[g]; cmovz %[g], %[sum]; cmovnz %[zeta], %[swaps];"
            "test %[swaps], %[swaps]; cmovs %[g], %[f]; cmovs %[flipped], %[z]"
            : [sum] "+&r"(sum), [swaps] "+&r"(swaps), [f] "+&r"(old_f), [z] "+&r"(z)
            : [g] "r"(*g), [less] "r"(*g - old_f), [zeta] "r"(*zeta), [flipped] "r"(-2 - *zeta)
            : "cc");
    *f = old_f;
    *zeta = z;
#else
    const int64_t positive = (int64_t)opaque((limb)(z >> 63)); /* a mask: whether delta > 0 */
    const int64_t odd = (int64_t)opaque(0 - (*g & 1));
    const int64_t signed_f = (old_f ^ positive) - positive; /* -f if delta > 0, else f */
    sum = *g + (signed_f & odd);
    *f ^= (old_f ^ *g) & positive & odd;
    *zeta = (z ^ (positive & odd)) - 1;
#endif
    *g = sum >> 1;
}

/* Takes THIRD divsteps on the low bits of f and g, and returns their matrix.
 * One word holds the low bits of f and, above them, f's row of the matrix; another does so for g.
 * The rows are negated, because 21 signed bits can hold -2^20 but not 2^20. */
static inline matrix third_of_round(int64_t *zeta, limb f_low, limb g_low) {
    const limb low = (1U << THIRD) - 1;
    int64_t f = (int64_t)(f_low & low) - (INT64_C(1) << 41);
    int64_t g = (int64_t)(g_low & low) - (INT64_C(1) << 62);
    int64_t z = *zeta;
#pragma GCC unroll 20
    for (int i = 0; i < THIRD; i++) {
        divstep(&z, &f, &g);
    }
    *zeta = z;
    take_field(&f);
    take_field(&g);
    int64_t u = take_field(&f), q = take_field(&g);
    return (matrix){-u, -f, -q, -g};
}

/* Takes RADIX divsteps on the lowest digits of f and g, and returns their matrix. */
static matrix round_of_divsteps(int64_t *zeta, limb f, limb g) {
    matrix all = {1, 0, 0, 1};
    for (int third = 0; third < 3; third++) {
        matrix m = third_of_round(zeta, f, g);
        limb next_f = ((limb)m.u * f + (limb)m.v * g) >> THIRD;
        g = ((limb)m.q * f + (limb)m.r * g) >> THIRD;
        f = next_f;
        all = (matrix){m.u * all.u + m.v * all.q, m.u * all.v + m.v * all.r,
                       m.q * all.u + m.r * all.q, m.q * all.v + m.r * all.r};
    }
    return all;
}

/* (x, y) = m (x, y) / 2^RADIX, made exact by adding less than 2^RADIX p if `p` is given.
 * Only the top digit is signed. */
__attribute__((always_inline)) static inline void
transform(int64_t *x, int64_t *y, matrix m, size_t digits, const int64_t *p, limb minus_p_inverse) {
    limb x0 = (limb)x[0], y0 = (limb)y[0];
    int64_t for_x = (int64_t)(((limb)m.u * x0 + (limb)m.v * y0) * minus_p_inverse & DIGIT_MASK);
    int64_t for_y = (int64_t)(((limb)m.q * x0 + (limb)m.r * y0) * minus_p_inverse & DIGIT_MASK);
    wide next_x = 0, next_y = 0;
#pragma GCC unroll 5
    for (size_t i = 0; i < digits; i++) {
        next_x += (wide)m.u * x[i] + (wide)m.v * y[i] + (p ? (wide)for_x * p[i] : 0);
        next_y += (wide)m.q * x[i] + (wide)m.r * y[i] + (p ? (wide)for_y * p[i] : 0);
        if (i > 0) {
            x[i - 1] = (int64_t)next_x & DIGIT_MASK;
            y[i - 1] = (int64_t)next_y & DIGIT_MASK;
        }
        next_x >>= RADIX;
        next_y >>= RADIX;
    }
    x[digits - 1] = (int64_t)next_x;
    y[digits - 1] = (int64_t)next_y;
}

/* -1 for a negative digit, and otherwise 1. */
static inline int64_t sign_of(int64_t digit) {
    return (int64_t)opaque((limb)(digit >> 63)) | 1;
}

/* x = sign x + times p. */
static inline void combine(int64_t *x, int64_t sign, int64_t times, const int64_t *p,
                           size_t digits) {
    wide sum = 0;
#pragma GCC unroll 5
    for (size_t i = 0; i < digits; i++) {
        sum = (sum >> RADIX) + (wide)sign * x[i] + (wide)times * p[i];
        x[i] = i + 1 < digits ? (int64_t)sum & DIGIT_MASK : (int64_t)sum;
    }
}

__attribute__((always_inline)) static inline void invert(limb *r, const limb *a, const field *prime,
                                                         size_t digits) {
    const size_t bits = 8 * prime->size;
    int64_t p[MAX_DIGITS] = {0}, f[MAX_DIGITS] = {0}, g[MAX_DIGITS] = {0};
    int64_t d[MAX_DIGITS] = {0}, e[MAX_DIGITS] = {1};
    limb number[CP_PRIME_LIMBS] = {0};
    cp_field_residue(number, a, prime);
    repack((limb *)p, digits, RADIX, prime->p, prime->limbs, 64);
    repack((limb *)f, digits, RADIX, prime->p, prime->limbs, 64);
    repack((limb *)g, digits, RADIX, number, prime->limbs, 64);

    /* Wuille's bound on the divsteps that numbers of this size need: 590 for 256 bits. */
    const size_t steps = (45907 * bits + 26313) / 19929;
    int64_t zeta = -1;
    for (size_t done = 0; done < steps; done += RADIX) {
        matrix m = round_of_divsteps(&zeta, (limb)f[0], (limb)g[0]);
        transform(f, g, m, digits, NULL, 0);
        transform(d, e, m, digits, p, prime->minus_p_inverse);
    }

    /* Each of at most 23 rounds added less than p to |d|, so halving steps bring it to [0, p). */
    combine(d, sign_of(f[digits - 1]), 0, p, digits);
    for (int64_t times = 16; times > 0; times /= 2) {
        combine(d, 1, -times * sign_of(d[digits - 1]), p, digits);
    }
    const int64_t is_negative = (int64_t)((limb)d[digits - 1] >> 63);
    combine(d, 1, is_negative, p, digits);
    repack(number, prime->limbs, 64, (limb *)d, digits, RADIX);
    cp_field_from_number(r, number, prime);
}

void cp_prime_invert(limb *r, const limb *a, const field *f) {
    CHECK(!f->base);
    const size_t digits = (8 * f->size + 8) / RADIX + 1;
    if (digits == 5) { /* about 256 bits, with the loops unrolled */
        invert(r, a, f, 5);
    } else {
        invert(r, a, f, digits);
    }
}
