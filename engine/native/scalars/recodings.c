#include "scalars/recodings.h"

/* Loads r->k, and sets FLAG_VALID in r->l if 0 < k < n. */
static void load_key(const cp_curve *c, recoded *r, cp_number k) {
    integer difference;
    const limb fits = cp_integer_load(&r->k, k);
    const limb below_n = cp_integer_sub(&difference, &r->k, &c->order);
    const limb nonzero = ~cp_integer_is_zero(&r->k);
    integer_put_bit(&r->l, FLAG_VALID, fits & below_n & nonzero);
}

/* Replaces an even r->k by n - k, and then sets FLAG_NEGATED in r->l. */
static void make_odd(const cp_curve *c, recoded *r) {
    integer complement;
    const limb even = opaque(integer_bit(&r->k, 0) - 1);
    cp_integer_sub(&complement, &c->order, &r->k);
    cp_integer_move_if(&r->k, &complement, even);
    integer_put_bit(&r->l, FLAG_NEGATED, even);
}

void cp_recode_odd_key(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    (void)l;
    load_key(c, r, k);
    make_odd(c, r);
    r->bits = c->order_bits;
}

void cp_recode_fixed_length(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    (void)l;
    /* The least alpha for which alpha n + 1 and alpha n + n have one length: 3 at most. */
    integer offset, lowest, highest = c->order;
    do {
        offset = highest;
        cp_integer_add(&lowest, &offset, &(integer){{1}});
        cp_integer_add(&highest, &offset, &c->order);
        r->bits = cp_integer_bits_var(&highest);
    } while (cp_integer_bits_var(&lowest) != r->bits);
    load_key(c, r, k);
    cp_integer_add(&r->k, &r->k, &offset);
}

/* Algorithm 8. `carry` stands for its c, less the bits of k that are still to be read. */
void cp_recode_comb(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    (void)l;
    cp_integer_reduce(&r->k, k, &c->order);
    make_odd(c, r);
    const integer odd = r->k;
    const size_t d = c->comb.d, length = d * c->comb.w;
    r->k = (integer){0};
    for (size_t i = 0; i + 1 < d; i++) {
        integer_put_bit(&r->k, i, ~integer_bit(&odd, i + 1));
    }
    const integer signs = r->k;
    limb carry = 0, digits = 0;
    size_t column = 0; /* i mod d, without a division */
    for (size_t i = d; i < length; i++) {
        const limb sum = integer_bit(&odd, i) + carry;
        carry = (sum >> 1) | (sum & integer_bit(&signs, column));
        digits |= (sum & 1) << (i % 64);
        if (i % 64 == 63 || i + 1 == length) {
            r->k.limbs[i / 64] |= digits;
            digits = 0;
        }
        column = column + 1 < d ? column + 1 : 0;
    }
    integer_put_bit(&r->k, length, carry);
    r->bits = length + 1;
}

void cp_recode_base(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    cp_integer_reduce(&r->k, k, &c->order);
    make_odd(c, r);
    r->k.limbs[0] ^= integer_bit(&r->l, FLAG_NEGATED);
    cp_integer_reduce(&r->l, l, &c->group_order);
    r->bits = cp_integer_bits_var(&c->group_order);
}

void cp_recode_reduced(const cp_curve *c, recoded *r, cp_number k, cp_number l) {
    cp_integer_reduce(&r->k, k, &c->group_order);
    cp_integer_reduce(&r->l, l, &c->group_order);
    r->bits = cp_integer_bits_var(&c->group_order);
}
