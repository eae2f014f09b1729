/* A starter adapter. Replace library_compress with a call to your library, then add
 * operations. Add the library to `build` in curveproof.toml. */
#include "protocol.h"

enum { SIZE = 32 };

static bool below_p(const unsigned char *coordinate) {
    static const char P[] = "\xff\xff\xff\xff\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\0\0"
                            "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    return memcmp(coordinate, P, SIZE) < 0;
}

/* This stands in for a library whose output may share its input's memory. */
static bool library_compress(unsigned char *out, const unsigned char *point, size_t size) {
    static const unsigned char ORIGIN[2 * SIZE];
    if (size != 1 + 2 * SIZE || point[0] != 0x04) {
        return false;
    }
    const unsigned char *x = point + 1, *y = x + SIZE;
    if (!below_p(x) || !below_p(y) || !memcmp(x, ORIGIN, sizeof ORIGIN)) {
        return false;
    }
    out[0] = 0x02 | (y[SIZE - 1] & 1);
    memmove(out + 1, x, SIZE);
    return true;
}

static void compress(bytes point, result *r) {
    r->size = 1 + SIZE;
    r->kind = library_compress(r->out, point.data, point.size) ? OUT : REJECT;
    if (r->kind == OUT) { /* leave this out if your library forbids such sharing */
        unsigned char shared[1 + 2 * SIZE];
        memcpy(shared, point.data, sizeof shared);
        bool ok = library_compress(shared, shared, sizeof shared);
        check_aliased(r, ok && !memcmp(shared, r->out, r->size));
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
