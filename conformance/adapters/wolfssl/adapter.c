/* wolfSSL's wolfCrypt, in a build with every curve, such as Debian's. */
#include <wolfssl/options.h> /* must come first */

#include <wolfssl/ssl.h>
#include <wolfssl/wolfcrypt/asn_public.h>
#include <wolfssl/wolfcrypt/curve25519.h>
#include <wolfssl/wolfcrypt/curve448.h>
#include <wolfssl/wolfcrypt/ecc.h>
#include <wolfssl/wolfcrypt/ed25519.h>
#include <wolfssl/wolfcrypt/ed448.h>
#include <wolfssl/wolfcrypt/error-crypt.h>

#include "helpers.h"

#define SIZED(value) (value).data, (word32)(value).size
/* These need `r` in scope. */
#define OK(call) succeeds(call, r)
#define OUTPUT r->out + r->size, room()
#define WROTE(call) (OK(call) && add_written(r))

static WC_RNG generator;
static word32 written;

static bool succeeds(int status, result *r) {
    if (status) {
        reject(r, wc_GetErrorString(status));
    }
    return !status;
}

/* A function that writes bytes takes the room that it has, and leaves there how many it wrote. */
static word32 *room(void) {
    written = 2 * MAX_POINT_SIZE;
    return &written;
}

static bool add_written(result *r) {
    r->size += written;
    r->kind = OUT;
    return true;
}

/* Importing checks a key only in builds with WOLFSSL_VALIDATE_ECC_IMPORT. Others leave the
 * caller to call wc_ecc_check_key. */
static bool load_public(const char *request, bytes data, int curve, ecc_key *key, result *r) {
    word32 at = 0;
    int status = OP("ecdh_spki") ? wc_EccPublicKeyDecode(data.data, &at, key, (word32)data.size)
                                 : wc_ecc_import_x963_ex(SIZED(data), key, curve);
    return OK(status) && OK(wc_ecc_check_key(key));
}

static bool load_private(bytes data, int curve, ecc_key *key, result *r) {
    bool ok = OK(wc_ecc_import_private_key_ex(SIZED(data), NULL, 0, key, curve)) &&
              OK(wc_ecc_make_pub_ex(key, NULL, &generator)) && OK(wc_ecc_check_key(key));
    start_clock(r);
    return ok;
}

static void ecdsa_verify(const char *request, const case_inputs *inputs, ecc_key *key, result *r) {
    bytes sig = IN("sig");
    word32 size = (word32)size_of(request, "order"), der_size = ECC_MAX_SIG_SIZE;
    byte der[ECC_MAX_SIG_SIZE];
    if (!OP("ecdsa_verify_der")) {
        if (!fits(sig, 2 * size, r) ||
            !OK(wc_ecc_rs_raw_to_sig(sig.data, size, sig.data + size, size, der, &der_size))) {
            return;
        }
        sig = (bytes){der, der_size};
    }
    int holds = 0;
    if (OK(wc_ecc_verify_hash(SIZED(sig), SIZED(IN("digest")), &holds, key))) {
        r->kind = holds ? VERIFIED : REJECT;
    }
}

static void ecdsa_sign(const char *request, const case_inputs *inputs, ecc_key *key, result *r) {
    byte der[ECC_MAX_SIG_SIZE], halves[2][MAX_NUMBER_SIZE];
    word32 der_size = sizeof der, sizes[] = {MAX_NUMBER_SIZE, MAX_NUMBER_SIZE};
    if (OK(wc_ecc_sign_hash(SIZED(IN("digest")), der, &der_size, &generator, key)) &&
        OK(wc_ecc_sig_to_rs(der, der_size, halves[0], &sizes[0], halves[1], &sizes[1]))) {
        append_number(r, halves[0], sizes[0], size_of(request, "order"));
        append_number(r, halves[1], sizes[1], size_of(request, "order"));
    }
}

static bool weierstrass(const char *request, const case_inputs *inputs, ecc_key *mine,
                        ecc_key *peer, result *r) {
    int curve = wc_ecc_get_curve_id_from_name(curve_name(request));
    if (OP("keygen")) {
        return OK(wc_ecc_make_key_ex(&generator, 0, mine, curve)) &&
               WROTE(wc_ecc_export_private_only(mine, OUTPUT)) &&
               WROTE(wc_ecc_export_x963(mine, OUTPUT));
    }
    if (OP("decode") || OP("compress")) {
        return load_public(request, IN("p"), curve, peer, r) &&
               WROTE(wc_ecc_export_x963_ex(peer, OUTPUT, OP("compress")));
    }
    if (OP("mul_base")) {
        return load_private(IN("k"), curve, mine, r) && WROTE(wc_ecc_export_x963(mine, OUTPUT));
    }
    if ((IN("public").data && !load_public(request, IN("public"), curve, peer, r)) ||
        (IN("private").data && !load_private(IN("private"), curve, mine, r))) {
        return false;
    }
    if (IN("sig").data) {
        ecdsa_verify(request, inputs, peer, r);
    } else if (IN("digest").data) {
        ecdsa_sign(request, inputs, mine, r);
    } else {
        return WROTE(wc_ecc_shared_secret(mine, peer, OUTPUT));
    }
    return true;
}

/* The two curves of RFC 7748 have the same functions under different names. */
#define DEFINE_XDH(curve, SIZE, ORDER)                                                             \
    static bool on_##curve(const char *request, const case_inputs *inputs, result *r) {            \
        curve##_key mine, peer;                                                                    \
        wc_##curve##_init(&mine);                                                                  \
        wc_##curve##_init(&peer);                                                                  \
        if (OP("keygen")) {                                                                        \
            return OK(wc_##curve##_make_key(&generator, SIZE, &mine)) &&                           \
                   WROTE(wc_##curve##_export_private_raw_ex(&mine, OUTPUT, ORDER)) &&              \
                   WROTE(wc_##curve##_export_public_ex(&mine, OUTPUT, ORDER));                     \
        }                                                                                          \
        return OK(wc_##curve##_import_private_ex(SIZED(IN("private")), &mine, ORDER)) &&           \
               OK(wc_##curve##_import_public_ex(SIZED(IN("public")), &peer, ORDER)) &&             \
               WROTE(wc_##curve##_shared_secret_ex(&mine, &peer, OUTPUT, ORDER));                  \
    }
DEFINE_XDH(curve25519, CURVE25519_KEYSIZE, EC25519_LITTLE_ENDIAN)
DEFINE_XDH(curve448, CURVE448_KEY_SIZE, EC448_LITTLE_ENDIAN)

/* So have those of RFC 8032. `variant` is the library's name for the scheme. */
#define DEFINE_EDDSA(curve, SIZE)                                                                  \
    static bool on_##curve(const char *request, const case_inputs *inputs, byte variant,           \
                           result *r) {                                                            \
        curve##_key key;                                                                           \
        wc_##curve##_init(&key);                                                                   \
        bytes data = IN("digest").data ? IN("digest") : IN("msg"), context = IN("context");        \
        byte public[SIZE];                                                                         \
        int holds = 0;                                                                             \
        if (OP("keygen")) {                                                                        \
            return OK(wc_##curve##_make_key(&generator, SIZE, &key)) &&                            \
                   WROTE(wc_##curve##_export_private(&key, OUTPUT));                               \
        }                                                                                          \
        if (IN("sig").data) {                                                                      \
            if (OK(wc_##curve##_import_public(SIZED(IN("public")), &key)) &&                       \
                OK(wc_##curve##_verify_msg_ex(SIZED(IN("sig")), SIZED(data), &holds, &key,         \
                                              variant, context.data, (byte)context.size))) {       \
                r->kind = holds ? VERIFIED : REJECT;                                               \
            }                                                                                      \
            return holds;                                                                          \
        }                                                                                          \
        if (!OK(wc_##curve##_import_private_only(SIZED(IN("private")), &key)) ||                   \
            !OK(wc_##curve##_make_public(&key, public, SIZE)) ||                                   \
            !OK(wc_##curve##_import_public(public, SIZE, &key))) {                                 \
            return false;                                                                          \
        }                                                                                          \
        return WROTE(OP("eddsa_public")                                                            \
                         ? wc_##curve##_export_public(&key, OUTPUT)                                \
                         : wc_##curve##_sign_msg_ex(SIZED(data), OUTPUT, &key, variant,            \
                                                    context.data, (byte)context.size));            \
    }
DEFINE_EDDSA(ed25519, ED25519_KEY_SIZE)
DEFINE_EDDSA(ed448, ED448_KEY_SIZE)

static void run(const char *request, const case_inputs *inputs, result *r) {
    bool is_prehashed = IN("digest").data;
    if (IN("context").size > 255) {
        skip(r, "wolfSSL takes a context's length as one byte");
    } else if (CURVE("edwards25519")) {
        int variant = is_prehashed ? Ed25519ph : IN("context").data ? Ed25519ctx : Ed25519;
        on_ed25519(request, inputs, (byte)variant, r);
    } else if (CURVE("edwards448")) {
        on_ed448(request, inputs, is_prehashed ? Ed448ph : Ed448, r);
    } else if (has(request, "model", "montgomery")) {
        (CURVE("curve448") ? on_curve448 : on_curve25519)(request, inputs, r);
    } else {
        ecc_key mine, peer;
        wc_ecc_init(&mine);
        wc_ecc_init(&peer);
        wc_ecc_set_rng(&mine, &generator);
        weierstrass(request, inputs, &mine, &peer, r);
        wc_ecc_free(&mine);
        wc_ecc_free(&peer);
    }
}

#define SEC1                                                                                       \
    "[\"decode\",\"compress\",\"mul_base\",\"ecdh\",\"ecdh_spki\",\"ecdsa_verify\","               \
    "\"ecdsa_verify_der\",\"ecdsa_verify_digest\",\"ecdsa_sign_random\",\"keygen\"]"
#define XDH "[\"xdh\",\"keygen\"]"
#define EDDSA                                                                                      \
    "[\"eddsa_public\",\"eddsa_sign\",\"eddsa_verify\",\"eddsa_sign_ctx\",\"eddsa_verify_ctx\","   \
    "\"eddsa_sign_ph\",\"eddsa_verify_ph\",\"keygen\"]"

int main(void) {
    if (wolfCrypt_Init() || wc_InitRng(&generator)) {
        fputs("wolfCrypt could not be initialised\n", stderr);
        return 1;
    }
    return serve("wolfSSL", wolfSSL_lib_version(),
                 "{\"P-224\":" SEC1 ",\"P-256\":" SEC1 ",\"P-384\":" SEC1 ",\"P-521\":" SEC1
                 ",\"secp256k1\":" SEC1 ",\"brainpoolP256r1\":" SEC1 ",\"brainpoolP384r1\":" SEC1
                 ",\"brainpoolP512r1\":" SEC1 ",\"X25519\":" XDH ",\"X448\":" XDH
                 ",\"Ed25519\":" EDDSA ",\"Ed448\":" EDDSA "}",
                 run);
}
