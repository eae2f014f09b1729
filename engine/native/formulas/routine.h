/* What an algorithm is given for one case, and what it gives back. */
#ifndef CP_ROUTINE_H
#define CP_ROUTINE_H

#include "formulas/element.h"
#include "scalars/recodings.h"

/* Marks a step of a chain, for the counting build. */
#ifndef COUNT
#define COUNT(step) ((void)0)
#endif

/* A point record, not yet checked against the curve. */
typedef struct {
    word tag;
    fe x, y;
} record;

typedef struct operands {
    scalar k, l;
    record p, q;
} operands;

/* The point (x/z, y/z), or infinity if z = 0. Only Edwards formulas use t = x y / z. */
typedef struct point {
    fe x, y, z, t;
} point;

/* As `routine`, in either layout. */
typedef mask formula(const cp_curve *c, point *r, const operands *in);

static inline void point_move_if(point *r, const point *p, mask chosen) {
    fe_move_if(&r->x, &p->x, chosen);
    fe_move_if(&r->y, &p->y, chosen);
    fe_move_if(&r->z, &p->z, chosen);
    fe_move_if(&r->t, &p->t, chosen);
}

#endif
