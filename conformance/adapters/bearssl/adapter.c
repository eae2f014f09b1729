/* BearSSL: its default code or, as `bearssl:m15`, that for small processors. */
#include <bearssl.h>

#include "helpers.h"

#define SIZED(value) (value).data, (value).size

static const br_ec_impl *ec = &br_ec_all_m31;
static bool is_15_bit;
static br_hmac_drbg_context generator;

static int curve_of(const char *request) {
    return CURVE("secp256r1")   ? BR_EC_secp256r1
           : CURVE("secp384r1") ? BR_EC_secp384r1
           : CURVE("secp521r1") ? BR_EC_secp521r1
                                : BR_EC_curve25519;
}

static const br_hash_class *hash_of(const case_inputs *inputs) {
    return is_hash(inputs, "SHA-1")     ? &br_sha1_vtable
           : is_hash(inputs, "SHA-224") ? &br_sha224_vtable
           : is_hash(inputs, "SHA-256") ? &br_sha256_vtable
           : is_hash(inputs, "SHA-384") ? &br_sha384_vtable
           : is_hash(inputs, "SHA-512") ? &br_sha512_vtable
                                        : NULL;
}

/* [k]p or, given l, [k]G + [l]p. The result is written over a copy of the point. */
static void multiply(int curve, bytes k, bytes l, bytes p, result *r) {
    if (p.size > sizeof r->out) {
        skip(r, "the point is longer than the adapter's buffer");
        return;
    }
    append(r, SIZED(p));
    if (!(l.data ? ec->muladd(r->out, NULL, p.size, SIZED(l), SIZED(k), curve)
                 : ec->mul(r->out, p.size, SIZED(k), curve))) {
        reject(r, NULL);
    }
}

static void exchange(int curve, const case_inputs *inputs, result *r) {
    multiply(curve, IN("private"), (bytes){NULL, 0}, IN("public"), r);
    size_t offset = ec->xoff(curve, &r->size);
    memmove(r->out, r->out + offset, r->size);
}

static void verify(const char *request, const case_inputs *inputs, result *r) {
    br_ec_public_key key = {curve_of(request), (unsigned char *)SIZED(IN("public"))};
    br_ecdsa_vrfy raw = is_15_bit ? br_ecdsa_i15_vrfy_raw : br_ecdsa_i31_vrfy_raw;
    br_ecdsa_vrfy der = is_15_bit ? br_ecdsa_i15_vrfy_asn1 : br_ecdsa_i31_vrfy_asn1;
    /* Its raw form, by its documentation, lets r and s have any common length. */
    if (OP("ecdsa_verify_der") || fits(IN("sig"), 2 * size_of(request, "order"), r)) {
        br_ecdsa_vrfy check = OP("ecdsa_verify_der") ? der : raw;
        r->kind = check(ec, SIZED(IN("digest")), &key, SIZED(IN("sig"))) ? VERIFIED : REJECT;
    }
}

static void sign(int curve, const case_inputs *inputs, result *r) {
    const br_hash_class *hash = hash_of(inputs);
    br_ec_private_key key = {curve, (unsigned char *)SIZED(IN("private"))};
    if (!hash) {
        skip(r, "BearSSL has no SHA-3");
    } else if (fits(IN("digest"), hash->desc >> BR_HASHDESC_OUT_OFF & BR_HASHDESC_OUT_MASK, r)) {
        br_ecdsa_sign make = is_15_bit ? br_ecdsa_i15_sign_raw : br_ecdsa_i31_sign_raw;
        r->size = make(ec, hash, IN("digest").data, &key, r->out);
        r->kind = r->size ? OUT : REJECT;
    }
}

static void keygen(int curve, result *r) {
    br_ec_private_key key;
    r->size = br_ec_keygen(&generator.vtable, ec, &key, r->out, curve);
    r->size += br_ec_compute_pub(ec, NULL, r->out + r->size, &key);
    r->kind = OUT;
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    int curve = curve_of(request);
    if (OP("keygen")) {
        keygen(curve, r);
    } else if (OP("ecdh") || OP("xdh")) {
        exchange(curve, inputs, r);
    } else if (OP("mul_base")) {
        r->size = ec->mulgen(r->out, SIZED(IN("k")), curve);
        r->kind = OUT;
    } else if (OP("mul") || OP("mul_double")) {
        multiply(curve, IN("k"), IN("l"), IN("p"), r);
    } else if (IN("sig").data) {
        verify(request, inputs, r);
    } else {
        sign(curve, inputs, r);
    }
}

#define SEC1                                                                                       \
    "[\"mul\",\"mul_base\",\"mul_double\",\"ecdh\",\"ecdsa_verify\",\"ecdsa_verify_der\","         \
    "\"ecdsa_verify_digest\",\"ecdsa_sign\",\"ecdsa_sign_digest\",\"keygen\"]"
/* bearssl_ec.h: a multiplier must not be zero, and must be below n. */
#define SCALARS "[\"zero-scalar\",\"unreduced-scalar\",\"oversize-scalar\"]"
#define UNDEFINED                                                                                  \
    "{\"mul\":" SCALARS ",\"mul_base\":" SCALARS ",\"mul_double\":[\"unreduced-scalar\","          \
    "\"oversize-scalar\"],\"ecdh\":[\"zero-private-key\",\"unreduced-private-key\","               \
    "\"oversize-scalar\"]}"

int main(int argc, char **argv) {
    is_15_bit = argc > 1;
    if (is_15_bit && strcmp(argv[1], "m15")) {
        fputs("the adapter is bearssl or bearssl:m15\n", stderr);
        return 2;
    }
    ec = is_15_bit ? &br_ec_all_m15 : br_ec_get_default();
    br_hmac_drbg_init(&generator, &br_sha256_vtable, NULL, 0);
    br_prng_seeder seed = br_prng_seeder_system(NULL);
    if (!seed || !seed(&generator.vtable)) {
        fputs("BearSSL has no source of randomness\n", stderr);
        return 2;
    }
    /* It does not state its version. */
    return serve_declaring(is_15_bit ? "BearSSL m15" : "BearSSL", "",
                           "{\"P-256\":" SEC1 ",\"P-384\":" SEC1 ",\"P-521\":" SEC1
                           ",\"X25519\":[\"xdh\",\"keygen\"]}",
                           UNDEFINED, run);
}
