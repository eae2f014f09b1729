"""The plain C library: its example, constant time, the sanitizers, and another processor."""

import re
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import all_curves, find_curve
from tests.engine.c_library import Script, build, run
from tests.support import needs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("c-library")]

# The cheaper checks are the stricter ones: they can only add alarms.
VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--expensive-definedness-checks=no"]
VALGRIND_BACKENDS = available_backends()[:2]  # it cannot run AVX-512


def algorithms(curve):
    return Engine(curve).algorithms


def kind(curve):
    """Curves of one kind run the same compiled formulas."""
    return (
        -(-curve.field.p.bit_length() // 64),
        curve.field.degree,
        curve.cofactor > 1,
        *algorithms(curve),
    )


@pytest.fixture(scope="module")
def each_kind():
    return list({kind(curve): curve for curve in all_curves()}.values())


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """With the release's own compiler options: what is checked is what ships."""
    return build(tmp_path_factory.mktemp("release"), flags=["-DWITH_VALGRIND", "-g1"])


@needs("valgrind")
def test_the_example_prints_the_shared_point(replay):
    first = 0xC88F01F510D9AC3F70A292DAA2316DE544E9AAB8AFE84049C62A9C57862D1433
    second = 0xC6EF9C5D78AE012A011164ACB397CE2088685D8F06BF9BE0B283AB46476BEE53
    product = first * second % find_curve("P-256").order
    shared = ec.derive_private_key(product, ec.SECP256R1()).public_key().public_numbers()
    assert run(replay.with_name("ecdh")).split() == [f"{shared.x:064x}", f"{shared.y:064x}"]
    installed = (replay.parent / "installed/include").iterdir()
    assert [header.name for header in installed] == ["curveproof.h"]


@needs("valgrind", "g++")
def test_a_cpp_caller_compiles_and_links(replay, tmp_path):
    source, program = tmp_path / "caller.cpp", tmp_path / "caller"
    source.write_text("""
        #include <curveproof.h>
        int main() {
            cp_params params = {};
            cp_curve *curve = nullptr;
            return cp_curve_open(&curve, &params, CP_BACKEND_AUTO) == CP_BAD_FIELD ? 0 : 1;
        }
    """)
    installed = replay.parent / "installed"
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    paths = [f"-I{installed}/include", f"-L{installed}/lib"]
    run("g++", *strict, *paths, source, "-lcurveproof", "-pthread", "-o", program)
    run(program)


@needs("valgrind")
@pytest.mark.parametrize("backend", VALGRIND_BACKENDS)
def test_no_branch_or_address_depends_on_a_secret(replay, each_kind, backend):
    """Every compiled formula; and every generated kernel, through each prime's defaults."""
    script = Script()
    each_prime = (
        {curve.field.p: curve for curve in all_curves()}.values() if backend == "adx" else ()
    )
    for curve in dict.fromkeys([*each_kind, *each_prime]):
        script.open(curve, backend)
        secret = [a for a in algorithms(curve) if a.constant_time and "k" in a.operands]
        for algorithm in secret if curve in each_kind else secret[:3]:
            script.add(algorithm, 1, secret=True)
            if curve.field.p.bit_length() <= 256:
                script.add(algorithm, 1, secret=True, extra_bits=70)
    script.check(*VALGRIND, replay)


@needs("valgrind")
@pytest.mark.parametrize("backend", VALGRIND_BACKENDS)
@pytest.mark.parametrize(("secret", "status"), [(True, 9), (False, 0)])
def test_the_leaky_control_is_caught(replay, backend, secret, status):
    script, curve = Script(), find_curve("P-256")
    script.open(curve, backend)
    script.add(next(a for a in algorithms(curve) if a[:2] == ("mul", "wnaf-var")), 1, secret=secret)
    done = subprocess.run([*VALGRIND, replay], input=script.text, capture_output=True, text=True)
    assert done.returncode == status
    assert ("depends on uninitialised value" in done.stderr) == secret


def leaks(lines):
    """Instructions that branch or divide, or whose address is not an argument plus a constant."""
    pointers = {"rip", "rsp", "rdi", "rsi", "rdx"}
    for line in lines:
        mnemonic, *operands = line.replace(",", " ").split()
        addresses = [] if mnemonic == "lea" else re.findall(r"\[(\w+)(.*?)\]", line)
        if re.match(r"j|call|loop|i?div|rep", mnemonic) or not all(
            base in pointers and re.fullmatch(r"(\+(\d+|\.L\w+))*", rest)
            for base, rest in addresses
        ):
            yield line
        written = operands[: 1 + (mnemonic == "mulx")]
        pointers -= {f"r{name[1:]}" for name in written} - {"rsp"}


@pytest.mark.parametrize(
    "lines",
    [
        ["jnz 1b"],
        ["mov rax, [rsi+rcx]"],
        ["mov edx, 38", "mov rax, [rdx+8]"],
        ["mov rax, [r8]"],
        ["lea rsi, [rsi+rax]", "mov rax, [rsi]"],
    ],
)
def test_the_scan_finds_a_leak(lines):
    assert list(leaks(lines)) == lines[-1:]


@needs("valgrind")
@pytest.mark.skipif("adx" not in available_backends(), reason="needs mulx and adx")
@pytest.mark.parametrize("marker", ["_lanes_", "_plain_", "_dual_", "_intel_"])
def test_kernels_that_valgrind_may_not_run_are_straight_lines(replay, marker):
    assembly = next(replay.parent.rglob("kernels.S")).read_text()
    bodies = re.findall(rf"^cp_\w+{marker}\w+:\n((?:    .+\n)+)", assembly, re.MULTILINE)
    assert bodies
    assert [line for body in bodies for line in leaks(body.splitlines())] == []


def every_algorithm(curves, backend, count):
    script = Script()
    for curve in curves:
        script.open(curve, backend)
        for algorithm in algorithms(curve):
            script.add(algorithm, count if "k" in algorithm.operands else 40)
            if "k" in algorithm.operands and curve.field.p.bit_length() <= 256:
                script.add(algorithm, 1, extra_bits=500)
    return script


def test_the_sanitizers_find_nothing(tmp_path, each_kind):
    flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-Og"]
    program = build(tmp_path, "CMAKE_BUILD_TYPE=None", flags=flags)
    for backend in available_backends():
        every_algorithm(each_kind, backend, 2 if backend == "portable" else 9).check(program)


@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
def test_aarch64_gives_the_same_bytes(tmp_path, each_kind):
    target = ["CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=aarch64"]
    program = build(tmp_path, *target, compiler="aarch64-linux-gnu-gcc", flags=["-static"])
    every_algorithm(each_kind, "portable", 2).check("qemu-aarch64", program)
