/* A starter adapter. Replace the body of compress with a call to your library, then add
 * operations. Add the library to `build` in curveproof.toml. */
#include "protocol.h"

enum { SIZE = 32 };

static bool below_p(const unsigned char *coordinate) {
    static const char P[] = "\xff\xff\xff\xff\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\0\0"
                            "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    return memcmp(coordinate, P, SIZE) < 0;
}

static void compress(bytes point, result *r) {
    static const unsigned char ORIGIN[2 * SIZE];
    r->kind = REJECT;
    if (point.size != 1 + 2 * SIZE || point.data[0] != 0x04) {
        return;
    }
    const unsigned char *x = point.data + 1, *y = x + SIZE;
    if (below_p(x) && below_p(y) && memcmp(x, ORIGIN, sizeof ORIGIN)) {
        r->kind = OUT;
        r->size = 1 + SIZE;
        r->out[0] = 0x02 | (y[SIZE - 1] & 1);
        memcpy(r->out + 1, x, SIZE);
    }
}

static void run(const char *request, const case_inputs *inputs, result *r) {
    if (has(request, "op", "compress")) {
        compress(input(inputs, "p"), r);
    } else {
        r->kind = ERROR;
        r->why = "not written yet";
    }
}

int main(void) {
    return serve("my-library", "0.1", "{\"P-256\": [\"compress\"]}", run);
}
