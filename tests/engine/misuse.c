/* Makes a series of correct calls, except for the one mistake that its argument names.
 * The checking build must stop at that mistake. */
#define CP_LIMBS 2
#include "formulas/element.h"

#include <stdio.h>

static const char *mistake;

static bool makes(const char *name) {
    return strcmp(mistake, name) == 0;
}

/* y^2 = x^3 + 1 modulo 2^89 - 1, where (2, 3) has order 6. */
static cp_curve *open_curve(void) {
    static const uint8_t p[] = {1, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    static const uint8_t a[12] = {0}, b[12] = {[11] = 1}, x[12] = {[11] = 2}, y[12] = {[11] = 3};
    static const uint8_t order[] = {6}, cofactor[] = {2};
    const cp_params params = {CP_WEIERSTRASS, 1, {p, 12}, {order, 1}, {cofactor, 1}, a, b, x, y};
    cp_curve *curve = NULL;
    cp_curve_open(&curve, &params, CP_BACKEND_PORTABLE);
    return curve;
}

static void run_a_batch(const cp_curve *c) {
    uint8_t record[25] = {CP_TAG_AFFINE, [12] = 2, [24] = 3}, out[25];
    const uint8_t k = makes("scalar-too-long") ? 8 : 7;
    const cp_batch batch = {.count = 1, .scalar_bits = 3, .k = &k, .p = record};
    cp_run(c, "mul", NULL, &batch, makes("output-overlaps-point") ? record : out);
}

static void use_elements(const cp_curve *c) {
    fe table[2] = {0}, r;
    const fe largest = {{c->f.p[0] - (makes("element-is-p") ? 0 : 1), c->f.p[1]}};
    fe_add(c, &r, &table[0], &largest);
    fe_sqr(c, (fe *)((limb *)table + (makes("result-overlaps-in-part") ? 1 : 0)), &table[0]);
    fe_move_if(&r, &table[0], makes("mask-is-one") ? 1 : 0);
    fe_select(c, &r, 1, (table_view){table, sizeof r, 2}, makes("index-past-table") ? 2 : 1);
}

static void reduce_an_integer(void) {
    const integer modulus = {{makes("modulus-is-zero") ? 0 : 1}};
    integer r;
    cp_integer_reduce(&r, (cp_number){(const uint8_t[]){5}, 1}, &modulus);
}

int main(int argc, char **argv) {
    cp_curve *c = open_curve();
    if (argc != 2 || !c) {
        return 2;
    }
    mistake = argv[1];
    run_a_batch(c);
    use_elements(c);
    reduce_an_integer();
    cp_curve_close(c);
    puts("done");
    return 0;
}
