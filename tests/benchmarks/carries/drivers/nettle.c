/* Nettle, with the parts of GMP that it calls. */
#include <gmp.h>
#include <nettle/curve25519.h>
#include <nettle/curve448.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecdsa.h>

#include "driver.h"

/* Debian builds the archives for executables, so this must be near. Only a misuse would print. */
__attribute__((visibility("hidden"))) void *stderr;

static const struct ecc_curve *find_curve(const char *name) {
    return is(name, "secp224r1")   ? nettle_get_secp_224r1()
           : is(name, "secp256r1") ? nettle_get_secp_256r1()
           : is(name, "secp384r1") ? nettle_get_secp_384r1()
                                   : nettle_get_secp_521r1();
}

static void read_number(mpz_t number, const unsigned char *data, size_t size) {
    nettle_mpz_set_str_256_u(number, size, data);
}

/* Nettle takes only a pair of coordinates. */
static bool read_point(struct ecc_point *point, bytes in, size_t size, mpz_t x, mpz_t y) {
    if (in.size != 1 + 2 * size || in.data[0] != 4) {
        return false;
    }
    read_number(x, in.data + 1, size);
    read_number(y, in.data + 1 + size, size);
    return ecc_point_set(point, x, y);
}

static int exchange(const struct ecc_curve *curve, size_t size, const bytes *in, mpz_t a, mpz_t b,
                    unsigned char *out) {
    struct ecc_scalar key;
    struct ecc_point peer, shared;
    ecc_scalar_init(&key, curve);
    ecc_point_init(&peer, curve);
    ecc_point_init(&shared, curve);
    read_number(a, in[0].data, in[0].size);
    bool ok = ecc_scalar_set(&key, a) && read_point(&peer, in[1], size, a, b);
    if (ok) {
        ecc_point_mul(&shared, &key, &peer);
        ecc_point_get(&shared, a, b);
        nettle_mpz_get_str_256(size, out, a);
    }
    ecc_point_clear(&shared);
    ecc_point_clear(&peer);
    ecc_scalar_clear(&key);
    return ok ? (int)size : REJECTED;
}

static int verify(const struct ecc_curve *curve, size_t size, const bytes *in, mpz_t a, mpz_t b) {
    struct ecc_point key;
    struct dsa_signature sig;
    ecc_point_init(&key, curve);
    dsa_signature_init(&sig);
    bool ok = in[2].size == 2 * size && read_point(&key, in[0], size, a, b);
    if (ok) {
        read_number(sig.r, in[2].data, size);
        read_number(sig.s, in[2].data + size, size);
        ok = ecdsa_verify(&key, in[1].size, in[1].data, &sig);
    }
    dsa_signature_clear(&sig);
    ecc_point_clear(&key);
    return ok ? VERIFIED : REJECTED;
}

static int on_weierstrass(const char *name, const char *op, const bytes *in, unsigned char *out) {
    const struct ecc_curve *curve = find_curve(name);
    size_t size = (ecc_bit_size(curve) + 7) / 8;
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    int result =
        is(op, "ecdh") ? exchange(curve, size, in, a, b, out) : verify(curve, size, in, a, b);
    mpz_clears(a, b, NULL);
    return result;
}

static int xdh(const char *curve, const bytes *in, unsigned char *out) {
    bool is_448 = is(curve, "curve448");
    size_t size = is_448 ? CURVE448_SIZE : CURVE25519_SIZE;
    if (in[0].size != size || in[1].size != size) {
        return REJECTED;
    }
    (is_448 ? curve448_mul : curve25519_mul)(out, in[0].data, in[1].data);
    return (int)size;
}

int answer(const char *curve, const char *op, const bytes *in, unsigned char *out) {
    return is(op, "xdh") ? xdh(curve, in, out) : on_weierstrass(curve, op, in, out);
}
