"""A suite as a C header: one array of structs, for test programs that parse nothing."""

import re

from curveproof.engine.curves import Curve
from curveproof.vectors.formats.vector_file import Case, VectorFile
from curveproof.vectors.operations import find_operation

MAX_ALSO = 3  # two scalars, each masked or not

SHARED = f"""\
#ifndef CURVEPROOF_VECTOR_TYPES
#define CURVEPROOF_VECTOR_TYPES
#include <stddef.h>

typedef enum {{ CURVEPROOF_VALID, CURVEPROOF_ACCEPTABLE, CURVEPROOF_INVALID }} curveproof_result;

/* `bytes` is NULL where there is no value. The output `true` is the one byte 1. */
typedef struct {{
    const unsigned char *bytes;
    size_t size;
}} curveproof_bytes;

#define CURVEPROOF_MAX_ALSO {MAX_ALSO}
#define CURVEPROOF_BYTES(text) {{(const unsigned char *)text, sizeof(text) - 1}}
#define CURVEPROOF_NONE {{NULL, 0}}
#ifdef __GNUC__
#define CURVEPROOF_UNUSED __attribute__((unused))
#else
#define CURVEPROOF_UNUSED
#endif
#endif
"""


def _string(text: str) -> str:
    """Octal escapes never run on, and `?` could start a trigraph."""
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], text.encode())
    return f'"{escaped.decode()}"'


def _bytes(value: str | bool | None) -> str:
    if value is None:
        return "CURVEPROOF_NONE"
    data = b"\1" if isinstance(value, bool) else bytes.fromhex(value)
    escaped = "\\x" + data.hex(" ").replace(" ", "\\x") if data else ""
    return f'CURVEPROOF_BYTES("{escaped}")'


def _entry(case: Case, names: list[str]) -> str:
    also = [*(case.also or ()), *[None] * MAX_ALSO][:MAX_ALSO]
    members = [
        *map(_string, (case.id, case.comment, " ".join(case.flags))),
        f"CURVEPROOF_{case.result.upper()}",
        *((_string if name == "hash" else _bytes)(case.inputs[name]) for name in names),
        _bytes(case.out),
        f"{{{', '.join(map(_bytes, also))}}}",
    ]
    return "    {" + ",\n     ".join(members) + "},\n"


def render(curve: Curve, file: VectorFile) -> bytes:
    name = re.sub(r"[^a-z0-9]", "_", f"curveproof_{curve.name}_{file.op}".lower())
    names = find_operation(curve, file.op).inputs
    # `private` and `public` are keywords of C++, hence the prefix.
    inputs = "".join(
        f"    {'const char *' if n == 'hash' else 'curveproof_bytes '}in_{n};\n" for n in names
    )
    facts = {"RELEASE": file.release, "SEED": file.seed, "POLICY": file.policy}
    defines = "".join(f"#define {name.upper()}_{k} {_string(v)}\n" for k, v in facts.items())
    return f"""\
/* Test vectors for {file.op} on {curve.name}, written by curveproof. */
#ifndef {name.upper()}_H
#define {name.upper()}_H

{SHARED}
{defines}#define {name.upper()}_COUNT {len(file.tests)}

typedef struct {{
    const char *id, *comment, *flags;
    curveproof_result result;
{inputs}    curveproof_bytes out, also[CURVEPROOF_MAX_ALSO];
}} {name}_case;

static const {name}_case {name}[] CURVEPROOF_UNUSED = {{
{"".join(_entry(case, names) for case in file.tests)}}};

#endif
""".encode()
