/* OpenSSL 3: any prime-field Weierstrass curve, built from `params`, and the four CFRG curves. */
#define OPENSSL_API_COMPAT 10101 /* EC_KEY is the short way to use a curve that has no name */
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include "protocol.h"

#define OP(name) has(request, "op", name)
#define IN(name) input(inputs, name)

static BN_CTX *ctx;
static EC_GROUP *group;

static BIGNUM *parameter(const char *request, const char *name) {
    BIGNUM *number = BN_CTX_get(ctx);
    BN_hex2bn(&number, member(strstr(request, "\"params\""), name) + strlen("0x"));
    return number;
}

/* A curve that OpenSSL knows is taken by name, which selects its optimised code. */
static void open_group(const char *request) {
    static BIGNUM *last_x;
    BIGNUM *x = parameter(request, "x"), *order = parameter(request, "order");
    if (group && !BN_cmp(x, last_x) && !BN_cmp(order, EC_GROUP_get0_order(group))) {
        return;
    }
    BN_free(last_x);
    last_x = BN_dup(x);
    EC_GROUP_free(group);
    group = EC_GROUP_new_curve_GFp(parameter(request, "p"), parameter(request, "a"),
                                   parameter(request, "b"), ctx);
    EC_POINT *g = EC_POINT_new(group);
    EC_POINT_set_affine_coordinates(group, g, x, parameter(request, "y"), ctx);
    EC_GROUP_set_generator(group, g, order, parameter(request, "cofactor"));
    EC_POINT_free(g);
    int nid = EC_GROUP_check_named_curve(group, 0, ctx);
    if (nid > 0 && nid != NID_sm2) { /* by its name, that one would not do ECDH or ECDSA */
        EC_GROUP_free(group);
        group = EC_GROUP_new_by_curve_name(nid);
    }
}

static BIGNUM *number(bytes b) {
    return BN_bin2bn(b.data, (int)b.size, BN_CTX_get(ctx));
}

static bool read_point(EC_POINT *point, bytes b) {
    return EC_POINT_oct2point(group, point, b.data, b.size, ctx);
}

/* Whether p + q, or [2]p if q is NULL, is `expected` when it is written over each operand. */
static bool is_same_in_place(const EC_POINT *expected, const EC_POINT *p, const EC_POINT *q) {
    EC_POINT *over = EC_POINT_dup(p, group);
    bool same = q ? EC_POINT_add(group, over, over, q, ctx) : EC_POINT_dbl(group, over, over, ctx);
    same = same && !EC_POINT_cmp(group, over, expected, ctx);
    if (q) {
        same = same && EC_POINT_copy(over, q) && EC_POINT_add(group, over, p, over, ctx) &&
               !EC_POINT_cmp(group, over, expected, ctx);
    }
    EC_POINT_free(over);
    return same;
}

static void group_operation(const char *request, const case_inputs *inputs, result *r) {
    EC_POINT *p = EC_POINT_new(group), *q = EC_POINT_new(group), *out = EC_POINT_new(group);
    bool ok =
        (OP("mul_base") || read_point(p, IN("p"))) && (!IN("q").data || read_point(q, IN("q")));
    if (OP("add") || OP("sub")) {
        ok = ok && (OP("add") || EC_POINT_invert(group, q, ctx));
        ok = ok && EC_POINT_add(group, out, p, q, ctx);
    } else if (OP("double")) {
        ok = ok && EC_POINT_dbl(group, out, p, ctx);
    } else if (OP("mul")) {
        ok = ok && EC_POINT_mul(group, out, NULL, p, number(IN("k")), ctx);
    } else if (OP("mul_base")) {
        ok = ok && EC_POINT_mul(group, out, number(IN("k")), NULL, NULL, ctx);
    } else if (OP("mul_double")) {
        ok = ok && EC_POINT_mul(group, out, number(IN("k")), p, number(IN("l")), ctx);
    } else {
        ok = ok && EC_POINT_copy(out, p);
    }
    int form = OP("compress") ? POINT_CONVERSION_COMPRESSED : POINT_CONVERSION_UNCOMPRESSED;
    if (ok && (r->size = EC_POINT_point2oct(group, out, form, r->out, sizeof r->out, ctx))) {
        r->kind = OUT;
        if (OP("add") || OP("sub") || OP("double")) {
            check_aliased(r, is_same_in_place(out, p, OP("double") ? NULL : q));
        }
    }
    EC_POINT_free(p);
    EC_POINT_free(q);
    EC_POINT_free(out);
}

static void sum_of_products(const case_inputs *inputs, result *r) {
    bytes all_k = IN("scalars"), all_p = IN("points");
    size_t k_size = (size_t)BN_num_bytes(EC_GROUP_get0_order(group));
    size_t p_size = 1 + 2 * (size_t)BN_num_bytes(EC_GROUP_get0_field(group));
    size_t count = all_k.size / k_size;
    if (all_k.size % k_size || all_p.size != count * p_size) {
        r->kind = SKIP; /* OpenSSL takes one count for both lists */
        return;
    }
    const BIGNUM **scalars = calloc(count + 1, sizeof(BIGNUM *));
    EC_POINT **points = calloc(count + 1, sizeof(EC_POINT *)), *sum = EC_POINT_new(group);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *p = all_p.data + i * p_size;
        scalars[i] = number((bytes){all_k.data + i * k_size, k_size});
        points[i] = EC_POINT_new(group);
        ok = ok && read_point(points[i], (bytes){p, p[0] ? p_size : 1});
    }
    if (ok && EC_POINTs_mul(group, sum, NULL, count, (const EC_POINT **)points, scalars, ctx)) {
        r->size = EC_POINT_point2oct(group, sum, POINT_CONVERSION_UNCOMPRESSED, r->out,
                                     sizeof r->out, ctx);
        r->kind = OUT;
    }
    for (size_t i = 0; i < count; i++) {
        EC_POINT_free(points[i]);
    }
    EC_POINT_free(sum);
    free(points);
    free(scalars);
}

/* Into Montgomery form and out again, as its curves do. If a and b are one object, it squares. */
static bool product(BIGNUM *out, const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus) {
    BN_MONT_CTX *form = BN_MONT_CTX_new();
    BIGNUM *x = BN_CTX_get(ctx), *y = a == b ? x : BN_CTX_get(ctx);
    bool ok = BN_MONT_CTX_set(form, modulus, ctx) && BN_to_montgomery(x, a, form, ctx) &&
              BN_to_montgomery(y, b, form, ctx) && BN_mod_mul_montgomery(out, x, y, form, ctx) &&
              BN_from_montgomery(out, out, form, ctx);
    BN_MONT_CTX_free(form);
    return ok;
}

static void bare_arithmetic(const char *request, const case_inputs *inputs, result *r) {
    bool in_field = !strncmp(member(request, "op"), "field_", strlen("field_"));
    const BIGNUM *modulus = in_field ? EC_GROUP_get0_field(group) : EC_GROUP_get0_order(group);
    BIGNUM *a = number(IN("a")), *b = number(IN("b")), *out = BN_CTX_get(ctx);
    bool ok;
    if (OP("field_add") || OP("scalar_add")) {
        ok = BN_mod_add(out, a, b, modulus, ctx);
    } else if (OP("field_sub") || OP("scalar_sub")) {
        ok = BN_mod_sub(out, a, b, modulus, ctx);
    } else if (OP("field_invert") || OP("scalar_invert")) {
        ok = BN_mod_inverse(out, a, modulus, ctx);
    } else if (OP("field_sqrt")) {
        ok = BN_mod_sqrt(out, a, modulus, ctx);
    } else if (OP("scalar_reduce")) {
        ok = BN_nnmod(out, a, modulus, ctx);
    } else {
        ok = product(out, a, OP("field_square") ? a : b, modulus);
    }
    if (ok) {
        r->size = (size_t)BN_bn2binpad(out, r->out, BN_num_bytes(modulus));
        r->kind = OUT;
    }
}

static bool load_public(EC_KEY *key, bytes b) {
    return EC_KEY_oct2key(key, b.data, b.size, ctx) && EC_KEY_check_key(key);
}

static bool load_private(EC_KEY *key, bytes b) {
    EC_POINT *point = EC_POINT_new(group);
    bool ok = EC_KEY_oct2priv(key, b.data, b.size) &&
              EC_POINT_mul(group, point, EC_KEY_get0_private_key(key), NULL, NULL, ctx) &&
              EC_KEY_set_public_key(key, point) && EC_KEY_check_key(key);
    EC_POINT_free(point);
    return ok;
}

/* Frees both keys. Setting the peer validates it. */
static void derive(EVP_PKEY *mine, EVP_PKEY *peer, result *r) {
    EVP_PKEY_CTX *exchange = mine && peer ? EVP_PKEY_CTX_new(mine, NULL) : NULL;
    r->size = sizeof r->out;
    if (exchange && EVP_PKEY_derive_init(exchange) > 0 &&
        EVP_PKEY_derive_set_peer(exchange, peer) > 0 &&
        EVP_PKEY_derive(exchange, r->out, &r->size) > 0) {
        r->kind = OUT;
    }
    EVP_PKEY_CTX_free(exchange);
    EVP_PKEY_free(mine);
    EVP_PKEY_free(peer);
}

static void ecdh(const char *request, const case_inputs *inputs, EC_KEY *key, result *r) {
    bytes public = IN("public");
    if (OP("ecdh_spki")) {
        if (EC_GROUP_get_curve_name(group) == NID_undef) {
            r->kind = SKIP;
            return;
        }
        EVP_PKEY *mine = EVP_PKEY_new();
        EVP_PKEY_set1_EC_KEY(mine, key);
        derive(mine, d2i_PUBKEY(NULL, &public.data, (long)public.size), r);
        return;
    }
    EC_KEY *peer = EC_KEY_new();
    if (EC_KEY_set_group(peer, group) && load_public(peer, public)) {
        int size = ECDH_compute_key(r->out, sizeof r->out, EC_KEY_get0_public_key(peer), key, NULL);
        r->kind = size > 0 ? OUT : REJECT;
        r->size = (size_t)size;
    }
    EC_KEY_free(peer);
}

static void ecdsa(const char *request, const case_inputs *inputs, EC_KEY *key, result *r) {
    int size = BN_num_bytes(EC_GROUP_get0_order(group));
    bytes digest = IN("digest"), sig = OP("ecdsa_sign_random") ? digest : IN("sig");
    ECDSA_SIG *pair = NULL;
    if (OP("ecdsa_sign_random")) {
        if ((pair = ECDSA_do_sign(digest.data, (int)digest.size, key))) {
            r->size = (size_t)(BN_bn2binpad(ECDSA_SIG_get0_r(pair), r->out, size) +
                               BN_bn2binpad(ECDSA_SIG_get0_s(pair), r->out + size, size));
            r->kind = OUT;
        }
    } else if (OP("ecdsa_verify_der")) {
        int verdict = ECDSA_verify(0, digest.data, (int)digest.size, sig.data, (int)sig.size, key);
        r->kind = verdict == 1 ? VERIFIED : REJECT;
    } else if (sig.size != 2 * (size_t)size) {
        r->kind = SKIP; /* OpenSSL takes r and s, so only the adapter would judge this length */
    } else {
        ECDSA_SIG_set0(pair = ECDSA_SIG_new(), BN_bin2bn(sig.data, size, NULL),
                       BN_bin2bn(sig.data + size, size, NULL));
        r->kind =
            ECDSA_do_verify(digest.data, (int)digest.size, pair, key) == 1 ? VERIFIED : REJECT;
    }
    ECDSA_SIG_free(pair);
}

static void weierstrass(const char *request, const case_inputs *inputs, result *r) {
    open_group(request);
    start_clock(r);
    if (OP("msm")) {
        sum_of_products(inputs, r);
        return;
    }
    if (IN("a").data) {
        bare_arithmetic(request, inputs, r);
        return;
    }
    bool secret = IN("private").data;
    if (!secret && !IN("public").data) {
        group_operation(request, inputs, r);
        return;
    }
    EC_KEY *key = EC_KEY_new();
    EC_KEY_set_group(key, group);
    if (secret ? load_private(key, IN("private")) : load_public(key, IN("public"))) {
        start_clock(r); /* checking the key is our choice, and no part of the operation */
        (IN("digest").data ? ecdsa : ecdh)(request, inputs, key, r);
    }
    EC_KEY_free(key);
}

static EVP_PKEY *raw_key(int type, const case_inputs *inputs, const char *name) {
    bytes b = IN(name);
    return (strcmp(name, "public") ? EVP_PKEY_new_raw_private_key
                                   : EVP_PKEY_new_raw_public_key)(type, NULL, b.data, b.size);
}

static void eddsa(int type, const char *request, const case_inputs *inputs, result *r) {
    EVP_PKEY *key = raw_key(type, inputs, OP("eddsa_verify") ? "public" : "private");
    EVP_MD_CTX *md = EVP_MD_CTX_new();
    r->size = sizeof r->out;
    if (key && OP("eddsa_public")) {
        r->kind = EVP_PKEY_get_raw_public_key(key, r->out, &r->size) ? OUT : REJECT;
    } else if (key && OP("eddsa_sign") && EVP_DigestSignInit(md, NULL, NULL, NULL, key)) {
        bytes msg = IN("msg");
        r->kind = EVP_DigestSign(md, r->out, &r->size, msg.data, msg.size) == 1 ? OUT : REJECT;
    } else if (key && OP("eddsa_verify") && EVP_DigestVerifyInit(md, NULL, NULL, NULL, key)) {
        bytes msg = IN("msg"), sig = IN("sig");
        int verdict = EVP_DigestVerify(md, sig.data, sig.size, msg.data, msg.size);
        r->kind = verdict == 1 ? VERIFIED : REJECT;
    }
    EVP_MD_CTX_free(md);
    EVP_PKEY_free(key);
}

static void weierstrass_keygen(const char *request, result *r) {
    open_group(request);
    EC_KEY *key = EC_KEY_new();
    if (EC_KEY_set_group(key, group) && EC_KEY_generate_key(key)) {
        int size = BN_num_bytes(EC_GROUP_get0_order(group));
        r->size = (size_t)BN_bn2binpad(EC_KEY_get0_private_key(key), r->out, size);
        r->size +=
            EC_POINT_point2oct(group, EC_KEY_get0_public_key(key), POINT_CONVERSION_UNCOMPRESSED,
                               r->out + r->size, sizeof r->out - r->size, ctx);
        r->kind = OUT;
    }
    EC_KEY_free(key);
}

static void raw_keygen(const char *request, result *r) {
    const char *type = has(request, "curve", "curve25519")     ? "X25519"
                       : has(request, "curve", "curve448")     ? "X448"
                       : has(request, "curve", "edwards25519") ? "ED25519"
                                                               : "ED448";
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, type);
    size_t size = sizeof r->out / 2; /* of each of the two keys */
    if (key && EVP_PKEY_get_raw_private_key(key, r->out, &size) &&
        EVP_PKEY_get_raw_public_key(key, r->out + size, &size)) {
        r->size = 2 * size;
        r->kind = OUT;
    }
    EVP_PKEY_free(key);
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    r->kind = REJECT; /* unless every call to OpenSSL succeeds */
    BN_CTX_start(ctx);
    if (OP("keygen")) {
        (has(request, "model", "weierstrass") ? weierstrass_keygen : raw_keygen)(request, r);
    } else if (OP("xdh")) {
        int type = has(request, "curve", "curve448") ? EVP_PKEY_X448 : EVP_PKEY_X25519;
        derive(raw_key(type, inputs, "private"), raw_key(type, inputs, "public"), r);
    } else if (has(request, "model", "edwards")) {
        int type = has(request, "curve", "edwards448") ? EVP_PKEY_ED448 : EVP_PKEY_ED25519;
        eddsa(type, request, inputs, r);
    } else {
        weierstrass(request, inputs, r);
    }
    BN_CTX_end(ctx);
    ERR_clear_error();
}

#define EDDSA "[\"eddsa_public\",\"eddsa_sign\",\"eddsa_verify\",\"keygen\"]"
#define WEIERSTRASS                                                                                \
    "[\"decode\",\"compress\",\"add\",\"sub\",\"double\",\"mul\",\"mul_base\",\"mul_double\","     \
    "\"msm\",\"ecdh\",\"ecdh_spki\",\"ecdsa_verify\",\"ecdsa_verify_der\","                        \
    "\"ecdsa_verify_digest\",\"ecdsa_sign_random\",\"keygen\",\"field_add\",\"field_sub\","        \
    "\"field_mul\",\"field_square\",\"field_invert\",\"field_sqrt\",\"scalar_add\","               \
    "\"scalar_sub\",\"scalar_mul\",\"scalar_invert\",\"scalar_reduce\"]"

int main(void) {
    ctx = BN_CTX_new();
    return serve("OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING),
                 "{\"weierstrass\":" WEIERSTRASS ",\"secp160k1\":" WEIERSTRASS
                 ",\"secp160r1\":" WEIERSTRASS ",\"secp160r2\":" WEIERSTRASS
                 ",\"stark\":" WEIERSTRASS
                 ",\"X25519\":[\"xdh\",\"keygen\"],\"X448\":[\"xdh\",\"keygen\"],\"Ed25519\":" EDDSA
                 ",\"Ed448\":" EDDSA "}",
                 run);
}
