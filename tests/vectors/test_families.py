"""Each family's cases have the property that they are named for, by independent arithmetic."""

import random
from collections import Counter

import pytest
from ecdsa.rfc6979 import generate_k

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.search.inversions import count_divsteps
from tests.textbook import Cubic
from tests.vectors.suite_cache import case, family
from tests.vectors.textbook_judge import Judge, hasher

P256 = Judge(find_curve("P-256").params)
N = P256.n


def number(found, name):
    return int(found.inputs[name], 16)


def verification(found):
    """u1, u2 and the key."""
    r, s = divmod(number(found, "sig"), 2**256)
    w = pow(s, -1, N)
    return (
        number(found, "digest") * w % N,
        r * w % N,
        P256.point(bytes.fromhex(found.inputs["public"])),
    )


def booth(k, w):
    """From the top. Each digit comes from its window and the bit below."""
    windows = [2 * k >> at & 2 ** (w + 1) - 1 for at in range(0, 257 + w, w)]
    return [(v + 1) // 2 - (v >> w << w) for v in reversed(windows)]


@pytest.mark.parametrize("w", range(2, 10))
def test_the_last_booth_addition_is_a_doubling(w):
    total = 0
    *digits, last = booth(number(case(f"secp256r1/mul/last-addition/booth-{w}"), "k"), w)
    for digit in digits:
        total = total + digit << w
    assert total % N == last % N != 0


def test_the_scalars_that_bcln_names():
    found = family("w-256-mers", "mul_base", "last-addition")
    scalars = {number(found[name], "k") for name in ("odd-only-6", "odd-only-6-negated")}
    assert scalars == {10, find_curve("w-256-mers").order - 10}


def test_every_top_booth_addition_that_doubles_is_there():
    n, expected = find_curve("brainpoolP256r1").order, set()
    for w in range(2, 10):
        for k in ((2 * d << 255 // w * w) - n for d in range(2**w)):
            terms = [d << w * i for i, d in enumerate(reversed(booth(k, w)))]
            if 0 < k < 2**256 and any(
                t and (sum(terms[:i]) - t) % n == 0 for i, t in enumerate(terms)
            ):
                expected.add(k)
    found = {
        number(one, "k") for one in family("brainpoolP256r1", "mul_base", "top-addition").values()
    }
    assert expected
    assert expected <= found


def test_lsb_set_combs_meet_a_doubling():
    found = family("secp256r1", "mul_base", "comb-addition")
    names = [name for name in found if name.startswith("lsb-set") and "negated" not in name]
    assert len(names) >= 8
    for name in names:
        _, _, shape, d, _, column = name.split("-")
        (w, v), d, k = map(int, shape.split("x")), int(d), number(found[name], "k")
        b, c = [2 * (k >> i + 1 & 1) - 1 for i in range(d - 1)] + [1], k >> d  # Algorithm 8
        for i in range(d, d * w):
            b.append(b[i % d] * (c & 1))
            c = c // 2 - b[i] // 2
        terms = [sum(b[i] << i for i in range(at, d * w, d)) for at in range(d)]
        last = list(range(0, d, d // v))
        place, term = last.index(int(column)), terms[int(column)]
        before = (k - sum(terms[at] for at in later) for later in (last[place:], last[: place + 1]))
        assert any((total - term) % N == 0 for total in before), name


def test_verification_meets_a_doubling_and_infinity_partway():
    op, at = "ecdsa_verify", 36
    for outcome, expected in (
        ("doubling", P256.generator),
        ("infinity", P256.negate(P256.generator)),
    ):
        found = case(f"secp256r1/{op}/lone-digit/bit-{at}/g/{outcome}")
        u1, u2, key = verification(found)
        assert (found.result, u1 >> at & 255, u2 >> at & 255) == ("valid", 1, 0)
        assert P256.mul_double((u1 >> at) - 1, u2 >> at, key) == expected


def test_a_double_multiplication_meets_its_own_table_entry():
    found = case("secp256r1/mul_double/lone-digit/full-bit-60/q/doubling")
    point = P256.point(bytes.fromhex(found.inputs["p"]))
    assert P256.mul_double(number(found, "k") >> 60, (number(found, "l") >> 60) - 1, point) == point


def test_scalars_and_results_are_carried_into_verification():
    assert verification(case("secp256r1/ecdsa_verify/scalar/n-2/as-u1"))[0] == N - 2
    assert verification(case("secp256r1/ecdsa_verify/scalar/n-2/as-u2"))[1] == N - 2
    u1, u2, key = verification(case("secp256r1/ecdsa_verify/exceptional-sum/equal"))
    assert P256.mul(u1, P256.generator) == P256.mul(u2, key)
    for name in ("s-edge", "digest", "last-addition", "top-addition", "lone-digit", "nearly-equal"):
        assert {c.result for c in family("secp256r1", "ecdsa_verify", name).values()} == {"valid"}
    for name in ("nearly-r", "wrong-digest", "p1363"):
        assert {c.result for c in family("secp256r1", "ecdsa_verify", name).values()} == {"invalid"}


def test_edges_are_where_their_names_say():
    inputs, word = family("secp256r1", "ecdh", "input-edge"), 2**64 - 1
    assert {found.result for found in inputs.values()} == {"valid"}

    def point(name):
        return P256.point(bytes.fromhex(inputs[name].inputs["public"]))

    assert point("x/lowest")[0] == 0
    assert point("y/word-1-ones")[1].re >> 64 & word == word
    x, y = point("xx/radix-52-even-low")[0], point("yy/highest")[1]
    assert (x * x).re >> 52 & 2**104 - 1 == (2**52 - 1) << 52
    assert (-y * y).re < 100
    assert (point("x/montgomery-256-ones-above")[0] * 2**256).re >> 64 & 2**128 - 1 == 2**128 - 1
    assert case("secp256r1/ecdh/result-edge/x/lowest").out == "00" * 32
    assert case("curve25519/xdh/leading-zeros-result/x-starts-8").out.endswith("00" * 8)
    midway = case("secp256r1/ecdh/midway-edge/prefix-120/x/lowest")
    key = P256.point(bytes.fromhex(midway.inputs["public"]))
    assert P256.mul(number(midway, "private") >> 120, key)[0] == 0


@pytest.mark.parametrize(
    ("name", "orders"),
    [
        ("secp256r1", [*range(2, 17), 18, 22, 26, 30]),
        # PARI/GP's ellgroup on the five other twists gives these, with primes below 1024.
        ("secp256k1", [2, 3, 6, 7, 13, 14, 199]),
    ],
)
def test_invalid_curve_points_have_their_order(name, orders):
    judge, found = Judge(find_curve(name).params), family(name, "ecdh", "invalid-curve")
    assert list(found) == [f"order-{order}" for order in orders]
    formulas = Cubic(judge.number(1), judge.number(0), judge.cubic.a4, None)
    for order, bad in zip(orders, found.values(), strict=True):
        data = bytes.fromhex(bad.inputs["public"])
        point = judge.from_bytes(data[1:33]), judge.from_bytes(data[33:])
        assert (bad.flags, judge.contains(point)) == (["off-curve"], False)
        assert next(m for m in range(1, 200) if formulas.mul(m, point) is None) == order
        assert formulas.mul(number(bad, "private") % order, point) == point


@pytest.mark.parametrize(
    ("name", "op", "prefix", "orders"),
    [
        ("edwards25519", "decode", "small-order", {2: 1, 4: 2, 8: 4}),
        ("curve25519", "xdh", "small-order", {2: 1, 4: 1, 8: 2}),
        ("curve25519", "xdh", "twist-small-order", {4: 1}),
        ("chs-1271", "ladder2", "small-order", {2: 3}),
        ("chs-1271", "ladder2", "twist-small-order", {4: 2}),
        ("secp256r1", "ladder", "twist-small-order", {3: 1, 5: 2, 13: 6, 15: 4, 179: 1}),
    ],
)
def test_every_small_order_point_is_there(name, op, prefix, orders):
    assert Counter(int(label.split("-")[1]) for label in family(name, op, prefix)) == orders


def test_an_unchecked_key_would_verify():
    found = case("secp256r1/ecdsa_verify/unchecked-key/last-chord-0")
    r, data = number(found, "sig") >> 256, bytes.fromhex(found.inputs["public"])
    key = P256.from_bytes(data[1:33]), P256.from_bytes(data[33:])
    total = P256.mul_double(number(found, "digest") * pow(r, -1, N) % N, 1, key)
    assert (found.flags, total[0]) == (["off-curve"], r)


def test_a_tiny_result_outside_the_subgroup():
    for op in ("add", "mul", "double"):
        outs = [
            bytes.fromhex(one.out) for one in family("edwards25519", op, "outside-edge").values()
        ]
        assert any(1 < out[0] < 19 and not any(out[1:31]) for out in outs), op


def test_the_papers_exceptions_are_there():
    assert "neutral-secret" in case("m-256-mers/ecdh/twist-scalar/padded").flags
    sums = family("ed-254-mont", "add", "torsion-sum").values()
    assert any("no-encoding" in found.flags for found in sums)
    assert family("chs-1271", "ladder2", "halves")["twist-zero-1"].result == "acceptable"


def test_nonces_are_as_named():
    def nonce(found):
        digest = bytes.fromhex(found.inputs["digest"])
        return generate_k(N, number(found, "private"), hasher(found.inputs["hash"]), digest)

    rare = family("secp256r1", "ecdsa_sign", "rare-nonce")
    assert nonce(case("secp256r1/ecdsa_sign/nonce/short-nonce")) < 2**248
    assert nonce(rare["short-nonce"]) < 2**240
    assert (rare["short-r"].out[:4], rare["short-s"].out[64:68]) == ("0000", "0000")
    assert "nonce-retry" in rare["retry"].flags
    assert number(case("secp256r1/ecdsa_sign/digest/sha-256/word-0-ones"), "digest") >= N


@pytest.mark.parametrize(("name", "delta"), [("divsteps", 2), ("half-delta-divsteps", 1)])
def test_slow_inversions_outlast_a_thousand_random_ones(name, delta):
    s, rng = (
        number(case(f"secp256r1/ecdsa_verify/s-edge/s/{name}"), "sig") % 2**256,
        random.Random(1),
    )
    usual = max(count_divsteps(N, rng.randrange(N), delta) for _ in range(1000))
    assert count_divsteps(N, s, delta) > usual + 10
