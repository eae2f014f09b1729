"""BCLN's selection: whole on a small field, and its last stretch on a real one."""

import json
import os

import pytest

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves.derivation.counting_points import point_counter
from curveproof.engine.curves.derivation.primes import PAPER_LEVELS, primes_for
from curveproof.engine.curves.derivation.published import published_choice
from curveproof.engine.curves.derivation.search import judge_montgomery, judge_weierstrass
from tests.support import curveproof, needs


def test_the_thirteen_primes():
    found = {
        f"w-{prime.name}": prime.value for level in PAPER_LEVELS for prime in primes_for(level)
    }
    assert found == {c.name: c.field.p for c in all_curves() if c.family == "bcln-weierstrass"}
    done = curveproof("derive")
    assert (done.returncode, done.stdout.count(" as published")) == (0, 13)
    assert "2^376*(2^8-79)-1" in done.stdout


def plain_trace(p, cubic):
    return -sum((pow(cubic(x), p // 2, p) + 1) % p - 1 for x in range(p))


def both_prime(p, trace, h):
    orders = (p + 1 - trace, p + 1 + trace)
    return all(n % h == 0 and all(n // h % d for d in range(2, n // h)) for n in orders)


@pytest.mark.slow
@needs("gp")
@pytest.mark.parametrize("p", [1019, 2039, 4091])
def test_the_whole_search_on_a_small_field(p):
    traces = ((b, plain_trace(p, lambda x, b=b: x**3 - 3 * x + b)) for b in range(1, p) if b != 2)
    b, t = next((b, t) for b, t in traces if abs(t) > 1 and both_prime(p, t, 1))
    assert (
        curveproof("derive", "--prime", p).stdout
        == f"b = {b if t > 0 else -b}, trace {abs(t):#x}: the least\n"
    )
    traces = ((a, plain_trace(p, lambda x, a=a: x**3 + a * x * x + x)) for a in range(-6, -p, -4))
    a, t = next((a, t) for a, t in traces if t > 1 and both_prime(p, t, 4))
    found = curveproof("derive", "--prime", hex(p), "--model", "edwards").stdout
    assert found == f"A = {a}, d = {-(a + 2) // 4}, trace {t:#x}: the least\n"


@pytest.mark.slow
@needs("gp")
def test_a_search_resumes_where_it_stopped(tmp_path):
    search, state = ("derive", "--prime", 2**31 - 1, "--verbose"), tmp_path / "state.json"
    whole = curveproof(*search).stdout.splitlines()
    first = curveproof(*search, "--state", state, "--stop", 10).stdout.splitlines()
    assert first.pop() == "no |b| from 1 to 10 qualifies"
    assert json.loads(state.read_text())["next"] == 11
    assert first + curveproof(*search, "--state", state).stdout.splitlines() == whole
    assert curveproof(*search, "--state", state).stdout.splitlines() == whole[-1:]
    assert "another prime" in curveproof("derive", "--prime", 1019, "--state", state).stderr


@needs("gp")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "rejected", "result"),
    [
        ("w-256-mers", 152951, 10, "b = 152961, trace 0x1bc37d8a15d9a39fdf54dfd6b8ae571f"),
        (
            "ed-256-mers",
            61290,
            20,
            "A = -61370, d = 15342, trace 0x106556a94bd650e6c691ec643bb752c90",
        ),
    ],
)
def test_the_last_stretch_on_a_real_field(name, start, rejected, result):
    done = curveproof("derive", name, "--start", start, "--verbose")
    found, discriminant, verdict = done.stdout.splitlines()[rejected:]
    assert (found, verdict) == (f"{result}: the least from {start} up", "as published")
    assert discriminant.startswith("CM discriminant: ")


@pytest.mark.slow
@pytest.mark.parametrize(
    "curve", [c for c in all_curves() if c.family.startswith("bcln-")], ids=lambda c: c.name
)
def test_the_rules_accept_every_published_constant(curve):
    """Given the order, which the audit proves."""
    (form, constant), p, points = (
        published_choice(curve),
        curve.field.p,
        curve.order * curve.cofactor,
    )
    if form == "weierstrass":
        found = judge_weierstrass(
            p, abs(constant), lambda *_: points if constant > 0 else curve.twist_order
        )
    else:
        found = judge_montgomery(p, -constant, lambda *_: points, effort=0)
    assert found == (constant, None, p + 1 - points)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["P-256"], "not one of BCLN's"),
        (["--prime", "13"], "3 mod 4"),
        (["--prime", "2^127-1"], "takes a number"),
        (["w-256-mers", "--prime", "19"], "only one"),
        (["w-256-mers"], "needs PARI/GP"),
    ],
)
def test_refusals(arguments, message, tmp_path):
    done = curveproof("derive", *arguments, env={**os.environ, "PATH": str(tmp_path)})
    assert done.returncode == 2
    assert message in done.stderr


@needs("gp")
@pytest.mark.thorough
def test_the_embedding_degree_rules_out_the_curve_of_footnote_2():
    p = find_curve("ed-383-mers").field.p
    with point_counter(p) as count:
        found = judge_montgomery(p, -1629146, count)
    assert found.rejection == "the embedding degree divides (r - 1)/188"
