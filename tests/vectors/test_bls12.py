"""What the large cofactors of BLS12 curves call for, and ZCash's form."""

from math import gcd

import pytest

from curveproof.conformance import api
from curveproof.engine.catalogue import find_curve
from curveproof.engine.curves.fields import parts
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.generation.suites import generate_cases
from curveproof.vectors.judging.policies import parse_policy
from curveproof.vectors.operations import operations_on
from tests.engine.pari import gp
from tests.support import needs
from tests.vectors.suite_cache import family, suite
from tests.vectors.test_comments import is_plain
from tests.vectors.test_textbook_agreement import disagreements
from tests.vectors.textbook_encodings import square_root

G1, G2 = find_curve("bls12-381-g1"), find_curve("bls12-381-g2")
P = G1.field.p
OUTSIDE = {"small-order", "mixed-order"}
# The orders that PARI/GP's ellgroup allows: those up to 33, the primes, the highest of rank
# two, and the highest of all below n.
ORDERS = {
    "bls12-381-g1": {3, 11, 33, 10177, 859267, 52437899}
    | {0xD201000000010001, 0xD201000000010001 // 3},
    "bls12-377-g1": {2, 3, 4, 6, 7, 8, 12, 13, 14, 16, 21, 24, 26, 28, 32, 499, 2**46}
    | {0x8508C00000000000, 0x8508C00000000000 // 3},
    "bls12-381-g2": {13, 23, 299, 2713, 11953, 262069, 13 * 23 * 2713 * 11953 * 262069},
}
# The torsion has rank two at every prime but those in this number.
CYCLIC_PARTS = {"bls12-381-g1": 3, "bls12-377-g1": 3, "bls12-381-g2": 2713 * 11953 * 262069}


def in_gp(element):
    return "{} + {} * w".format(*parts(element))


def curve_in_gp(curve):
    """Defines E, and w: the square root of -1, or in a prime field 0."""
    zero = f"Mod(0, {curve.field.p})"
    w = zero if curve.field.degree == 1 else f"ffgen(('t^2 + 1) * ({zero} + 1))"
    return f"w = {w}; E = ellinit([0, {in_gp(curve.b)}]);\n"


def point_in_gp(curve, case):
    return "[{}, {}]".format(*map(in_gp, curve.coordinates(bytes.fromhex(case.inputs["p"]))))


@needs("gp")
@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name == G1.name else pytest.mark.slow) for name in ORDERS],
)
def test_small_points_have_their_orders_and_are_independent(name):
    curve, points = find_curve(name), {}
    for label, case in family(name, "in_subgroup", "small-order").items():
        assert case.result == "invalid"
        points.setdefault(int(label.split("-")[1]), []).append(point_in_gp(curve, case))
    assert points.keys() == ORDERS[name]
    script, order_of = curve_in_gp(curve), "znorder" if curve.field.degree == 1 else "fforder"
    for order, found in points.items():
        orders = ", ".join(
            f"ellorder(E, {point}, {order}) * (ellmul(E, {point}, {order}) == [0])"
            for point in found
        )
        pairing = f"{order_of}(ellweilpairing(E, {found[0]}, {found[1]}, {order}), {order})"
        script += f"print([[{orders}], {pairing}])\n"
    for (order, found), (orders, pairing) in zip(points.items(), gp(script), strict=True):
        assert orders == [order] * len(found)
        assert pairing == order // gcd(order, CYCLIC_PARTS[name])


@needs("gp")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["bls12-381-g2", "bn254-g2"])
def test_every_prime_factor_of_a_cofactor_is_the_order_of_some_point(name):
    curve = find_curve(name)
    [primes] = gp(f"print(factor({curve.cofactor})[, 1]~)")
    orders = [case.comment for case in suite(name, "in_subgroup").values()]
    for prime in primes:
        if f"The point has order {prime}." in orders:
            continue
        cases = family(name, "in_subgroup", f"large-order/{prime.bit_length()}-bits")
        assert {case.result for case in cases.values()} == {"invalid"}
        alone, mixed = (point_in_gp(curve, cases[kind]) for kind in ("alone", "mixed"))
        products = [(alone, 1), (alone, prime), (mixed, prime), (mixed, curve.order)]
        products.append((mixed, prime * curve.order))
        tests = ", ".join(f"ellmul(E, {point}, {k}) == [0]" for point, k in products)
        assert gp(f"{curve_in_gp(curve)} print([{tests}])") == [[0, 1, 0, 0, 1]]


def test_a_multiplication_gets_other_points_only_where_the_policy_has_a_rule():
    def outside_flags(cases):
        return {flag for case in cases for flag in case.flags} & OUTSIDE

    assert outside_flags(suite(G1.name, "mul").values()) == set()
    assert outside_flags(suite(G1.name, "double").values()) == OUTSIDE
    for rule, flags in (("strict", OUTSIDE), ("small-order=reject", {"small-order"})):
        assert outside_flags(generate_cases(G1, "mul", policy=parse_policy([rule]))) == flags
    assert not any(op.startswith("ecd") for op in operations_on(G1))


def test_points_of_the_subgroup_come_near_the_edges():
    cases = family(G1.name, "decode", "subgroup-edge")
    assert {case.result for case in cases.values()} == {"valid"}
    x, _ = G1.coordinates(bytes.fromhex(cases["x/montgomery-highest"].out))
    _, y = G1.coordinates(bytes.fromhex(cases["y/over-half"].out))
    assert 0 < P - x * 2**384 % P < P >> 8 and 0 < y - P // 2 < P >> 8


def test_the_generator_has_its_published_form():
    published = (
        "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
        "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
    )
    assert compute_case(G1, "encode_zcash", {"p": G1.generator.hex()}).out == published
    assert compute_case(G1, "decode_zcash", {"p": published}).out == G1.generator.hex()
    assert all(is_plain(case.comment) for case in suite(G1.name, "decode_zcash").values())


def test_g2s_generator_has_its_published_form():
    published = (
        "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d05"
        "5d042b7e024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbef"
        "d48056c8c121bdb8"
    )
    assert compute_case(G2, "encode_zcash", {"p": G2.generator.hex()}).out == published
    assert compute_case(G2, "decode_zcash", {"p": published}).out == G2.generator.hex()


@pytest.mark.slow
@pytest.mark.parametrize("curve", [G1, G2], ids=str)
def test_each_kind_of_case_in_zcashs_form(curve):
    assert disagreements(curve, limit=12, ops=lambda _: ["decode_zcash", "encode_zcash"]) == []


@pytest.mark.parametrize(
    ("op", "name"),
    [
        pytest.param("map_to_curve", "map-root", marks=pytest.mark.slow),
        pytest.param("map_to_curve", "map-part", marks=pytest.mark.thorough),
        pytest.param("encode_zcash", "zero-part", marks=pytest.mark.thorough),
        pytest.param("decode_zcash", "zcash-coordinate", marks=pytest.mark.thorough),
    ],
)
def test_every_case_about_the_two_parts_of_an_element(op, name):
    assert disagreements(G2, suites={op: list(family(G2.name, op, name).values())}) == []


def decoder(fault):
    """Right but for the fault. The suite's own flags stand in for a check of the subgroup."""
    cases = suite(G1.name, "decode").values()
    outside = {case.out[2:98] for case in cases if case.out and OUTSIDE & set(case.flags)}

    def decode(p):
        flags, x = divmod(int.from_bytes(p[:48]), 2**381)
        if len(p) != 48 or flags not in (0b100, 0b101):
            raise api.SkipError("only the compressed form of a finite point")
        root = square_root((x**3 + 4) % P, P)
        if root is None or (x >= P and fault != "range"):
            return False
        if f"{x:096x}" in outside and fault != "subgroup":
            return False
        sign = root % 2 if fault == "parity" else root > P // 2
        return G1.point(x % P, root if sign == flags % 2 else P - root)

    return decode


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("fault", "cause"),
    [("range", "coordinate-range"), ("subgroup", "subgroup-check"), ("parity", "negated-point")],
)
def test_a_fault_in_decoding_is_named(fault, cause):
    report = api.check(decoder(fault), G1.name, "decode_zcash", experiments=0)
    assert [each.id for each in report.causes] == [cause]


@pytest.mark.thorough
@pytest.mark.parametrize("curve", [G1, G2], ids=str)
def test_the_map_reaches_points_that_clearing_takes_to_infinity(curve):
    cases = list(family(curve.name, "map_to_curve", "map-torsion").values())
    assert {case.out for case in cases} == {"00"} and len(cases) >= 12
    assert disagreements(curve, suites={"map_to_curve": cases}) == []


def test_the_map_reaches_the_isogenys_kernel():
    cases = family(G1.name, "map_to_curve", "map-exception")
    assert {case.out for name, case in cases.items() if name.startswith("kernel")} == {"00"}
    assert disagreements(G1, suites={"map_to_curve": list(cases.values())}) == []
