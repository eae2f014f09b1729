/* Arithmetic on the elements of a field by themselves, with no curve. */
#include "field/field.h"

#include <stdlib.h>
#include <string.h>

struct cp_field {
    field f;
    field prime_field; /* the same as f in degree 1 */
};

static bool init(cp_field *opened, cp_number p, int degree, cp_backend backend) {
    if (!cp_field_init(&opened->prime_field, p, backend)) {
        return false;
    }
    if (degree == 2) {
        return cp_field_init_quadratic(&opened->f, &opened->prime_field);
    }
    opened->f = opened->prime_field;
    return degree == 1;
}

cp_status cp_field_open(cp_field **opened, cp_number p, int degree, cp_backend backend) {
    cp_field *fresh = calloc(1, sizeof *fresh);
    if (!fresh) {
        return CP_NO_MEMORY;
    }
    if (!init(fresh, p, degree, backend == CP_BACKEND_AUTO ? cp_best_backend() : backend)) {
        free(fresh);
        return CP_BAD_FIELD;
    }
    *opened = fresh;
    return CP_OK;
}

void cp_field_close(cp_field *opened) {
    free(opened);
}

cp_backend cp_field_backend(const cp_field *opened) {
    return opened->prime_field.backend;
}

size_t cp_element_size(const cp_field *opened) {
    return opened->f.size;
}

/* r = a 256^size + b, in a prime field. */
static void join_halves(limb *r, const limb *a, const limb *b, const field *f) {
    uint8_t largest[CP_MAX_LIMBS * sizeof(limb)];
    limb shift[CP_MAX_LIMBS];
    memset(largest, 0xff, sizeof largest);
    cp_field_load(shift, largest, f);
    f->op.add(shift, shift, f->one, f);
    f->op.mul(r, a, shift, f);
    f->op.add(r, r, b, f);
}

/* Replaces a with the result. Returns false if there is none. */
static bool compute(cp_field_routine routine, limb *a, const limb *b, const field *f) {
    switch (routine) {
    case CP_FIELD_ADD:
        f->op.add(a, a, b, f);
        return true;
    case CP_FIELD_SUB:
        f->op.sub(a, a, b, f);
        return true;
    case CP_FIELD_MUL:
        f->op.mul(a, a, b, f);
        return true;
    case CP_FIELD_REDUCE:
        join_halves(a, a, b, f);
        return true;
    case CP_FIELD_SQUARE:
        f->op.sqr(a, a, f);
        return true;
    case CP_FIELD_INVERT:
        cp_field_invert(a, a, f);
        return true;
    case CP_FIELD_SQRT:
        return cp_field_sqrt_var(a, a, f);
    }
    return false;
}

cp_status cp_field_run(const cp_field *opened, cp_field_routine routine, size_t count,
                       const uint8_t *a, const uint8_t *b, uint8_t *out) {
    const field *f = &opened->f;
    const bool takes_b = routine <= CP_FIELD_REDUCE;
    if ((unsigned)routine > CP_FIELD_SQRT || (routine == CP_FIELD_REDUCE && f->base)) {
        return CP_NO_ROUTINE;
    }
    if (count > 0 && (!a || (takes_b && !b))) {
        return CP_MISSING_OPERAND;
    }
    for (size_t i = 0; i < count; i++) {
        limb left[CP_MAX_LIMBS] = {0}, right[CP_MAX_LIMBS] = {0};
        uint8_t *record = out + i * (1 + f->size);
        cp_field_load(left, a + i * f->size, f);
        if (takes_b) {
            cp_field_load(right, b + i * f->size, f);
        }
        if (compute(routine, left, right, f)) {
            record[0] = CP_TAG_AFFINE;
            cp_field_store(record + 1, left, f);
        } else {
            record[0] = CP_TAG_REJECTED;
            memset(record + 1, 0, f->size);
        }
    }
    return CP_OK;
}
