/* Assertions of what the declarations require: aliasing, and bounds.
 *
 * They exist only in the checking build (cmake -DCURVEPROOF_CHECKING=ON). That build branches on
 * secrets, so it is for tests alone. */
#ifndef CP_CHECKS_H
#define CP_CHECKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef CP_CHECKING
#undef NDEBUG
#include <assert.h>
#define CHECK(condition) assert(condition)
#else
/* The condition is still compiled, so that it cannot go stale, but it is never evaluated. */
#define CHECK(condition) ((void)(false && (condition)))
#endif

/* Whether two blocks of memory share no byte. A null pointer is an empty block. */
static inline bool disjoint(const void *a, size_t a_size, const void *b, size_t b_size) {
    const uintptr_t a_start = (uintptr_t)a;
    const uintptr_t b_start = (uintptr_t)b;
    return !a || !b || a_start + a_size <= b_start || b_start + b_size <= a_start;
}

/* What "r may alias a" means throughout: they are the same object, or do not overlap at all. */
static inline bool same_or_disjoint(const void *r, const void *a, size_t size) {
    return r == a || disjoint(r, size, a, size);
}

#endif
