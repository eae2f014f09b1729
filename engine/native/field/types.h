/* The description of a field that is chosen at run time, and the types of its kernels. */
#ifndef CP_TYPES_H
#define CP_TYPES_H

#include "curveproof.h"
#include "field/limbs.h"

#define CP_PRIME_LIMBS 9 /* of the longest prime */
#define CP_MAX_LIMBS 12  /* of the longest element, which is one of F_p^2 */

typedef struct field field;

/* A kernel is one operation on elements of f->limbs limbs, in constant time. Its operands are
 * within the bound of the held form (see struct field), and so is its result. r may alias them. */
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

/* With R = 2^(64 limbs), an element a is held in one of two forms:
 *   Montgomery form: a R mod p, below p.
 *   Plain form: any value below R that is congruent to a. Two primes have a tighter bound:
 *               up to p for 2^127 - 1, and below 2^530 for 2^521 - 1.
 * An element of F_p^2 is two elements of F_p: c0, then c1. */
struct field {
    field_kernels op;
    const field *base; /* in F_p^2, the field F_p; otherwise NULL */
    size_t limbs;
    size_t size;             /* of an element, in bytes */
    const lane_field *lanes; /* NULL if there are none */
    limb one[CP_MAX_LIMBS];

    /* The remaining members are set in a prime field only. */
    cp_backend backend;
    bool montgomery_form;
    bool products_below_2p;         /* in plain form: whether a product by 1 is below 2p */
    const field_kernels *quadratic; /* for F_p^2 over this field */
    limb p[CP_MAX_LIMBS];
    limb minus_p_inverse;             /* mod 2^64 */
    limb into[CP_MAX_LIMBS];          /* a Montgomery product with this gives the held form */
    limb out_of[CP_MAX_LIMBS];        /* a Montgomery product with this gives the residue */
    size_t two_adicity;               /* p - 1 = 2^two_adicity t, with t odd */
    limb root_of_unity[CP_MAX_LIMBS]; /* of order 2^two_adicity */
};

/* The assembly that codegen/ wrote for one prime. */
typedef struct {
    limb p[CP_MAX_LIMBS];
    bool montgomery_form, products_below_2p;
    field_kernels op;
    field_kernels on_intel;  /* a quicker mul and sqr for Intel's processors, or all NULL */
    field_kernels quadratic; /* all NULL if F_p^2 has none of its own */
    lane_field lanes;        /* all zero for a prime that is only a group's order */
} generated_field;

extern const generated_field cp_generated_fields[];
extern const size_t cp_generated_field_count;

#endif
