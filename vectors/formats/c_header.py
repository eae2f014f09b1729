"""A suite as a C header: one array of structs, for test programs that parse nothing."""

import re
from collections.abc import Mapping

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import ValueType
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


def _input_member(name: str, value_type: ValueType) -> str:
    """`private` and `public` are keywords of C++, hence the prefix."""
    c_type = "const char *" if value_type.is_text else "curveproof_bytes "
    return f"    {c_type}in_{name};\n"


def _input_value(value_type: ValueType, text: str) -> str:
    return _string(text) if value_type.is_text else _bytes(text)


def _entry(case: Case, types: Mapping[str, ValueType]) -> str:
    also = [*(case.also or ()), *[None] * MAX_ALSO][:MAX_ALSO]
    members = [
        *map(_string, (case.id, case.comment, " ".join(case.flags))),
        f"CURVEPROOF_{case.result.upper()}",
        *(_input_value(value_type, case.inputs[name]) for name, value_type in types.items()),
        _bytes(case.out),
        f"{{{', '.join(map(_bytes, also))}}}",
    ]
    return "    {" + ",\n     ".join(members) + "},\n"


def render(curve: Curve, file: VectorFile) -> bytes:
    name = re.sub(r"[^a-z0-9]", "_", f"curveproof_{curve.name}_{file.op}".lower())
    types = find_operation(curve, file.op).inputs
    inputs = "".join(_input_member(name, value_type) for name, value_type in types.items())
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
{"".join(_entry(case, types) for case in file.tests)}}};

#endif
""".encode()
