import ctypes.util
import json
import subprocess

import pytest

from curveproof.conformance.comparison.libsodium import compare_with_libsodium
from tests.support import curveproof, needs

# Forwards all else to the system's libsodium, on which it depends.
WRONG_LIBRARY = """
#include <sodium.h>
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    int status = crypto_scalarmult_curve25519(q, n, p);
    %s
    return status;
}
"""
needs_libsodium = pytest.mark.skipif(not ctypes.util.find_library("sodium"), reason="no libsodium")


@pytest.mark.slow
def test_the_quick_comparison_reaches_every_form_of_the_curve():
    result = compare_with_libsodium()
    assert result.ok and not result.missing
    for function in ("crypto_scalarmult", "crypto_scalarmult_base"):
        rows = [row for row in result.rows if row.function == function and row.agreed]
        assert {row.path.split()[0] for row in rows} == {"curve25519", "edwards25519", "wei25519"}
    assert len({row.function for row in result.rows if row.agreed}) == 15
    assert "crypto_scalarmult" in result.differences["all-zero secret"]
    assert all(speed.engine_us > 0 and speed.libsodium_us > 0 for speed in result.speeds)


@pytest.mark.slow
@needs_libsodium
@pytest.mark.parametrize("library", [[], ["--library", ctypes.util.find_library("sodium")]])
def test_every_vector_agrees_on_every_path(tmp_path, library):
    result = curveproof("libsodium", "--random", 20, "--json", tmp_path / "out.json", *library)
    assert result.returncode == 0, result.stdout
    comparison = json.loads((tmp_path / "out.json").read_bytes())
    assert all(row["agreed"] for row in comparison["rows"])
    assert {"small order", "non-canonical encoding"} <= comparison["differences"].keys()
    assert comparison["version"].startswith("1.0." if library else "as bundled")


@pytest.mark.slow
@needs("cc")
@needs_libsodium
@pytest.mark.parametrize(
    "fault",
    ["q[0] ^= p[31] >> 7;", "status |= -(p[31] >> 7);", "q[9] ^= n[3] == 7 && n[4] < 128;"],
    ids=["top bit", "undue refusal", "rare, seen by iterating"],
)
def test_a_wrong_library_turns_it_red(tmp_path, fault):
    (tmp_path / "wrong.c").write_text(WRONG_LIBRARY % fault)
    build = ["cc", "-shared", "-fPIC", "-o", "wrong.so", "wrong.c", "-lsodium"]
    subprocess.run(build, cwd=tmp_path, check=True)
    result = curveproof(
        "libsodium", "--quick", "--random", 8, "--library", "wrong.so", cwd=tmp_path
    )
    assert result.returncode == 1
    assert "Disagreement: crypto_scalarmult" in result.stdout


@pytest.mark.parametrize("library", [__file__, ctypes.util.find_library("m")])
def test_a_file_that_is_not_libsodium_exits_2(library):
    result = curveproof("libsodium", "--library", library)
    assert result.returncode == 2 and library in result.stderr
