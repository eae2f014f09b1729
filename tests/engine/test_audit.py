import json

import pytest

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Curve
from curveproof.engine.curves.audit import audit, embedding_degree
from curveproof.engine.curves.fields import Field
from curveproof.engine.curves.primes import small_factors
from curveproof.engine.curves.soundness import orders_with_j_zero
from tests.engine.pari import gp
from tests.engine.test_custom import OWN
from tests.support import curveproof, needs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "printed"),
    [
        # CHS §2, BCLN Table 1, and the definition of a BN curve.
        (
            "chs-1271",
            {
                "rho cost": "2^125.8",
                "twist rho cost": "2^125.3",
                "twist factors": "2^3 × a 251-bit prime",
                "embedding degree": "(n - 1)/50",
            },
        ),
        (
            "w-256-mers",
            {
                "rho cost": "2^127.8",
                "trace": "0x1bc37d8a15d9a39fdf54dfd6b8ae571f",
                "complete": "yes",
            },
        ),
        ("ed-256-mers", {"rho cost": "2^126.8", "complete": "no:"}),
        ("bn254-g1", {"embedding degree": "12"}),
    ],
)
def test_published_figures(name, printed):
    found = {finding.name: finding.value for finding in audit(find_curve(name), effort=0)}
    for key, text in printed.items():
        assert text in found[key]


@pytest.mark.slow
@pytest.mark.parametrize("curve", all_curves(), ids=lambda curve: curve.name)
def test_the_catalogue_states_nothing_false(curve):
    assert [finding.sound for finding in audit(curve, effort=0)] == [True] * 10


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"complete_addition": True}, "complete"),
        ({"twist_order": "0x4"}, "twist order"),
        ({"twist_rest_is_prime": False}, "twist factors"),
        ({"twist_small_factors": [[4, 1]]}, "twist factors"),
        ({"cofactor": "0x8"}, "order"),
        ({"d": "0x3bef"}, "order"),
        ({"field": {"p": hex(2**256 - 1)}}, "field"),
    ],
)
def test_a_false_claim_is_found(change, finding):
    curve = Curve({**find_curve("ed-256-mers").params, **change})
    assert [each.name for each in audit(curve, effort=0) if not each.sound] == [finding]


@needs("gp")
def test_factors_and_orders_against_pari():
    numbers = [2**64 - 1, 4099**3 * 65537, 4294967291 * 4294967279 * (2**127 - 1), 2**20, 97]
    for number, pairs in zip(
        numbers,
        gp("".join(f"print([Vec(r) | r <- Col(factor({n}))])\n" for n in numbers)),
        strict=True,
    ):
        small, rest, rest_is_prime = small_factors(number)
        assert rest_is_prime
        assert [*(p for p, e in small for _ in range(e)), rest] == [
            p for p, e in pairs for _ in range(e)
        ]
    pairs = [(q, n) for q in (2, 7, 10**9 + 7) for n in (3, 257, 2**31 - 1, 2**61 - 1)]
    orders = gp("".join(f"print(znorder(Mod({q}, {n})))\n" for q, n in pairs))
    assert [embedding_degree(*pair) for pair in pairs] == [(k, k) for k in orders]


@needs("gp")
def test_the_numbers_of_points_where_j_is_zero():
    fields = [Field(p, degree) for p in (7, 19, 1000003, 2**61 - 1) for degree in (1, 2)]
    script = "".join(
        f"g = ffprimroot(ffgen([{field.p}, {field.degree}]));"
        " print(Set([ellcard(ellinit([0, g^i])) | i <- [1..6]]))\n"
        for field in fields
    )
    assert [sorted(orders_with_j_zero(field)) for field in fields] == gp(script)


def test_the_command(tmp_path):
    good, bad, report = (tmp_path / name for name in ("good.json", "bad.json", "report.json"))
    good.write_text(json.dumps(OWN))
    bad.write_text(json.dumps({**OWN, "b": 5}))
    done = curveproof("audit", "--curve-file", good, "--json", report)
    assert (done.returncode, json.loads(report.read_text())["sound"]) == (0, True)
    assert "4 × a 126-bit prime" in done.stdout
    done = curveproof("audit", "--curve-file", bad)
    assert done.returncode == 1
    assert "not on the curve" in done.stdout
    assert curveproof("audit").returncode == curveproof("audit", "nothing").returncode == 2
    shown = curveproof("curves", "--curve-file", good, "--json").stdout
    assert json.loads(shown)["curves"][0]["cofactor"] == "0x4"
