"""The plain C library: its example, constant time, the checking build, and another processor."""

import re
import signal
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from curveproof.engine.arithmetic import Engine, available_backends
from curveproof.engine.catalogue import all_curves, find_curve
from tests.engine.c_library import SHIPPED, Script, build, link, run
from tests.support import ROOT, needs

pytestmark = pytest.mark.slow
# These tests run in one worker, so that the checking build is made once.
ON_CHECKING_BUILD = pytest.mark.xdist_group("checking-build")

# The cheaper checks are the stricter ones: they can only add alarms.
VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--expensive-definedness-checks=no"]
VALGRIND_BACKENDS = available_backends()[:2]  # it cannot run AVX-512
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
NATIVE = ROOT / "engine/native"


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
    """Linked against the very library that is in the Python package."""
    paths = [f"-I{NATIVE}", f"-I{NATIVE}/include", f"-L{SHIPPED}"]
    return link("replay.c", tmp_path_factory.mktemp("shipped"), "-DWITH_VALGRIND", *paths)


@pytest.fixture(scope="module")
def checking(tmp_path_factory):
    """replay.c on the checking build, under the sanitizers. The library is installed beside it."""
    settings = ["CMAKE_BUILD_TYPE=None", "CURVEPROOF_CHECKING=ON"]
    return build(tmp_path_factory.mktemp("checking"), *settings, flags=[*SANITIZERS, "-Og"])


@ON_CHECKING_BUILD
def test_the_example_prints_the_shared_point(checking):
    first = 0xC88F01F510D9AC3F70A292DAA2316DE544E9AAB8AFE84049C62A9C57862D1433
    second = 0xC6EF9C5D78AE012A011164ACB397CE2088685D8F06BF9BE0B283AB46476BEE53
    product = first * second % find_curve("P-256").order
    shared = ec.derive_private_key(product, ec.SECP256R1()).public_key().public_numbers()
    assert run(checking.with_name("ecdh")).split() == [f"{shared.x:064x}", f"{shared.y:064x}"]
    installed = (checking.parent / "installed/include").iterdir()
    assert [header.name for header in installed] == ["curveproof.h"]


@needs("g++")
@ON_CHECKING_BUILD
def test_a_cpp_caller_compiles_and_links(checking, tmp_path):
    source = tmp_path / "caller.cpp"
    source.write_text("""
        #include <curveproof.h>
        int main() {
            cp_params params = {};
            cp_curve *curve = nullptr;
            return cp_curve_open(&curve, &params, CP_BACKEND_AUTO) == CP_BAD_FIELD ? 0 : 1;
        }
    """)
    installed = checking.parent / "installed"
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    paths = [f"-I{installed}/include", f"-L{installed}/lib"]
    run(link(source, tmp_path, *strict, *SANITIZERS, *paths, compiler="g++"))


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


@needs("valgrind")
@pytest.mark.skipif("adx" not in available_backends(), reason="needs mulx and adx")
@pytest.mark.parametrize("name", ["X25519", "X448"])
def test_the_c_around_the_packed_ladder_step_depends_on_no_secret(replay, name):
    script, curve = Script(), find_curve(name)
    script.open(curve, "adx")
    script.lines.append("packed")
    ladder = next(a for a in algorithms(curve) if a[:2] == ("ladder", "montgomery"))
    script.add(ladder, 1, secret=True)
    _, result = run(*VALGRIND, replay, input=script.text).split()
    assert result != script.answers[-1], "the stand-in did not run"


def leaks(lines):
    """Instructions that branch or divide, or whose address is not an argument plus a constant."""
    pointers = {"rip", "rsp", "rdi", "rsi", "rdx"}
    for line in lines:
        mnemonic, _, rest = line.strip().partition(" ")
        operands = rest.split(", ")
        addresses = [] if mnemonic == "lea" else re.findall(r"\[(\w+)(.*?)\]", line)
        if re.match(r"j|call|loop|i?div|rep", mnemonic) or not all(
            base in pointers and re.fullmatch(r"(\+(\d+|\.L\w+))*", offset)
            for base, offset in addresses
        ):
            yield line
        is_copy = mnemonic == "mov" and operands[1] in pointers
        pointers -= set(map(whole, operands[: 1 + (mnemonic == "mulx")])) - {"rsp"}
        if is_copy:  # to another register, or to a slot of the stack
            pointers.add(operands[0])


def whole(operand):
    """The 64-bit register of which this is a part. A place in memory stays as it is."""
    return re.sub(r"^e(\w\w)$", r"r\1", re.sub(r"^(r\d+)[dwb]$", r"\1", operand))


@pytest.mark.parametrize(
    "lines",
    [
        ["jnz 1b"],
        ["mov rax, [rsi+rcx]"],
        ["mov edx, 38", "mov rax, [rdx+8]"],
        ["mov rax, [r8]"],
        ["mov r8, rdi", "mov rax, [r8]", "add r8d, eax", "mov rax, [r8]"],
        ["mov [rsp+8], rdi", "mov [rsp+8], rax", "mov rcx, [rsp+8]", "mov rax, [rcx]"],
        ["lea rsi, [rsi+rax]", "mov rax, [rsi]"],
    ],
)
def test_the_scan_finds_a_leak(lines):
    assert list(leaks(lines)) == lines[-1:]


@pytest.mark.skipif("adx" not in available_backends(), reason="needs mulx and adx")
@pytest.mark.parametrize("marker", ["_lanes_", "_packed_", "_plain_", "_dual_", "_intel_"])
def test_kernels_that_valgrind_may_not_run_are_straight_lines(marker):
    assembly = (SHIPPED / "kernels.S").read_text()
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


@pytest.mark.parametrize("backend", available_backends())
@ON_CHECKING_BUILD
def test_no_assertion_fails_and_the_sanitizers_find_nothing(checking, each_kind, backend):
    every_algorithm(each_kind, backend, 2 if backend == "portable" else 9).check(checking)


@pytest.fixture(scope="module")
def misuse(checking):
    paths = [f"-I{NATIVE}", f"-I{NATIVE}/include", f"-L{checking.parent}"]
    return link("misuse.c", checking.parent, "-DCP_CHECKING", *SANITIZERS, *paths)


@pytest.mark.parametrize(
    ("mistake", "assertion"),
    [
        ("output-overlaps-point", "overlaps_no_operand(curve, batch, out)"),
        ("scalar-too-long", "scalars_fit_var(batch, batch->k)"),
        ("element-is-p", "is_valid_operand_var(c, r, b)"),
        ("result-overlaps-in-part", "is_valid_operand_var(c, r, a)"),
        ("mask-is-one", "is_mask_var(chosen)"),
        ("index-past-table", "index < table.count"),
        ("modulus-is-zero", "modulus_bits > 0"),
    ],
)
@ON_CHECKING_BUILD
def test_the_checking_build_stops_a_call_that_breaks_a_declaration(misuse, mistake, assertion):
    done = subprocess.run([misuse, mistake], capture_output=True, text=True)
    assert done.returncode == -signal.SIGABRT
    assert assertion in done.stderr


@ON_CHECKING_BUILD
def test_the_same_calls_pass_without_the_mistake(misuse):
    assert run(misuse, "none") == "done\n"


@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
def test_aarch64_gives_the_same_bytes(tmp_path, each_kind):
    target = ["CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=aarch64"]
    program = build(tmp_path, *target, compiler="aarch64-linux-gnu-gcc", flags=["-static"])
    every_algorithm(each_kind, "portable", 2).check("qemu-aarch64", program)
