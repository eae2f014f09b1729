/* A PKCS #11 module that passes every call to the one named REAL, but says that its slot is
 * hardware, prints the PIN as a careless module might, and notes some calls in $SHIM_LOG. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned long number;
typedef struct {
    unsigned char version[2];
    number (*functions[68])();
} function_list;
typedef struct {
    char names[96];
    number flags;
} any_info; /* how CK_SLOT_INFO and CK_TOKEN_INFO both start */
typedef struct {
    number kdf, shared_size;
    unsigned char *shared;
    number size;
    unsigned char *point;
} ecdh_parameters;
typedef struct {
    number type;
    ecdh_parameters *parameters;
} mechanism;

enum { GET_SLOT_INFO = 5, GET_TOKEN_INFO = 6, OPEN_SESSION = 12, LOGIN = 18, DERIVE_KEY = 62 };
enum { HW_SLOT = 0x4, RW_SESSION = 0x2, USER_PIN_FINAL_TRY = 0x20000 };

static function_list *real, shim;

static void note(const char *what, const unsigned char *data, number size) {
    FILE *log = fopen(getenv("SHIM_LOG"), "a");
    fprintf(log, "%s ", what);
    for (number i = 0; i < size; i++) {
        fprintf(log, "%02x", data[i]);
    }
    fputc('\n', log);
    fclose(log);
}

static number get_slot_info(number slot, any_info *info) {
    number status = real->functions[GET_SLOT_INFO](slot, info);
    info->flags |= HW_SLOT;
    return status;
}

static number get_token_info(number slot, any_info *info) {
    number status = real->functions[GET_TOKEN_INFO](slot, info);
    info->flags |= getenv("SHIM_FINAL_TRY") ? USER_PIN_FINAL_TRY : 0;
    return status;
}

static number open_session(number slot, number flags, void *data, void *notify, number *session) {
    note(flags & RW_SESSION ? "read-write" : "read-only", NULL, 0);
    return real->functions[OPEN_SESSION](slot, flags, data, notify, session);
}

static number login(number session, number user, const char *pin, number size) {
    note("login", NULL, 0);
    printf("logging in with %.*s\n", (int)size, pin);
    fprintf(stderr, "logging in with %.*s\n", (int)size, pin);
    return real->functions[LOGIN](session, user, pin, size);
}

static number derive_key(number session, mechanism *how, number key, void *attributes, number count,
                         number *secret) {
    note("derive", how->parameters->point, how->parameters->size);
    puts("deriving");
    fflush(stdout);
    return real->functions[DERIVE_KEY](session, how, key, attributes, count, secret);
}

number C_GetFunctionList(function_list **list) {
    number (*get_list)(function_list **) = dlsym(dlopen(REAL, RTLD_NOW), "C_GetFunctionList");
    number status = get_list(&real);
    shim = *real;
    shim.functions[GET_SLOT_INFO] = get_slot_info;
    shim.functions[GET_TOKEN_INFO] = get_token_info;
    shim.functions[OPEN_SESSION] = open_session;
    shim.functions[LOGIN] = login;
    shim.functions[DERIVE_KEY] = derive_key;
    *list = &shim;
    return status;
}
