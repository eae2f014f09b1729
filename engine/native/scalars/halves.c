#include "scalars/halves.h"

enum { SCALAR_LIMBS = 4, ROUNDING_POINT = 8 /* limbs: `rounding` is scaled by 2^512 */ };

/* halves -= round(m rounding / 2^512) vector, modulo 2^192. */
static void subtract_nearest(integer *halves[2], const integer *m, const integer *rounding,
                             const integer vector[2]) {
    limb product[SCALAR_LIMBS + ROUNDING_LIMBS];
    cp_limbs_multiply(product, m->limbs, SCALAR_LIMBS, rounding->limbs, ROUNDING_LIMBS);
    const limb *whole = product + ROUNDING_POINT;
    integer times = {{whole[0], whole[1], whole[2]}};
    const integer round_up = {
        {product[ROUNDING_POINT - 1] >> 63}}; /* the first bit of the fraction */
    cp_integer_add(&times, &times, &round_up);
    for (size_t i = 0; i < 2; i++) {
        integer multiple = {0};
        cp_limbs_multiply(multiple.limbs, times.limbs, SPLIT_LIMBS, vector[i].limbs, SPLIT_LIMBS);
        cp_integer_sub(halves[i], halves[i], &multiple);
    }
}

/* Only the low SPLIT_LIMBS limbs of the results mean anything. */
void cp_recode_positive_halves(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    (void)l;
    CHECK(c->psi.exists);
    const lattice *zeros = &c->psi.zeros;
    integer m, *halves[2] = {&r->k, &r->l};
    if (k.size > SCALAR_LIMBS * sizeof(limb)) {
        cp_integer_reduce(&m, k, &zeros->modulus);
    } else {
        cp_integer_load(&m, k);
    }
    cp_integer_add(&r->k, &m, &zeros->offset[0]);
    r->l = zeros->offset[1];
    for (size_t i = 0; i < 2; i++) {
        subtract_nearest(halves, &m, &zeros->rounding[i], zeros->basis[i]);
    }
    r->bits = zeros->bits;
}

static void to_sign_and_magnitude(integer *half) {
    const limb negative = opaque(0 - integer_bit(half, 64 * SPLIT_LIMBS - 1));
    cp_integer_negate_if(half, negative);
    cp_integer_add(half, half, half);
    integer_put_bit(half, 0, negative);
}

void cp_recode_signed_halves(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    cp_recode_positive_halves(c, r, k, l);
    to_sign_and_magnitude(&r->k);
    to_sign_and_magnitude(&r->l);
    r->bits++;
}
