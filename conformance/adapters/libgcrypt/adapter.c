/* libgcrypt 1.9 and later: its gcry_pk schemes, gcry_ecc_mul_point, and its gcry_mpi_ec group law.
 */
#include <gcrypt.h>

#include "helpers.h"

#define SIZED(value) (int)(value).size, (value).data /* the arguments of %b */

/* The S-expressions of the present case. */
static gcry_sexp_t kept[8];
static size_t kept_count;

static gcry_sexp_t *keep(void) {
    kept[kept_count] = NULL;
    return &kept[kept_count++];
}

/* An expression that cannot be built stays NULL, which every call refuses. */
#define SEXP(...) (gcry_sexp_build(keep(), NULL, __VA_ARGS__), kept[kept_count - 1])

static bool succeeds(gcry_error_t error, result *r) {
    if (error) {
        reject(r, gcry_strerror(error));
    }
    return !error;
}

static const char *gcry_name(const char *request) {
    return CURVE("edwards25519") ? "Ed25519" : CURVE("edwards448") ? "Ed448" : curve_name(request);
}

static const char *hash_name(const case_inputs *inputs) {
    const char *name = (const char *)IN("hash").data;
    return is_hash(inputs, "SHA-1")     ? "sha1"
           : is_hash(inputs, "SHA-224") ? "sha224"
           : is_hash(inputs, "SHA-384") ? "sha384"
           : is_hash(inputs, "SHA-512") ? "sha512"
           : name && name[3] == '3'     ? name
                                        : "sha256";
}

static void append_mpi(result *r, gcry_mpi_t number, size_t width) {
    unsigned char digits[2 * MAX_NUMBER_SIZE];
    size_t size = 0;
    gcry_mpi_print(GCRYMPI_FMT_USG, digits, sizeof digits, &size, number);
    append_number(r, digits, size, width);
}

static bytes part(gcry_sexp_t whole, const char *name) {
    gcry_sexp_t list = *keep() = gcry_sexp_find_token(whole, name, 0);
    bytes value;
    value.data = (const unsigned char *)gcry_sexp_nth_data(list, 1, &value.size);
    return value;
}

/* An S-expression's number may have gained or lost zeros in front. */
static void append_part(result *r, gcry_sexp_t whole, const char *name, size_t width) {
    bytes value = part(whole, name);
    for (; value.size > width && !*value.data; value.size--) {
        value.data++;
    }
    append_number(r, value.data, value.size, width);
}

/* Decoding leaves the curve's equation to a second call. */
static bool read_point(gcry_mpi_point_t point, bytes encoded, gcry_ctx_t curve, result *r) {
    void *copy = memcpy(gcry_xmalloc(encoded.size + 1), encoded.data, encoded.size);
    gcry_mpi_t value = gcry_mpi_set_opaque(NULL, copy, 8 * (unsigned)encoded.size);
    gcry_error_t error = gcry_mpi_ec_decode_point(point, value, curve);
    gcry_mpi_release(value);
    if (!error && !gcry_mpi_ec_curve_point(point, curve)) {
        error = gcry_error(GPG_ERR_INV_DATA);
    }
    return succeeds(error, r);
}

static void write_point(gcry_mpi_point_t point, gcry_ctx_t curve, size_t width, result *r) {
    gcry_mpi_t x = gcry_mpi_new(0), y = gcry_mpi_new(0);
    bool is_infinity = gcry_mpi_ec_get_affine(x, y, point, curve);
    append(r, is_infinity ? "\x00" : "\x04", 1);
    if (!is_infinity) {
        append_mpi(r, x, width);
        append_mpi(r, y, width);
    }
    gcry_mpi_release(x);
    gcry_mpi_release(y);
}

static void group_operation(const char *request, const case_inputs *inputs, result *r) {
    gcry_ctx_t curve;
    gcry_mpi_ec_new(&curve, NULL, gcry_name(request));
    gcry_mpi_point_t p = gcry_mpi_ec_get_point("g", curve, 1);
    gcry_mpi_point_t q = gcry_mpi_point_new(0), out = gcry_mpi_point_new(0);
    gcry_mpi_t given = NULL, k = gcry_mpi_snew(0); /* which selects the code for secret scalars */
    if ((OP("mul_base") || read_point(p, IN("p"), curve, r)) &&
        (!OP("add") || read_point(q, IN("q"), curve, r))) {
        if (OP("add")) {
            gcry_mpi_ec_add(out, p, q, curve);
        } else if (OP("double")) {
            gcry_mpi_ec_dup(out, p, curve);
        } else if (IN("k").data) {
            gcry_mpi_scan(&given, GCRYMPI_FMT_USG, IN("k").data, IN("k").size, NULL);
            gcry_mpi_add_ui(k, given, 0);
            gcry_mpi_ec_mul(out, k, p, curve);
        }
        write_point(OP("decode") ? p : out, curve, size_of(request, "p"), r);
    }
    gcry_mpi_release(given);
    gcry_mpi_release(k);
    gcry_mpi_point_release(p);
    gcry_mpi_point_release(q);
    gcry_mpi_point_release(out);
    gcry_ctx_release(curve);
}

static gcry_sexp_t key_of(const char *request, const case_inputs *inputs) {
    const char *flags = CURVE("edwards25519") ? "eddsa" : "noparam", *curve = gcry_name(request);
    if (IN("private").data) {
        return SEXP("(private-key(ecc(curve %s)(flags %s)(d %b)))", curve, flags,
                    SIZED(IN("private")));
    }
    return SEXP("(public-key(ecc(curve %s)(flags %s)(q %b)))", curve, flags, SIZED(IN("public")));
}

/* As GnuPG does it: decrypting the peer's point gives the shared one. */
static void ecdh(const char *request, const case_inputs *inputs, result *r) {
    gcry_sexp_t key = key_of(request, inputs), *shared = keep();
    gcry_sexp_t peer = SEXP("(enc-val(ecdh(e %b)))", SIZED(IN("public")));
    if (succeeds(gcry_pk_decrypt(shared, peer, key), r)) {
        append(r, part(*shared, "value").data + 1, size_of(request, "p"));
    }
}

static void xdh(const char *request, const case_inputs *inputs, result *r) {
    int curve = CURVE("curve448") ? GCRY_ECC_CURVE448 : GCRY_ECC_CURVE25519;
    size_t size = gcry_ecc_get_algo_keylen(curve);
    unsigned char secret[56];
    if (fits(IN("private"), size, r) && fits(IN("public"), size, r) &&
        succeeds(gcry_ecc_mul_point(curve, secret, IN("private").data, IN("public").data), r)) {
        append(r, secret, size);
    }
}

/* `size` is that of r and of s. */
static void sign_or_verify(const char *scheme, gcry_sexp_t key, gcry_sexp_t data, size_t size,
                           const case_inputs *inputs, result *r) {
    bytes sig = IN("sig");
    if (!sig.data) {
        gcry_sexp_t *made = keep();
        if (succeeds(gcry_pk_sign(made, data, key), r)) {
            append_part(r, *made, "r", size);
            append_part(r, *made, "s", size);
        }
    } else if (fits(sig, 2 * size, r)) {
        gcry_sexp_t pair = SEXP("(sig-val(%s(r %b)(s %b)))", scheme, (int)size, sig.data, (int)size,
                                sig.data + size);
        if (succeeds(gcry_pk_verify(pair, data, key), r)) {
            r->kind = VERIFIED;
        }
    }
}

static void ecdsa(const char *request, const case_inputs *inputs, result *r) {
    const char *nonce = OP("ecdsa_sign") || OP("ecdsa_sign_digest") ? "rfc6979" : "raw";
    size_t hash_size = gcry_md_get_algo_dlen(gcry_md_map_name(hash_name(inputs)));
    if (OP("ecdsa_sign_digest") && !fits(IN("digest"), hash_size, r)) {
        return;
    }
    gcry_sexp_t data =
        SEXP("(data(flags %s)(hash %s %b))", nonce, hash_name(inputs), SIZED(IN("digest")));
    sign_or_verify("ecdsa", key_of(request, inputs), data, size_of(request, "order"), inputs, r);
}

static void eddsa(const char *request, const case_inputs *inputs, result *r) {
    const char *hash = CURVE("edwards448") ? "shake256" : "sha512";
    const char *variant = IN("digest").data ? "prehash" : "eddsa";
    /* An empty label is not allowed, and no label means the same. */
    const char *label = IN("context").size ? "label" : "comment";
    gcry_sexp_t data = SEXP("(data(flags eddsa %s)(hash-algo %s)(%s %b)(value %b))", variant, hash,
                            label, SIZED(IN("context")), SIZED(IN("msg")));
    sign_or_verify("eddsa", key_of(request, inputs), data, CURVE("edwards448") ? 57 : 32, inputs,
                   r);
}

static void keygen(const char *request, result *r) {
    gcry_sexp_t *pair = keep();
    gcry_sexp_t wish = SEXP("(genkey(ecc(curve %s)(flags transient-key)))", gcry_name(request));
    if (succeeds(gcry_pk_genkey(pair, wish), r)) {
        append_part(r, *pair, "d", size_of(request, "order"));
        append_part(r, *pair, "q", 1 + 2 * size_of(request, "p"));
    }
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    if (OP("keygen")) {
        keygen(request, r);
    } else if (OP("xdh")) {
        xdh(request, inputs, r);
    } else if (OP("ecdh")) {
        ecdh(request, inputs, r);
    } else if (starts_with(request, "op", "ecdsa")) {
        ecdsa(request, inputs, r);
    } else if (starts_with(request, "op", "eddsa")) {
        eddsa(request, inputs, r);
    } else {
        group_operation(request, inputs, r);
    }
    while (kept_count) {
        gcry_sexp_release(kept[--kept_count]);
    }
}

#define SEC1                                                                                       \
    "[\"decode\",\"add\",\"double\",\"mul\",\"mul_base\",\"ecdh\",\"ecdsa_verify\","               \
    "\"ecdsa_verify_digest\",\"ecdsa_sign\",\"ecdsa_sign_digest\",\"ecdsa_sign_random\","          \
    "\"keygen\"]"
#define EDDSA                                                                                      \
    "[\"eddsa_sign\",\"eddsa_verify\",\"eddsa_sign_ctx\",\"eddsa_verify_ctx\",\"eddsa_sign_ph\","  \
    "\"eddsa_verify_ph\"]"

int main(void) {
    const char *version = gcry_check_version(NULL);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    return serve("libgcrypt", version,
                 "{\"P-224\":" SEC1 ",\"P-256\":" SEC1 ",\"P-384\":" SEC1 ",\"P-521\":" SEC1
                 ",\"secp256k1\":" SEC1 ",\"brainpoolP256r1\":" SEC1 ",\"brainpoolP384r1\":" SEC1
                 ",\"brainpoolP512r1\":" SEC1 ",\"X25519\":[\"xdh\"],\"X448\":[\"xdh\"],"
                 "\"Ed25519\":" EDDSA ",\"Ed448\":" EDDSA "}",
                 run);
}
