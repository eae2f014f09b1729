/* Numbers as arrays of limbs, least significant first, and as big-endian bytes. */
#ifndef CP_LIMBS_H
#define CP_LIMBS_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;

/* Limb `index` of a number of `size` bytes. Compilers make the whole case one load. */
static inline limb big_endian_limb(const uint8_t *bytes, size_t size, size_t index) {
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

static inline void put_big_endian_limb(uint8_t *bytes, size_t size, size_t index, limb value) {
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

/* Rewrites `count` digits of `bits` bits each as `new_count` digits of `new_bits` <= 64. */
static inline void repack(limb *r, size_t new_count, unsigned new_bits, const limb *a, size_t count,
                          unsigned bits) {
    double_limb pending = 0;
    for (size_t i = 0, next = 0, held = 0; i < new_count; i++, held -= new_bits) {
        for (; held < new_bits; held += bits, next++) {
            pending |= next < count ? (double_limb)a[next] << held : 0;
        }
        r[i] = (limb)pending & (UINT64_MAX >> (64 - new_bits));
        pending >>= new_bits;
    }
}

#endif
