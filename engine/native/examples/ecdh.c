/* Diffie-Hellman on P-256, with the private keys of RFC 5903 section 8.1. Prints the shared point.
 */
#include <curveproof.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 32, POINT_SIZE = 1 + 2 * SIZE };

static void from_hex(uint8_t *bytes, const char *hex) {
    for (; *hex; hex += 2) {
        *bytes++ = (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
    }
}

static void check(cp_status status) {
    if (status != CP_OK) {
        (void)fprintf(stderr, "%s\n", cp_status_text(status));
        exit(1);
    }
}

int main(void) {
    uint8_t p[SIZE], a[SIZE], b[SIZE], x[SIZE], y[SIZE], n[SIZE], h = 1, keys[2][SIZE];
    from_hex(p, "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
    from_hex(a, "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc");
    from_hex(b, "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");
    from_hex(x, "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296");
    from_hex(y, "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5");
    from_hex(n, "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
    from_hex(keys[0], "c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433");
    from_hex(keys[1], "c6ef9c5d78ae012a011164acb397ce2088685d8f06bf9be0b283ab46476bee53");

    const cp_params params = {.model = CP_WEIERSTRASS,
                              .degree = 1,
                              .p = {p, SIZE},
                              .order = {n, SIZE},
                              .cofactor = {&h, 1},
                              .a = a,
                              .b = b,
                              .generator_x = x,
                              .generator_y = y};
    cp_curve *curve;
    check(cp_curve_open(&curve, &params, CP_BACKEND_AUTO));

    /* Both public keys in one batch. The second travels compressed. */
    uint8_t public[2][POINT_SIZE], received[POINT_SIZE], shared[POINT_SIZE];
    const size_t bits = (size_t)8 * SIZE;
    check(cp_run(curve, "mul_base", "comb", &(cp_batch){2, bits, .k = (uint8_t *)keys},
                 (uint8_t *)public));
    cp_point_compress(curve, public[1]);
    check(cp_run(curve, "decode", NULL, &(cp_batch){1, .p = public[1]}, received));
    check(cp_run(curve, "mul", NULL, &(cp_batch){1, bits, .k = keys[0], .p = received}, shared));
    cp_curve_close(curve);

    for (size_t i = 1; i < POINT_SIZE; i++) {
        printf("%02x%s", shared[i], i % SIZE ? "" : "\n");
    }
    return shared[0] != CP_TAG_AFFINE;
}
