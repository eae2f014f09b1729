/* The five coordinates that BCLN's formulas work in. */
#ifndef CP_WIDE_H
#define CP_WIDE_H

#include "formulas/routine.h"

/* A running point, or an entry of a table.
 *   Weierstrass: Jacobian x, y, z. An entry also has u = z^2 and v = z^3 (Chudnovsky).
 *   Edwards: extended x, y, z, with t = u v. An entry has t in u alone, and if a = -1 it holds
 *            y + x, y - x, 2 z and 2 t.
 * An affine entry has z = 1. A formula that is called with `affine` set does not read its z.
 * In an addition, the running point and the entry do not overlap. */
typedef struct {
    fe x, y, z, u, v;
} wide;

static void wide_move_if(wide *r, const wide *p, mask chosen) {
    fe_move_if(&r->x, &p->x, chosen);
    fe_move_if(&r->y, &p->y, chosen);
    fe_move_if(&r->z, &p->z, chosen);
    fe_move_if(&r->u, &p->u, chosen);
    fe_move_if(&r->v, &p->v, chosen);
}

#endif
