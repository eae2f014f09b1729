/* Runs batches from stdin through the plain C library, for valgrind, the sanitizers and qemu.
 *   curve BACKEND MODEL DEGREE p n h a b x y x_factor y_factor lattice
 *   map x_factor y_factor lambda
 *   packed
 *   run ROUTINE ALGORITHM SECRET COUNT BITS k l p q
 * Bytes are hex, or "-" for none. It answers with the back end that opened, or with the points. */
#include <curveproof.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_VALGRIND
#include "curve.h"

#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(bytes, size) ((void)0)
#define VALGRIND_MAKE_MEM_DEFINED(bytes, size) ((void)0)
#endif

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "replay: %s\n", what);
        exit(2);
    }
}

/* Each in a block of its exact size, so that AddressSanitizer sees a read past its end. */
static void read_values(cp_number *values, size_t count) {
    for (size_t v = 0; v < count; v++) {
        char *hex;
        require(scanf("%ms", &hex) == 1, "the input ended early");
        const size_t size = strlen(hex) / 2;
        uint8_t *bytes = size ? malloc(size) : NULL;
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
        }
        values[v] = (cp_number){bytes, size};
        free(hex);
    }
}

static void free_values(cp_number *values, size_t count) {
    while (count--) {
        free((void *)values[count].bytes);
    }
}

static cp_curve *open_curve(void) {
    int backend, model, degree;
    cp_number v[10];
    require(scanf("%d %d %d", &backend, &model, &degree) == 3, "bad curve");
    read_values(v, 10);
    const cp_params params = {(cp_model)model,
                              degree,
                              v[0],
                              v[1],
                              v[2],
                              v[3].bytes,
                              v[4].bytes,
                              v[5].bytes,
                              v[6].bytes,
                              {v[7].bytes, v[8].bytes, (const cp_lattice *)v[9].bytes}};
    cp_curve *curve;
    require(cp_curve_open(&curve, &params, (cp_backend)backend) == CP_OK, "cannot open the curve");
    free_values(v, 10);
    printf("%d\n", cp_curve_backend(curve));
    return curve;
}

static void set_subgroup_map(cp_curve *curve) {
    cp_number v[3];
    read_values(v, 3);
    cp_curve_set_subgroup_map(curve, v[0].bytes, v[1].bytes, v[2]);
    free_values(v, 3);
}

#ifdef WITH_VALGRIND
/* Stands in for the AVX-512 step, which valgrind cannot run, so that it sees the C around it.
 * As in the real step, every limb comes to depend on the mask. The result means nothing. */
static void packed_stand_in(void *state, const void *second, const void *difference, limb swapped,
                            limb second_mask) {
    (void)second, (void)difference, (void)second_mask;
    for (size_t i = 0; i < 5 * 4; i++) { /* the smaller state: five limbs in four lanes */
        ((limb *)state)[i] ^= swapped >> 4;
    }
}
#endif

static void run(const cp_curve *curve) {
    char routine[32], algorithm[32];
    int secret;
    size_t count, bits;
    cp_number v[4];
    require(scanf("%31s %31s %d %zu %zu", routine, algorithm, &secret, &count, &bits) == 5,
            "bad run");
    read_values(v, 4);
    if (secret) {
        VALGRIND_MAKE_MEM_UNDEFINED(v[0].bytes, v[0].size);
        VALGRIND_MAKE_MEM_UNDEFINED(v[1].bytes, v[1].size);
    }
    const size_t size = count * cp_point_size(curve);
    uint8_t *out = malloc(size);
    const cp_batch batch = {count, bits, v[0].bytes, v[1].bytes, v[2].bytes, v[3].bytes};
    require(cp_run(curve, routine, algorithm, &batch, out) == CP_OK, "cannot run the batch");
    VALGRIND_MAKE_MEM_DEFINED(out, size);
    for (size_t i = 0; i < size; i++) {
        printf("%02x", out[i]);
    }
    printf("\n");
    free(out);
    free_values(v, 4);
}

int main(void) {
    cp_curve *curve = NULL;
    for (char verb[8]; scanf("%7s", verb) == 1;) {
        if (strcmp(verb, "curve") == 0) {
            cp_curve_close(curve);
            curve = open_curve();
        } else if (strcmp(verb, "map") == 0) {
            set_subgroup_map(curve);
#ifdef WITH_VALGRIND
        } else if (strcmp(verb, "packed") == 0) {
            curve->packed_step = packed_stand_in;
#endif
        } else {
            run(curve);
        }
    }
    cp_curve_close(curve);
    return 0;
}
