/* Formulas that the generator also emits whole, as one assembly function, for a few curves.
 * It takes them from the C by running trace.c, so each is still written once. */
#ifndef CP_FUSED_H
#define CP_FUSED_H

#include "field/field.h"

/* Takes the formula's own pointer arguments, which do not overlap, and its masks. Elements are
 * within the bound of the held form, before and after. */
typedef void fused_step(void *first, const void *second, const void *third, limb first_mask,
                        limb second_mask);

/* Each is named for its formula. */
#define FUSED_STEPS(X)                                                                             \
    X(longa_double)                                                                                \
    X(chudnovsky_double_add)                                                                       \
    X(chudnovsky_double_add_affine)                                                                \
    X(chudnovsky_add) /* of an affine entry */                                                     \
    X(jacobian_double)                                                                             \
    X(rcb_add) /* with r = p */                                                                    \
    X(extended_double)                                                                             \
    X(extended_add)                                                                                \
    X(extended_add_affine)                                                                         \
    X(unified_add) /* of an affine entry */                                                        \
    X(edwards_double_projective)                                                                   \
    X(edwards_double_extended)                                                                     \
    X(edwards_add)     /* with r = p, where one law suffices */                                    \
    X(montgomery_step) /* p and q are products, or as fe_load left them */                         \
    X(x_add)           /* with r = p */                                                            \
    X(djb_step)

#define FUSED_MEMBER(step) fused_step *step;

/* NULL where the curve has none. */
typedef struct {
    FUSED_STEPS(FUSED_MEMBER)
} fused_steps;

enum {
    TUNING_PLAIN, /* timed on Zen 5 */
    TUNING_DUAL,  /* for Zen 3 and Zen 4: four-limb rows are summed by adcx and adox */
    TUNING_INTEL, /* timed on Ice Lake, and on a later Xeon */
    TUNINGS
};

typedef struct {
    limb p[CP_MAX_LIMBS], a[CP_MAX_LIMBS], b[CP_MAX_LIMBS]; /* least residues */
    cp_model model;
    int degree;
    fused_steps steps[TUNINGS];
    fused_steps in_lanes;    /* a mask is passed as one bit for each lane */
    fused_step *packed_step; /* montgomery_step as in formulas/packed_ladder.h, or NULL */
} fused_curve;

extern const fused_curve cp_fused_curves[];
extern const size_t cp_fused_curve_count;

/* Runs the fused step if the curve has one, and says whether it did. A formula starts with
 * `if (RAN_FUSED(...)) return;`, or with RAN_MASKED if it takes masks. */
#define RAN_FUSED(c, step, first, second, third)                                                   \
    RAN_MASKED(c, step, first, second, third, (mask){0}, (mask){0})
#ifdef CP_COUNTING
#define RAN_MASKED(c, step, ...) false
#else
#define RAN_MASKED(c, step, first, second, third, first_mask, second_mask)                         \
    run_if_present(steps_of(c)->step, first, second, third, step_mask(first_mask),                 \
                   step_mask(second_mask))

static inline bool run_if_present(fused_step *step, void *first, const void *second,
                                  const void *third, limb first_mask, limb second_mask) {
    if (!step) {
        return false;
    }
    CHECK(first != second && first != third);
    step(first, second, third, first_mask, second_mask);
    return true;
}
#endif

#endif
