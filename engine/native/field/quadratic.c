#include "field/quadratic.h"
#include "field/inverse.h"
#include "field/powers.h"

#include <string.h>

/* Karatsuba: three products. */
static void multiply(limb *r, const limb *a, const limb *b, const field *f) {
    const field *g = f->base;
    const size_t n = g->limbs;
    limb real[CP_MAX_LIMBS], imaginary[CP_MAX_LIMBS], s[CP_MAX_LIMBS], t[CP_MAX_LIMBS];
    g->op.add(s, a, a + n, g);
    g->op.add(t, b, b + n, g);
    g->op.mul(real, a, b, g);
    g->op.mul(imaginary, a + n, b + n, g);
    g->op.mul(s, s, t, g);
    g->op.sub(r, real, imaginary, g);
    g->op.sub(s, s, real, g);
    g->op.sub(r + n, s, imaginary, g);
}

static void square(limb *r, const limb *a, const field *f) {
    const field *g = f->base;
    const size_t n = g->limbs;
    limb sum[CP_MAX_LIMBS], difference[CP_MAX_LIMBS], twice[CP_MAX_LIMBS];
    g->op.add(sum, a, a + n, g);
    g->op.sub(difference, a, a + n, g);
    g->op.add(twice, a, a, g);
    g->op.mul(r + n, twice, a + n, g);
    g->op.mul(r, sum, difference, g);
}

static void add(limb *r, const limb *a, const limb *b, const field *f) {
    const field *g = f->base;
    g->op.add(r, a, b, g);
    g->op.add(r + g->limbs, a + g->limbs, b + g->limbs, g);
}

static void subtract(limb *r, const limb *a, const limb *b, const field *f) {
    const field *g = f->base;
    g->op.sub(r, a, b, g);
    g->op.sub(r + g->limbs, a + g->limbs, b + g->limbs, g);
}

const field_kernels cp_quadratic_kernels = {
    .mul = multiply, .sqr = square, .add = add, .sub = subtract};

/* r = c0^2 + c1^2, in the prime field g. */
static void norm(limb *r, const limb *a, const field *g) {
    limb t[CP_MAX_LIMBS];
    g->op.sqr(t, a + g->limbs, g);
    g->op.sqr(r, a, g);
    g->op.add(r, r, t, g);
}

void cp_quadratic_invert(limb *r, const limb *a, const field *f) {
    const field *g = f->base;
    limb scale[CP_MAX_LIMBS];
    norm(scale, a, g);
    cp_prime_invert(scale, scale, g);
    g->op.mul(r, a, scale, g);
    cp_field_negate(scale, scale, g);
    g->op.mul(r + g->limbs, a + g->limbs, scale, g);
}

/* With m^2 = norm(a): (a + m)^2 = a t for t = 2 (c0 + m), and t or -t is a square in F_p. */
bool cp_quadratic_sqrt_var(limb *r, const limb *a, const field *f) {
    const field *g = f->base;
    limb m[CP_MAX_LIMBS], t[CP_MAX_LIMBS], sum[CP_MAX_LIMBS], divisor[CP_MAX_LIMBS] = {0};
    norm(m, a, g);
    if (!cp_prime_sqrt_var(m, m, g)) {
        return false;
    }
    memcpy(sum, a, f->limbs * sizeof(limb));
    g->op.add(sum, a, m, g);
    if (cp_field_is_zero(sum, g)) {
        g->op.sub(sum, a, m, g);
    }
    g->op.add(t, sum, sum, g);
    if (!cp_prime_sqrt_var(divisor, t, g)) {
        cp_field_negate(t, t, g);
        memset(divisor, 0, sizeof divisor);
        cp_prime_sqrt_var(divisor + g->limbs, t, g);
    }
    cp_quadratic_invert(divisor, divisor, f);
    multiply(r, sum, divisor, f);
    return true;
}
