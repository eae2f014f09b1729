/* Botan, through its C interface, which its bindings for Python and Rust also use. */
#include <botan/ffi.h>

#include "helpers.h"

#define SIZED(value) (value).data, (value).size
#define OK(call) succeeds(call, r) /* needs `r` in scope */

/* The library's objects for one case. Each may be null. */
typedef struct {
    botan_mp_t number;
    botan_privkey_t private;
    botan_pubkey_t public;
    botan_pk_op_sign_t signer;
    botan_pk_op_verify_t verifier;
    botan_pk_op_ka_t exchange;
} objects;

static botan_rng_t generator;

/* This interface turns every exception into a status. */
static bool succeeds(int status, result *r) {
    if (status) {
        r->kind = status == BOTAN_FFI_ERROR_INTERNAL_ERROR ? ERROR : REJECT;
        r->why = botan_error_description(status);
    }
    return !status;
}

static bool load_private(const char *request, bytes key, objects *o, result *r) {
    if (CURVE("curve25519")) {
        return fits(key, 32, r) && OK(botan_privkey_load_x25519(&o->private, key.data));
    }
    if (CURVE("edwards25519")) {
        return fits(key, 32, r) && OK(botan_privkey_load_ed25519(&o->private, key.data));
    }
    return OK(botan_mp_from_bin(o->number, SIZED(key))) &&
           OK((starts_with(request, "op", "ecdsa")
                   ? botan_privkey_load_ecdsa
                   : botan_privkey_load_ecdh)(&o->private, o->number, curve_name(request)));
}

static void append_header(result *der, unsigned char tag, size_t size) {
    append(der, &tag, 1);
    append(der, "\x81", size >= 128);
    append(der, &(unsigned char){(unsigned char)size}, 1);
}

static bytes oid_of(const char *request) {
#define OID(text)                                                                                  \
    (bytes) {                                                                                      \
        (const unsigned char *)text, sizeof text - 1                                               \
    }
    return CURVE("secp224r1")         ? OID("\x2b\x81\x04\x00\x21")
           : CURVE("secp256r1")       ? OID("\x2a\x86\x48\xce\x3d\x03\x01\x07")
           : CURVE("secp384r1")       ? OID("\x2b\x81\x04\x00\x22")
           : CURVE("secp521r1")       ? OID("\x2b\x81\x04\x00\x23")
           : CURVE("secp256k1")       ? OID("\x2b\x81\x04\x00\x0a")
           : CURVE("brainpoolP256r1") ? OID("\x2b\x24\x03\x03\x02\x08\x01\x01\x07")
           : CURVE("brainpoolP384r1") ? OID("\x2b\x24\x03\x03\x02\x08\x01\x01\x0b")
                                      : OID("\x2b\x24\x03\x03\x02\x08\x01\x01\x0d");
}

/* Botan reads an encoded point only as part of a SubjectPublicKeyInfo. */
static bool load_public(const char *request, bytes key, objects *o, result *r) {
    static const char EC_PUBLIC_KEY[] = "\x06\x07\x2a\x86\x48\xce\x3d\x02\x01";
    if (CURVE("edwards25519")) {
        return fits(key, 32, r) && OK(botan_pubkey_load_ed25519(&o->public, key.data));
    }
    if (key.size > 200) {
        skip(r, "the point is longer than the adapter's buffer");
        return false;
    }
    bytes oid = oid_of(request);
    result body = {0}, spki = {0};
    append_header(&body, 0x30, strlen(EC_PUBLIC_KEY) + 2 + oid.size);
    append(&body, EC_PUBLIC_KEY, strlen(EC_PUBLIC_KEY));
    append_header(&body, 0x06, oid.size);
    append(&body, SIZED(oid));
    append_header(&body, 0x03, 1 + key.size);
    append_number(&body, SIZED(key), 1 + key.size); /* the zero says that no bit is unused */
    append_header(&spki, 0x30, body.size);
    append(&spki, body.out, body.size);
    return OK(botan_pubkey_load(&o->public, spki.out, spki.size));
}

/* Botan hashes the message itself, unless the scheme is "Raw". */
static const char *scheme_of(const char *request, const case_inputs *inputs) {
    static char scheme[32];
    if (!IN("hash").data) {
        return OP("ecdsa_verify_digest") ? "Raw" : "Pure";
    }
    const char *hash = is_hash(inputs, "SHA3-256")   ? "SHA-3(256)"
                       : is_hash(inputs, "SHA3-512") ? "SHA-3(512)"
                                                     : (const char *)IN("hash").data;
    snprintf(scheme, sizeof scheme, "EMSA1(%s)", hash);
    return scheme;
}

static bool verify(const char *request, const case_inputs *inputs, objects *o, result *r) {
    bytes data = OP("ecdsa_verify_digest") ? IN("digest") : IN("msg");
    uint32_t flags = OP("ecdsa_verify_der") ? BOTAN_PUBKEY_DER_FORMAT_SIGNATURE : 0;
    const char *scheme = scheme_of(request, inputs);
    return load_public(request, IN("public"), o, r) &&
           OK(botan_pubkey_check_key(o->public, generator, 0)) && /* loading leaves this to us */
           OK(botan_pk_op_verify_create(&o->verifier, o->public, scheme, flags)) &&
           OK(botan_pk_op_verify_update(o->verifier, SIZED(data))) &&
           OK(botan_pk_op_verify_finish(o->verifier, SIZED(IN("sig"))));
}

static bool use_private(const char *request, const case_inputs *inputs, objects *o, result *r) {
    if (!OK(botan_privkey_check_key(o->private, generator, 0))) {
        return false;
    }
    start_clock(r);
    r->size = sizeof r->out;
    if (OP("mul_base")) {
        return OK(botan_pk_op_key_agreement_export_public(o->private, r->out, &r->size));
    }
    if (IN("public").data) {
        bytes peer = IN("public");
        return OK(botan_pk_op_key_agreement_create(&o->exchange, o->private, "Raw", 0)) &&
               OK(botan_pk_op_key_agreement_size(o->exchange, &r->size)) &&
               OK(botan_pk_op_key_agreement(o->exchange, r->out, &r->size, SIZED(peer), NULL, 0));
    }
    return OK(botan_pk_op_sign_create(&o->signer, o->private, scheme_of(request, inputs), 0)) &&
           OK(botan_pk_op_sign_update(o->signer, SIZED(IN("msg")))) &&
           OK(botan_pk_op_sign_finish(o->signer, generator, r->out, &r->size));
}

static bool keygen(const char *request, objects *o, result *r) {
    unsigned char digits[MAX_POINT_SIZE];
    size_t size, public_size = sizeof digits;
    if (!OK(botan_privkey_create(&o->private, "ECDH", curve_name(request), generator)) ||
        !OK(botan_privkey_get_field(o->number, o->private, "x"))) {
        return false;
    }
    botan_mp_num_bytes(o->number, &size);
    botan_mp_to_bin(o->number, digits);
    append_number(r, digits, size, size_of(request, "order"));
    botan_pk_op_key_agreement_export_public(o->private, digits, &public_size);
    append(r, digits, public_size);
    return true;
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    objects o = {0};
    botan_mp_init(&o.number);
    if (OP("keygen")) {
        keygen(request, &o, r);
    } else if (IN("sig").data) {
        r->kind = verify(request, inputs, &o, r) ? VERIFIED : r->kind;
    } else if (load_private(request, OP("mul_base") ? IN("k") : IN("private"), &o, r) &&
               use_private(request, inputs, &o, r)) {
        r->kind = OUT;
    }
    botan_pk_op_sign_destroy(o.signer);
    botan_pk_op_verify_destroy(o.verifier);
    botan_pk_op_key_agreement_destroy(o.exchange);
    botan_privkey_destroy(o.private);
    botan_pubkey_destroy(o.public);
    botan_mp_destroy(o.number);
}

/* Whether its nonces are RFC 6979's depends on how it was built. */
#define SEC1                                                                                       \
    "[\"mul_base\",\"ecdh\",\"ecdsa_verify\",\"ecdsa_verify_der\",\"ecdsa_verify_digest\","        \
    "\"ecdsa_sign_any\",\"keygen\"]"

int main(void) {
    char version[40];
    snprintf(version, sizeof version, "%u.%u.%u", botan_version_major(), botan_version_minor(),
             botan_version_patch());
    botan_rng_init(&generator, "system");
    return serve("Botan", version,
                 "{\"P-224\":" SEC1 ",\"P-256\":" SEC1 ",\"P-384\":" SEC1 ",\"P-521\":" SEC1
                 ",\"secp256k1\":" SEC1 ",\"brainpoolP256r1\":" SEC1 ",\"brainpoolP384r1\":" SEC1
                 ",\"brainpoolP512r1\":" SEC1 ",\"X25519\":[\"xdh\"],"
                 "\"Ed25519\":[\"eddsa_sign\",\"eddsa_verify\"]}",
                 run);
}
