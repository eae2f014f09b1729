"""The PKCS #11 adapter does a token no harm. Its answers are tested with the real libraries'."""

import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from curveproof.conformance.adapters.support.token_care import is_sound_point
from curveproof.engine.catalogue import find_curve
from tests.conformance import softhsm
from tests.conformance.harness import check
from tests.support import needs

RANDOM = "--case=secp256r1/ecdh/random/*"
BAD_POINTS = [f"--case=secp256r1/ecdh/{name}/*" for name in ("invalid-curve", "malformed")]
WRONG_PIN = "wrong-pin-0815"


def on_a_token(test):
    return pytest.mark.slow(needs("softhsm2-util", "cc")(test))


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    """The adapter's name, for a module that seems to be hardware."""
    module = tmp_path_factory.mktemp("shim") / "shim.so"
    source = Path(__file__).with_name("token_shim.c")
    options = ["-std=gnu11", "-shared", "-fPIC", f'-DREAL="{softhsm.MODULE}"']
    subprocess.run(["cc", *options, "-o", module, source], check=True)
    return f"--adapter=pkcs11:{module}"


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Makes a token. Gives the argument of each call of one kind that has reached the shim."""
    log = tmp_path / "calls"
    log.touch()
    for variable, value in {**softhsm.new_token(tmp_path), "SHIM_LOG": str(log)}.items():
        monkeypatch.setenv(variable, value)

    def calls(kind):
        lines = (line.split(" ") for line in log.read_text().splitlines())
        return [bytes.fromhex(data) for name, data in lines if name == kind]

    return calls


def is_p256_point(data):
    try:
        return bool(ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data))
    except ValueError:
        return False


@on_a_token
def test_a_refused_pin_is_tried_once_and_never_shown(tmp_path, monkeypatch, shim, calls):
    monkeypatch.setenv("CURVEPROOF_PKCS11_PIN", WRONG_PIN)
    for said in ("CKR_PIN_INCORRECT", "not tried again"):
        result, report = check(tmp_path, shim, RANDOM, "--jobs=3")
        assert result.returncode == 2 and said in result.stderr
        assert WRONG_PIN not in f"{result.stdout}{result.stderr}{report}"
    assert len(calls("login")) == 1

    monkeypatch.setenv("CURVEPROOF_PKCS11_PIN", softhsm.PIN)
    assert check(tmp_path, shim, RANDOM)[0].returncode == 0


@on_a_token
@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("SHIM_FINAL_TRY", "1", "on its last try"),
        ("CURVEPROOF_CACHE", __file__, "unless a refusal can be noted"),
        ("CURVEPROOF_PKCS11_SLOT", "", "(test token)"),
        ("CURVEPROOF_PKCS11_PIN", "", "needs its user PIN"),
        ("CURVEPROOF_PKCS11_INVALID_POINTS", "0", "either `send` or unset"),
    ],
)
def test_when_no_pin_is_tried(tmp_path, monkeypatch, shim, calls, variable, value, said):
    monkeypatch.setenv(variable, value)
    result, _ = check(tmp_path, shim, RANDOM)
    assert result.returncode == 2 and said in result.stderr
    assert calls("login") == []


@on_a_token
def test_hardware_gets_invalid_points_only_when_asked(tmp_path, monkeypatch, shim, calls):
    result, _ = check(tmp_path, shim, RANDOM, *BAD_POINTS, "--require=off-curve=reject")
    assert calls("derive") and all(map(is_p256_point, calls("derive")))
    assert result.returncode == 2
    assert "CURVEPROOF_PKCS11_INVALID_POINTS=send" in result.stdout

    monkeypatch.setenv("CURVEPROOF_PKCS11_INVALID_POINTS", "send")
    result, report = check(tmp_path, shim, RANDOM, *BAD_POINTS)
    assert not all(map(is_p256_point, calls("derive")))
    assert (result.returncode, report["counts"]["skipped"]) == (0, 0)


@on_a_token
def test_nothing_is_left_on_the_token(tmp_path, shim, calls):
    before = set((tmp_path / "tokens").rglob("*"))
    result, report = check(tmp_path, shim, "--case=secp256r1/*/random/*")
    assert (result.returncode, len(report["suites"])) == (0, 4)
    assert set((tmp_path / "tokens").rglob("*")) == before
    assert calls("read-only") and not calls("read-write")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("adapter", "said"),
    [
        ("pkcs11", "name the token's module"),
        ("pkcs11:missing.so", "cannot load the module"),
        ("pkcs11:libm.so.6", "is not a PKCS #11 module"),
    ],
)
def test_a_wrong_module_is_explained(tmp_path, adapter, said):
    result, _ = check(tmp_path, "--adapter", adapter)
    assert result.returncode == 2 and said in result.stderr


@pytest.mark.parametrize(
    ("curve", "point", "is_sound"),
    [
        ("X25519", "09" + "00" * 31, True),
        ("X25519", "02" + "00" * 31, False),  # on the twist
        ("X25519", "01" + "00" * 31, False),  # of order 4
        ("Ed25519", "58" + "66" * 31, True),
        ("Ed25519", "02" + "00" * 31, False),  # no point has this y
        ("Ed25519", "01" + "00" * 31, False),  # neutral
        ("P-256", "00", False),
        ("P-256", "", False),
    ],
)
def test_which_points_are_sound(curve, point, is_sound):
    assert is_sound_point(find_curve(curve), bytes.fromhex(point)) == is_sound
