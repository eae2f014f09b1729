/* A field chosen at run time: its kernels, and the operations that are not worth a kernel.
 * Results may alias operands. Functions run in constant time unless their name ends in _var. */
#ifndef CP_FIELD_H
#define CP_FIELD_H

#include "curveproof.h"
#include "field/limbs.h"

#define CP_MAX_LIMBS 9

typedef struct field field;

typedef void field_mul(limb *r, const limb *a, const limb *b, const field *f);
typedef void field_sqr(limb *r, const limb *a, const field *f);
typedef void field_mul_word(limb *r, const limb *a, limb b); /* b < 2^31 */
typedef field_mul field_add;
typedef field_mul field_sub;
typedef field_mul field_sub_twice;
typedef field_sqr field_half;
typedef field_sqr field_triple_half;

typedef struct {
    field_mul *mul;
    field_sqr *sqr;
    field_add *add;
    field_sub *sub;
    field_mul_word *mul_word; /* NULL if there is none */
    field_half *half;
    field_triple_half *triple_half; /* 3 a / 2 */
    field_sub_twice *sub_twice;     /* a - 2 b */
} field_kernels;

enum { LANE_RADIX = 52, LANE_LIMBS = 11 };

/* A prime field for eight elements at once. codegen/lanes.py states the form and the bounds. */
typedef struct {
    field_kernels op;
    field_mul *montgomery_mul;
    size_t limbs;
    limb p[LANE_LIMBS], one[LANE_LIMBS], into[LANE_LIMBS], out_of[LANE_LIMBS];
} lane_field;

/* With R = 2^(64 limbs), an element a is held as a R mod p (Montgomery form), or as any value
 * below R that is congruent to a (plain form; for 2^127 - 1, any up to p; for 2^521 - 1, any below
 * 2^530). */
struct field {
    field_kernels op;
    const field *base; /* F_p, if this is F_p^2; the members after `one` are then unused */
    size_t limbs;
    size_t size;             /* of an element, in bytes */
    const lane_field *lanes; /* NULL if there are none */
    limb one[CP_MAX_LIMBS];

    cp_backend backend;
    bool montgomery_form;
    bool products_below_2p;         /* in plain form, when one factor is 1 */
    const field_kernels *quadratic; /* for F_p^2 over this field */
    limb p[CP_MAX_LIMBS];
    limb minus_p_inverse;             /* mod 2^64 */
    limb into[CP_MAX_LIMBS];          /* a Montgomery product with this gives the held form */
    limb out_of[CP_MAX_LIMBS];        /* and with this, the least residue */
    size_t two_adicity;               /* p - 1 = 2^two_adicity t, with t odd */
    limb root_of_unity[CP_MAX_LIMBS]; /* of order 2^two_adicity */
};

typedef struct {
    limb p[CP_MAX_LIMBS];
    bool montgomery_form, products_below_2p;
    field_kernels op;
    field_kernels quadratic; /* all NULL if F_p^2 has none of its own */
    lane_field lanes;
} generated_field;

extern const generated_field cp_generated_fields[];
extern const size_t cp_generated_field_count;

/* Montgomery form with a run-time modulus. In `mul`, one operand may be anything below R. */
extern const field_kernels cp_portable_kernels;
extern const field_kernels cp_quadratic_kernels;

bool cp_field_init(field *f, cp_number p, cp_backend backend);
bool cp_field_init_quadratic(field *f, const field *base);
void cp_field_supply_merged(field *f); /* fills in half, triple_half and sub_twice if need be */

void cp_field_from_number(limb *r, const limb *number, const field *f); /* of f->size bytes */
void cp_field_load(limb *r, const uint8_t *bytes, const field *f);
void cp_field_store(uint8_t *bytes, const limb *a, const field *f);
void cp_field_residue(limb *r, const limb *a, const field *f);  /* out of the held form */
limb cp_field_is_zero(const limb *a, const field *f);           /* all ones or zero */
void cp_field_to_lanes(limb *r, const limb *a, const field *f); /* LANE_LIMBS limbs */
void cp_field_negate(limb *r, const limb *a, const field *f);

void cp_field_invert(limb *r, const limb *a, const field *f); /* zero gives zero */
bool cp_field_sqrt_var(limb *r, const limb *a, const field *f);
bool cp_field_find_root_of_unity_var(field *f);

void cp_quadratic_invert(limb *r, const limb *a, const field *f);
bool cp_quadratic_sqrt_var(limb *r, const limb *a, const field *f);

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
static inline limb opaque(limb value) {
    __asm__("" : "+r"(value));
    return value;
}

#endif
