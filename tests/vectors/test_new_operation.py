"""One new module is enough to generate, validate, export, check and diagnose an operation."""

import json
import subprocess
from functools import cache
from hashlib import sha256
from itertools import cycle
from pathlib import Path

import jsonschema
import pytest

from curveproof.conformance import api
from curveproof.engine.catalogue import find_curve
from curveproof.vectors import operations
from curveproof.vectors.formats.vector_file import json_schema
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.validation import validate
from tests.support import needs
from tests.textbook import Textbook
from tests.vectors.operations_page import page

CURVE = find_curve("brainpoolP160r1")
BOOK = Textbook(CURVE.params)
N, SIZE = BOOK.n, 20


@pytest.fixture(scope="module", autouse=True)
def toy_module(tmp_path_factory):
    """As if toy_module/toys.py lay in vectors/operations/."""
    folder = Path(__file__).with_name("toy_module")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "__path__", [*operations.__path__, str(folder)])
        patch.setenv("CURVEPROOF_CACHE", str(tmp_path_factory.mktemp("cache")))
        operations.all_operations.cache_clear()
        yield
    operations.all_operations.cache_clear()


# The toys again, on the textbook model.


def read_point(data):
    if len(data) != 1 + 2 * SIZE or data[0] != 4:
        raise ValueError("not an uncompressed point")
    x, y = int.from_bytes(data[1 : 1 + SIZE]), int.from_bytes(data[1 + SIZE :])
    point = BOOK.number(x), BOOK.number(y)
    if max(x, y) >= BOOK.p or not BOOK.contains(point):
        raise ValueError("not on the curve")
    return point


multiple = cache(BOOK.mul)


def invert(p):
    return pow(int.from_bytes(p), -1, N).to_bytes(SIZE)


def is_logarithm(sig, digest):
    return multiple(int.from_bytes(sig) % N, BOOK.generator) == read_point(digest)


def next_multiple(msg, private, transform=lambda point: point[0]):
    result = multiple((int.from_bytes(msg) + 1000) % N, read_point(private))
    return BOOK.to_bytes(transform(result)) if result else False


def square_and_hash(curve, k):
    return sha256(pow(int.from_bytes(curve), 2, N).to_bytes(SIZE) + k).digest()


def constant():
    return bytes.fromhex("3006020101020102")


RIGHT = {
    "toy_invert": invert,
    "ecdsa_toy_der": is_logarithm,
    "ecdsa_sign_toy": next_multiple,
    "toy_hash": square_and_hash,
    "toy_constant": constant,
}
each_toy = pytest.mark.parametrize("op", RIGHT)


@cache
def vector_file(op):
    return render_suite(CURVE, op)


@each_toy
def test_its_file_validates_until_an_output_is_changed(op):
    file = json.loads(vector_file(op))
    result = validate(vector_file(op))
    assert (result.ok, result.checked) == (True, len(file["tests"]))
    first = file["tests"][0]
    assert compute_case(CURVE, op, first["in"]).out == first["out"]
    first["out"] = "00"
    [mismatch] = validate(json.dumps(file).encode()).mismatches
    assert (mismatch.id, mismatch.field) == (first["id"], "out")


@each_toy
def test_the_schema_and_the_docs_know_it(op):
    schema = jsonschema.Draft202012Validator(json.loads(json_schema()))
    file = json.loads(vector_file(op))
    del file["tests"][3:]
    assert schema.is_valid(file)
    file["tests"][0]["in"]["other"] = "00"
    assert not schema.is_valid(file)
    assert f"| `{op}` |" in page()


@needs("cc")
def test_their_c_headers_hold_the_cases(tmp_path):
    for op in RIGHT:
        (tmp_path / f"{op}.h").write_bytes(render_suite(CURVE, op, format_name="c"))
    includes = "".join(f'#include "{op}.h"\n' for op in RIGHT)
    program = """
        #include <stdio.h>
        int main(void) {
            curveproof_bytes value = curveproof_brainpoolp160r1_toy_hash[0].in_curve;
            return fwrite(value.bytes, 1, value.size, stdout) != value.size;
        }
    """
    (tmp_path / "main.c").write_text(includes + program)
    subprocess.run(["cc", "-std=c11", "-Wall", "-Werror", "main.c"], cwd=tmp_path, check=True)
    first = json.loads(vector_file("toy_hash"))["tests"][0]
    assert subprocess.check_output([tmp_path / "a.out"]).hex() == first["in"]["curve"]


@each_toy
def test_a_right_implementation_passes(op):
    assert api.check(RIGHT[op], CURVE.name, op).verdict == "pass"


def unpadded_inverse(p):
    return invert(p).lstrip(b"\0")


def unreduced_inverse(p):
    inverse = pow(int.from_bytes(p), -1, N)
    fits = inverse + N < 256**SIZE
    return (inverse + N if fits else inverse).to_bytes(SIZE)


def inverse_that_stops_at_a_zero_word(p):
    words = [p[at : at + 4] for at in range(0, len(p), 4)]
    has_gap = any(not any(word) and any(p[: 4 * at]) for at, word in enumerate(words))
    return bytes(range(SIZE)) if has_gap and invert(p) else invert(p)


def logarithm_without_comparison(sig, digest):
    return bool(read_point(digest))


def y_of_next_multiple(msg, private):
    return next_multiple(msg, private, lambda point: point[1])


def hash_that_fails_on_a_short_square(curve, k):
    if pow(int.from_bytes(curve), 2, N) < 2 ** (8 * SIZE - 8):
        return bytes(range(32))
    return square_and_hash(curve, k)


@pytest.mark.parametrize(
    ("op", "faulty", "cause", "words"),
    [
        ("toy_invert", unpadded_inverse, "leading-zero", "lost the zero bytes"),
        ("toy_invert", unreduced_inverse, "unreduced-output", "plus the modulus"),
        ("toy_invert", inverse_that_stops_at_a_zero_word, "scalar-words", "p has a 32-bit word"),
        ("ecdsa_toy_der", logarithm_without_comparison, "false-signature", "not enforced"),
        ("ecdsa_sign_toy", y_of_next_multiple, "output-form", "y alone"),
        ("toy_hash", hash_that_fails_on_a_short_square, "leading-zero", "when t starts with"),
        ("toy_hash", lambda curve, k: square_and_hash(curve, k[:255]), "message-length", "more"),
        ("toy_constant", lambda: constant()[::-1], "byte-order", "reverse order"),
    ],
)
def test_a_fault_is_named(op, faulty, cause, words):
    causes = api.check(faulty, CURVE.name, op).causes
    assert any(found.id == cause and words in found.example.diagnosis for found in causes), causes
    assert {found.id for found in causes} <= {cause, "unknown"}


@each_toy
def test_no_answer_breaks_the_diagnosis(op):
    nonsense = [True, False, b"", b"\0", b"\4", *(b"\1" * size for size in (8, 20, 32, 40, 41))]
    right = {tuple(v.inputs.values()): v.out or False for v in api.vectors(CURVE.name, op)}
    choices = cycle([*nonsense, *["right"] * 11])

    def erratic(**inputs):
        choice = next(choices)
        return right[tuple(inputs.values())] if choice == "right" else choice

    report = api.check(erratic, CURVE.name, op)
    assert (report.verdict, report.warnings) == ("fail", [])
