import copy
import json
import pickle
from itertools import count

import pytest

from curveproof.engine.arithmetic import Engine, engine_for
from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.curves.custom import BadCurveError, checked_curve, read_curve_file
from curveproof.engine.curves.primes import is_prime
from tests.engine.agreement import check_all
from tests.textbook import Textbook

# SEC 2 (version 1), secp128r2: its prime has no generated kernels.
OWN = {
    "name": "secp128r2",
    "model": "weierstrass",
    "field": {"p": "0xfffffffdffffffffffffffffffffffff"},
    "a": "0xd6031998d1b3bbfebf59cc9bbff9aee1",
    "b": "0x5eeefca380d02919dc2c6558bb6d8a5d",
    "order": "0x3fffffff7fffffffbe0024720613b5a3",
    "generator": {
        "x": "0x7b6aa5d85e572983e6fb32a7cdebc140",
        "y": "0x27b6916a894d3aee7106fe805fc34b44",
    },
}
G2_COFACTOR = find_curve("bls12-381-g2").cofactor


def renamed(name, **changes):
    return {**find_curve(name).params, "name": "mine", "aliases": [], "oid": None, **changes}


def test_an_own_curve_runs_on_the_run_time_modulus():
    curve = checked_curve(OWN)
    engine, book = Engine(curve), Textbook(curve.params)
    assert (curve.cofactor, engine.backend) == (4, "portable")
    assert engine.run("mul_base", k=[12345]) == [book.record(book.mul(12345, book.generator))]
    assert checked_curve(curve.params).params == curve.params


def test_so_does_one_over_a_prime_of_the_catalogue():
    assert Engine(checked_curve(renamed("P-256"))).backend == "portable"


def test_an_element_of_ten_limbs_runs_on_the_formulas_for_twelve():
    """Over F_p², y² = x³ + x has (p + 1)² points. Here p + 1 is 4n."""
    n = 2**300 + 27025
    p = 4 * n - 1
    assert is_prime(n) and is_prime(p)
    x = next(x for x in count(2) if pow(x**3 + x, p // 2, p) == 1)
    entry = {
        "name": "wide",
        "model": "weierstrass",
        "field": {"p": hex(p), "degree": 2},
        "a": ["1", "0"],
        "b": ["0", "0"],
        "order": hex(n),
        "cofactor": hex(16 * n),
        "generator": {"x": [hex(x), "0"], "y": [hex(pow(x**3 + x, n, p)), "0"]},
    }
    book = Textbook(entry)
    x, y = book.mul(4, book.generator)
    generator = -x, y * book.number(0, 1)  # the distortion map takes it out of F_p
    parts = [[hex(c.re), hex(c.im)] for c in generator]
    curve = Curve(entry | {"generator": dict(zip("xy", parts, strict=True))})
    k = n // 3
    expected = [book.record(book.mul(k, generator))]
    check_all(Engine(curve), "mul_base", [{"k": k}], expected, [True])
    check_all(Engine(curve), "mul", [{"k": k, "p": curve.generator}], expected, [True])


def test_the_catalogue_is_recognised():
    assert [checked_curve(curve.params) for curve in all_curves()] == list(all_curves())


@pytest.mark.parametrize("name", ["P-256", "m-256-mers", "chs-1271", "edwards25519", "bn254-g2"])
def test_claims_are_recomputed_or_dropped(name):
    known = find_curve(name).params
    curve = checked_curve(renamed(name, twist_rest="0x3", twist_small_factors=[]))
    assert curve.family == "custom"
    assert "endomorphism" not in curve.params
    for key in ("twist_order", "twist_small_factors", "twist_rest", "twist_rest_is_prime"):
        assert curve.params[key] == known[key]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({**OWN, "field": {"p": hex(2**128 - 1)}}, "p is not prime"),
        ({**OWN, "field": {"p": hex(2**607 - 1)}}, "607 bits"),
        ({**OWN, "field": {"p": hex(2**255 - 19), "degree": 2}}, "3 mod 4"),
        ({**OWN, "field": {"p": "0x3"}}, "above 3"),
        ({**OWN, "a": -3, "b": 2}, "singular"),
        (renamed("edwards25519", d=-1), "singular"),
        (renamed("curve25519", A=2), "singular"),
        ({**OWN, "b": 5}, "generator is not on the curve"),
        ({**OWN, "order": hex(int(OWN["order"], 16) + 1)}, "not an odd prime.*stated order"),
        ({**OWN, "order": hex(2**127 - 1)}, "no cofactor.*stated order"),
        ({**OWN, "order": 7}, "too small"),
        (renamed("bn254-g2", cofactor=find_curve("bn254-g2").cofactor + 1), "cofactor is wrong"),
        (renamed("bls12-381-g2", cofactor=G2_COFACTOR + 1), "cofactor is wrong"),
        ({**OWN, "field": {"p": hex(2**448 - 2**224 - 1), "degree": 2}}, "degree 2 is 384"),
        ({**OWN, "cofactor": 1}, "allows only 0x4"),
        (renamed("edwards25519", generator={"x": 0, "y": 1}), "neutral"),
        ({**OWN, "a": hex(2**130)}, "a is not below p"),
        ({**OWN, "a": ["0x1", "0x2"]}, "two parts"),
        ({**OWN, "a": "three"}, "a: expected a number in hex"),
        ({**OWN, "model": "edwards"}, "lacks d"),
        ({**OWN, "name": "../x"}, "name: "),
        ({**OWN, "name": "Curve25519"}, "belongs to curve25519"),
        ({**OWN, "aliases": ["P-256"]}, "belongs to secp256r1"),
        ({**OWN, "oid": find_curve("P-256").oid}, "oid belongs to secp256r1"),
        ({"name": "x"}, "model: Field required"),
        ([], "JSON object"),
    ],
)
def test_each_fault_is_named(params, message):
    with pytest.raises(BadCurveError, match=message):
        checked_curve(params)


@pytest.mark.parametrize(
    "path",
    [
        *("name", "aliases", "oid", "model", "field", "field.p", "field.degree"),
        *("a", "b", "order", "cofactor", "generator", "generator.x", "generator.y"),
    ],
)
def test_any_wrong_type_or_value_names_its_field(path):
    *parents, key = path.split(".")
    for value in (1.5, False, "", "not hex!", [[]], {"c0": 1}, "0x" + "f" * 300):
        params = copy.deepcopy(OWN)
        holder = params[parents[0]] if parents else params
        holder[key] = value
        with pytest.raises(BadCurveError, match=rf"^{path}[:.]") as raised:
            checked_curve(params)
        assert "_Field" not in str(raised.value)


@pytest.mark.parametrize("key", ["a", "b", "order", "cofactor"])
def test_a_wrong_number_is_among_those_named(key):
    with pytest.raises(BadCurveError, match=rf"\b{key}\b"):
        checked_curve({**OWN, key: 5})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("document", [OWN, [OWN], {"curves": [OWN]}])
def test_files_as_people_save_them(tmp_path, document, encoding):
    (path := tmp_path / "c.json").write_text(
        json.dumps(document, indent=1), encoding, newline="\r\n"
    )
    assert read_curve_file(path).params == checked_curve(OWN).params


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("[" * 10**5, "not JSON"),
        ("[1, 2]", "exactly one"),
        (" " * 2**21, "at most"),
    ],
    ids=["empty", "deep", "two", "large"],
)
def test_bad_files(tmp_path, text, message):
    (path := tmp_path / "c.json").write_text(text)
    with pytest.raises(BadCurveError, match=f"c.json: .*{message}"):
        read_curve_file(path)


def test_a_worker_keeps_one_engine_for_a_curve_however_often_it_is_sent():
    curve = find_curve("P-256")
    namesake = Curve(find_curve("secp256k1").params | {"name": curve.name})
    first, second, other = (pickle.loads(pickle.dumps(each)) for each in (curve, curve, namesake))
    assert engine_for(first) is engine_for(second)
    assert (first.params, first.source) == (curve.params, curve.source)
    assert other.params == namesake.params
