/* Mbed TLS 2.28 and later, through the PSA Crypto API. */
#include <mbedtls/version.h>
#include <psa/crypto.h>

#include "helpers.h"

#define SIZED(value) (value).data, (value).size

static bool succeeds(psa_status_t status, result *r) {
    switch (status) {
    case PSA_SUCCESS:
        return true;
    case PSA_ERROR_INVALID_ARGUMENT:
        reject(r, "PSA_ERROR_INVALID_ARGUMENT");
        break;
    case PSA_ERROR_INVALID_SIGNATURE:
        reject(r, "PSA_ERROR_INVALID_SIGNATURE");
        break;
    case PSA_ERROR_NOT_SUPPORTED: /* a compressed point, or a key of no curve's size */
        reject(r, "PSA_ERROR_NOT_SUPPORTED");
        break;
    default:
        r->why = "a status that PSA does not give for bad input";
    }
    return false;
}

static psa_ecc_family_t family_of(const char *request) {
    return has(request, "model", "montgomery")           ? PSA_ECC_FAMILY_MONTGOMERY
           : CURVE("secp256k1")                          ? PSA_ECC_FAMILY_SECP_K1
           : starts_with(request, "curve", "brainpoolP") ? PSA_ECC_FAMILY_BRAINPOOL_P_R1
                                                         : PSA_ECC_FAMILY_SECP_R1;
}

/* The size is stated, since otherwise a key of the wrong length would choose another curve. */
static psa_key_attributes_t attributes_of(const char *request, bool is_pair,
                                          psa_algorithm_t algorithm) {
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_ecc_family_t family = family_of(request);
    size_t bits = CURVE("curve25519") ? 255 : CURVE("secp521r1") ? 521 : 8 * size_of(request, "p");
    psa_set_key_type(&attributes, is_pair ? PSA_KEY_TYPE_ECC_KEY_PAIR(family)
                                          : PSA_KEY_TYPE_ECC_PUBLIC_KEY(family));
    psa_set_key_bits(&attributes, bits);
    psa_set_key_algorithm(&attributes, algorithm);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH |
                                             PSA_KEY_USAGE_DERIVE | PSA_KEY_USAGE_EXPORT);
    return attributes;
}

/* 0 for SHA-3, which came only with release 3.5. */
static psa_algorithm_t hash_of(const case_inputs *inputs) {
    return is_hash(inputs, "SHA-1")     ? PSA_ALG_SHA_1
           : is_hash(inputs, "SHA-224") ? PSA_ALG_SHA_224
           : is_hash(inputs, "SHA-256") ? PSA_ALG_SHA_256
           : is_hash(inputs, "SHA-384") ? PSA_ALG_SHA_384
           : is_hash(inputs, "SHA-512") ? PSA_ALG_SHA_512
                                        : 0;
}

static psa_algorithm_t algorithm_of(const char *request, const case_inputs *inputs) {
    if (OP("ecdsa_sign")) {
        return PSA_ALG_DETERMINISTIC_ECDSA(hash_of(inputs));
    }
    return starts_with(request, "op", "ecdsa") ? PSA_ALG_ECDSA_ANY : PSA_ALG_ECDH;
}

static psa_status_t use_key(const char *request, const case_inputs *inputs, psa_key_id_t key,
                            result *r) {
    psa_algorithm_t algorithm = algorithm_of(request, inputs);
    size_t room = sizeof r->out;
    if (OP("mul_base")) {
        return psa_export_public_key(key, r->out, room, &r->size);
    }
    if (OP("decode")) {
        return psa_export_key(key, r->out, room, &r->size);
    }
    if (IN("sig").data) {
        return psa_verify_hash(key, algorithm, SIZED(IN("digest")), SIZED(IN("sig")));
    }
    if (IN("digest").data) {
        return psa_sign_hash(key, algorithm, SIZED(IN("digest")), r->out, room, &r->size);
    }
    return psa_raw_key_agreement(algorithm, key, SIZED(IN("public")), r->out, room, &r->size);
}

static void keygen(const char *request, result *r) {
    psa_key_attributes_t attributes = attributes_of(request, true, PSA_ALG_ECDH);
    psa_key_id_t key = 0;
    unsigned char public[MAX_POINT_SIZE];
    size_t size;
    if (succeeds(psa_generate_key(&attributes, &key), r) &&
        succeeds(psa_export_key(key, r->out, sizeof r->out, &r->size), r) &&
        succeeds(psa_export_public_key(key, public, sizeof public, &size), r)) {
        append(r, public, size);
    }
    psa_destroy_key(key);
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    if (OP("keygen")) {
        keygen(request, r);
        return;
    }
    if (OP("ecdsa_sign") && !hash_of(inputs)) {
        skip(r, "not every release has SHA-3");
        return;
    }
    bytes secret = OP("mul_base") ? IN("k") : IN("private");
    bytes data = secret.data ? secret : OP("decode") ? IN("p") : IN("public");
    psa_key_attributes_t attributes =
        attributes_of(request, secret.data, algorithm_of(request, inputs));
    psa_key_id_t key = 0;
    if (succeeds(psa_import_key(&attributes, SIZED(data), &key), r)) {
        start_clock(r);
        if (succeeds(use_key(request, inputs, key, r), r)) {
            r->kind = IN("sig").data ? VERIFIED : OUT;
        }
    }
    psa_destroy_key(key);
}

#define SEC1                                                                                       \
    "[\"decode\",\"mul_base\",\"ecdh\",\"ecdsa_verify\",\"ecdsa_verify_digest\",\"ecdsa_sign\","   \
    "\"ecdsa_sign_random\",\"keygen\"]"
#define XDH "[\"xdh\",\"keygen\"]"
#define CURVES                                                                                     \
    "\"P-256\":" SEC1 ",\"P-384\":" SEC1 ",\"P-521\":" SEC1 ",\"secp256k1\":" SEC1                 \
    ",\"brainpoolP256r1\":" SEC1 ",\"brainpoolP384r1\":" SEC1 ",\"brainpoolP512r1\":" SEC1         \
    ",\"X25519\":" XDH
#if MBEDTLS_VERSION_MAJOR >= 3
#define SUPPORTS "{" CURVES ",\"X448\":" XDH "}"
#else
#define SUPPORTS "{" CURVES "}"
#endif

int main(void) {
    if (psa_crypto_init() != PSA_SUCCESS) {
        fputs("psa_crypto_init failed\n", stderr);
        return 1;
    }
    return serve("Mbed TLS", MBEDTLS_VERSION_STRING, SUPPORTS, run);
}
