/* Numbers as arrays of limbs, least significant first, and as big-endian bytes. */
#ifndef CP_LIMBS_H
#define CP_LIMBS_H

#include "checks.h"

typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
static inline limb opaque(limb value) {
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if the value is zero, and otherwise zero. */
static inline limb zero_mask(limb value) {
    const limb is_nonzero = (value | (0 - value)) >> 63; /* one of the two has its top bit set */
    return opaque(is_nonzero - 1);
}

/* Reads limb `index` of a number of `size` bytes. Requires 8 index < size.
 * A whole limb has a loop of its own, which compilers turn into one load. */
static inline limb big_endian_limb(const uint8_t *bytes, size_t size, size_t index) {
    CHECK(8 * index < size);
    const size_t end = size - 8 * index;
    limb value = 0;
    if (end >= 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            value = value << 8 | (bytes + end - 8)[i];
        }
        return value;
    }
    for (size_t i = 0; i < end; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* Reads a whole number. r has room for `size` bytes, rounded up to limbs. */
static inline void read_big_endian(limb *r, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; 8 * i < size; i++) {
        r[i] = big_endian_limb(bytes, size, i);
    }
}

/* Writes limb `index`, or as much of it as the number has room for. Requires 8 index < size. */
static inline void put_big_endian_limb(uint8_t *bytes, size_t size, size_t index, limb value) {
    CHECK(8 * index < size);
    const size_t end = size - 8 * index;
    if (end >= 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            (bytes + end - 8)[i] = (uint8_t)(value >> (56 - 8 * i));
        }
        return;
    }
    for (size_t i = end; i-- > 0; value >>= 8) {
        bytes[i] = (uint8_t)value;
    }
}

/* Rewrites `count` digits of `bits` bits each as `new_count` digits of `new_bits` bits.
 * Both widths are 64 at most. r does not overlap a. */
static inline void repack(limb *r, size_t new_count, unsigned new_bits, const limb *a, size_t count,
                          unsigned bits) {
    CHECK(bits <= 64 && new_bits <= 64);
    CHECK(disjoint(r, new_count * sizeof *r, a, count * sizeof *a));
    double_limb pending = 0; /* bits that have been read and not yet written */
    size_t pending_bits = 0;
    size_t next = 0;
    for (size_t i = 0; i < new_count; i++) {
        while (pending_bits < new_bits) {
            if (next < count) {
                pending |= (double_limb)a[next] << pending_bits;
            }
            pending_bits += bits;
            next++;
        }
        r[i] = (limb)pending & (UINT64_MAX >> (64 - new_bits));
        pending >>= new_bits;
        pending_bits -= new_bits;
    }
}

#endif
