#include "field/portable.h"

/* r = t mod p, for t + carry R < 2p. */
static void subtract_once(limb *r, const limb *t, limb carry, const field *f) {
    limb less[CP_PRIME_LIMBS];
    limb borrow = 0;
    const size_t n = f->limbs;
    for (size_t i = 0; i < n; i++) {
        double_limb difference = (double_limb)t[i] - f->p[i] - borrow;
        less[i] = (limb)difference;
        borrow = (limb)(difference >> 64) & 1;
    }
    limb keep = opaque(0 - (borrow & ~carry));
    for (size_t i = 0; i < n; i++) {
        r[i] = (t[i] & keep) | (less[i] & ~keep);
    }
}

/* Each round sets t = (t + a b[i] + m p) / 2^64, so t ends below a b / R + p < 2p. */
static void multiply(limb *r, const limb *a, const limb *b, const field *f) {
    limb t[CP_PRIME_LIMBS + 1] = {0};
    const size_t n = f->limbs;
    for (size_t i = 0; i < n; i++) {
        double_limb sum = (double_limb)a[0] * b[i] + t[0];
        limb m = (limb)sum * f->minus_p_inverse;
        double_limb reduced = (double_limb)m * f->p[0] + (limb)sum;
        for (size_t j = 1; j < n; j++) {
            sum = (double_limb)a[j] * b[i] + t[j] + (limb)(sum >> 64);
            reduced = (double_limb)m * f->p[j] + (limb)sum + (limb)(reduced >> 64);
            t[j - 1] = (limb)reduced;
        }
        double_limb top = (sum >> 64) + (reduced >> 64) + t[n];
        t[n - 1] = (limb)top;
        t[n] = (limb)(top >> 64);
    }
    subtract_once(r, t, t[n], f);
}

static void square(limb *r, const limb *a, const field *f) {
    multiply(r, a, a, f);
}

static void add(limb *r, const limb *a, const limb *b, const field *f) {
    double_limb sum = 0;
    for (size_t i = 0; i < f->limbs; i++) {
        sum = (sum >> 64) + a[i] + b[i];
        r[i] = (limb)sum;
    }
    subtract_once(r, r, (limb)(sum >> 64), f);
}

static void subtract(limb *r, const limb *a, const limb *b, const field *f) {
    limb borrow = 0;
    for (size_t i = 0; i < f->limbs; i++) {
        double_limb difference = (double_limb)a[i] - b[i] - borrow;
        r[i] = (limb)difference;
        borrow = (limb)(difference >> 64) & 1;
    }
    limb negative = opaque(0 - borrow);
    double_limb sum = 0;
    for (size_t i = 0; i < f->limbs; i++) {
        sum = (sum >> 64) + r[i] + (f->p[i] & negative);
        r[i] = (limb)sum;
    }
}

const field_kernels cp_portable_kernels = {
    .mul = multiply, .sqr = square, .add = add, .sub = subtract};
