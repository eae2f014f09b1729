/* What the shipped adapters in C have in common, beyond the protocol. */
#include "protocol.h"

/* These need `request` and `inputs` in scope. */
#define OP(name) has(request, "op", name)
#define CURVE(name) has(request, "curve", name)
#define IN(name) input(inputs, name)

enum { MAX_NUMBER_SIZE = 66, MAX_POINT_SIZE = 1 + 2 * MAX_NUMBER_SIZE }; /* P-521's */

static inline bool starts_with(const char *request, const char *name, const char *prefix) {
    return !strncmp(member(request, name), prefix, strlen(prefix));
}

static inline const char *curve_name(const char *request) {
    static char name[32];
    sscanf(member(request, "curve"), "%31[^\"]", name);
    return name;
}

/* How many bytes a number among the curve's parameters has, such as "p" or "order". */
static inline size_t size_of(const char *request, const char *name) {
    const char *digits = member(strstr(request, "\"params\""), name) + strlen("0x");
    return (strcspn(digits, "\"") + 1) / 2;
}

static inline bool is_hash(const case_inputs *inputs, const char *name) {
    return IN("hash").data && !strcmp((const char *)IN("hash").data, name);
}

/* Adds to the output. */
static inline void append(result *r, const void *data, size_t size) {
    memcpy(r->out + r->size, data, size);
    r->size += size;
    r->kind = OUT;
}

/* The same for a big-endian number, which is given zeros in front up to `width` bytes. */
static inline void append_number(result *r, const void *data, size_t size, size_t width) {
    for (size_t i = size; i < width; i++) {
        append(r, "", 1);
    }
    append(r, data, size);
}

static inline void reject(result *r, const char *why) {
    r->kind = REJECT;
    r->why = why;
}

static inline void skip(result *r, const char *why) {
    r->kind = SKIP;
    r->why = why;
}

/* For a library that takes an array, and so would never see another length. Skips if not. */
static inline bool fits(bytes value, size_t size, result *r) {
    if (value.size != size) {
        skip(r, "the library takes a buffer of another length");
    }
    return value.size == size;
}
