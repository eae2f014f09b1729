/* BCLN's Edwards formulas: Algorithms 5 and 14 to 17. For a != -1 they are Hisil, Wong, Carter and
 * Dawson's, with one product more. An addition that fails leaves every coordinate 0, and
 * later steps keep it so. */
#ifndef CP_EXTENDED_H
#define CP_EXTENDED_H

#include "formulas/wide.h"

static inline bool is_twisted(const cp_curve *c) {
    return c->a.small == -1;
}

/* p becomes the point with x = u / g and y = v / f. */
static void extended_finish(const cp_curve *c, wide *p, const fe *f, const fe *g) {
    fe_mul(c, &p->x, &p->u, f);
    fe_mul(c, &p->y, &p->v, g);
    fe_mul(c, &p->z, f, g);
}

/* Sets p->u = 2 x y, plus = y^2 + a x^2, minus = y^2 - a x^2 and rest = 2 z^2 - plus. */
static void extended_squares(const cp_curve *c, wide *p, fe *plus, fe *minus, fe *rest) {
    fe xx, yy;
    fe_sqr(c, &xx, &p->x);
    fe_sqr(c, &yy, &p->y);
    fe_sqr(c, rest, &p->z);
    fe_add(c, &p->u, &p->y, &p->y);
    fe_mul(c, &p->u, &p->u, &p->x);
    if (!is_twisted(c)) {
        fe_scale(c, &xx, &xx, &c->a);
    }
    fe_add(c, is_twisted(c) ? minus : plus, &yy, &xx);
    fe_sub(c, is_twisted(c) ? plus : minus, &yy, &xx);
    fe_add(c, rest, rest, rest);
    fe_sub(c, rest, rest, plus);
}

/* Algorithm 14. Right for every point. */
static void extended_double(const cp_curve *c, wide *p) {
    if (RAN_FUSED(c, extended_double, p, NULL, NULL)) {
        return;
    }
    fe f, g;
    extended_squares(c, p, &g, &p->v, &f);
    extended_finish(c, p, &f, &g);
}

/* The 4-isogeny from the curve (a, d) to (-a, d - a). Taken from there, it is the dual. */
static void four_isogeny(const cp_curve *c, wide *p) {
    fe f, g;
    extended_squares(c, p, &p->v, &g, &f);
    extended_finish(c, p, &f, &g);
}

/* z times an entry's z, or what an affine entry would hold there. */
static void times_entry_z(const cp_curve *c, fe *r, const fe *z, const wide *q, bool affine) {
    if (!affine) {
        fe_mul(c, r, z, &q->z);
    } else if (is_twisted(c)) {
        fe_add(c, r, z, z);
    } else {
        *r = *z;
    }
}

/* For any a: cross = x1 y2 + y1 x2 and diagonal = y1 y2 - a x1 x2; for the dual law, each with the
 * other sign. If a = -1 both come out doubled, like the entry's z and t. */
static void extended_products(const cp_curve *c, fe *cross, fe *diagonal, const wide *p,
                              const wide *q, bool dual) {
    fe s, t;
    if (is_twisted(c)) {
        fe_add(c, &s, &p->y, &p->x);
        fe_sub(c, &t, &p->y, &p->x);
        fe_mul(c, &s, &s, dual ? &q->y : &q->x);
        fe_mul(c, &t, &t, dual ? &q->x : &q->y);
        fe_sub(c, cross, &s, &t);
        fe_add(c, diagonal, &s, &t);
        return;
    }
    if (dual) {
        fe_sub(c, &s, &p->x, &p->y);
    } else {
        fe_add(c, &s, &p->x, &p->y);
    }
    fe_add(c, &t, &q->x, &q->y);
    fe_mul(c, cross, &s, &t);
    fe_mul(c, &s, &p->x, &q->x);
    fe_mul(c, &t, &p->y, &q->y);
    fe_sub(c, cross, cross, &s);
    if (dual) {
        fe_add(c, cross, cross, &t);
    } else {
        fe_sub(c, cross, cross, &t);
    }
    fe_scale(c, &s, &s, &c->a);
    if (dual) {
        fe_add(c, diagonal, &t, &s);
    } else {
        fe_sub(c, diagonal, &t, &s);
    }
}

/* p += the entry q: Algorithm 15, or 16 if q is affine. It cannot double. */
static void extended_add(const cp_curve *c, wide *p, const wide *q, bool affine) {
    CHECK(disjoint(p, sizeof *p, q, sizeof *q));
    if (!affine && RAN_FUSED(c, extended_add, p, q, NULL)) {
        return;
    }
    if (affine && RAN_FUSED(c, extended_add_affine, p, q, NULL)) {
        return;
    }
    fe f, g, tz, zt;
    fe_mul(c, &tz, &p->u, &p->v);
    times_entry_z(c, &tz, &tz, q, affine);
    fe_mul(c, &zt, &p->z, &q->u);
    extended_products(c, &f, &g, p, q, true);
    fe_add(c, &p->u, &tz, &zt);
    fe_sub(c, &p->v, &tz, &zt);
    extended_finish(c, p, &f, &g);
}

/* Algorithm 17. It has no exception among points of odd order. */
static void unified_add(const cp_curve *c, wide *p, const wide *q, bool affine) {
    CHECK(disjoint(p, sizeof *p, q, sizeof *q));
    if (affine && RAN_FUSED(c, unified_add, p, q, NULL)) {
        return;
    }
    fe f, g, tt, zz;
    fe_mul(c, &tt, &p->u, &p->v);
    times_entry_z(c, &zz, &p->z, q, affine);
    fe_mul(c, &tt, &tt, &q->u);
    extended_products(c, &p->u, &p->v, p, q, false);
    fe_scale(c, &tt, &tt, &c->b);
    fe_sub(c, &f, &zz, &tt);
    fe_add(c, &g, &zz, &tt);
    extended_finish(c, p, &f, &g);
}

/* Makes p a table entry, in the form that wide.h describes. */
static void extended_entry(const cp_curve *c, wide *p) {
    fe_mul(c, &p->u, &p->u, &p->v);
    if (is_twisted(c)) {
        const fe x = p->x;
        fe_add(c, &p->x, &p->y, &x);
        fe_sub(c, &p->y, &p->y, &x);
        fe_add(c, &p->z, &p->z, &p->z);
        fe_add(c, &p->u, &p->u, &p->u);
    }
}

/* Algorithm 5: the entries p, 3 p, 5 p, ... */
static void extended_table(const cp_curve *c, wide *table, size_t count, const wide *p) {
    wide twice = *p, multiple = *p;
    extended_double(c, &twice);
    extended_entry(c, &twice);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            extended_add(c, &multiple, &twice, false);
        }
        table[i] = multiple;
        extended_entry(c, &table[i]);
    }
}

#endif
