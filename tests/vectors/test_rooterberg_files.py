"""`validate` on files in the shape of Rooterberg's."""

import hashlib
from base64 import urlsafe_b64encode

import pytest
from Crypto.Hash import SHA512, keccak
from Crypto.Signature import eddsa
from ecdsa import Ed25519, NIST256p, SigningKey, util
from ecdsa.ellipticcurve import CurveFp, Point

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.encodings.keccak import keccak_256
from curveproof.vectors.validation import validate
from tests.vectors.outside_files import MSG, N, as_file, key, rooterberg, secret, signature

SHORT_X_KEY = 379  # the least whose public key's x starts with a zero byte


def checked(test_type, algorithm, *tests):
    return validate(as_file(rooterberg(test_type, {"curve": "secp256r1"} | algorithm, tests)))


def wrong_ids(*file):
    result = checked(*file)
    assert result.checked and not result.unsupported
    return sorted(wrong.id for wrong in result.mismatches)


def point(d):
    return "04" + "".join(key(d)[1:])


@pytest.mark.parametrize("size", [0, 135, 136, 300])
def test_keccak(size):
    msg = (bytes(range(256)) * 2)[:size]
    assert keccak_256(msg) == keccak.new(data=msg, digest_bits=256).digest()


def test_exchanges_with_bare_and_wrapped_keys():
    own, peer = (SigningKey.from_secret_exponent(d, NIST256p) for d in (3, 4))
    keys = {
        "UNCOMPRESSED": {"privateKey": "03", "publicKeyUncompressed": point(4)},
        "PEM": {
            "privateKeyPem": own.to_pem(format="pkcs8").decode(),
            "publicKeyPem": peer.verifying_key.to_pem().decode(),
        },
    }
    for encoding, test in keys.items():
        test |= {"shared": secret(3, 4).hex(), "valid": True}
        tests = test, test | {"valid": False}, test | {"shared": secret(3, 5).hex()}
        assert wrong_ids("Ecdh", {"encoding": encoding}, *tests) == ["tcId 2", "tcId 3"]


def test_a_jwk_without_its_leading_zero_is_read_with_a_note():
    def coded(digits):
        return urlsafe_b64encode(bytes.fromhex(digits).lstrip(b"\0")).decode().rstrip("=")

    _, x, y = key(SHORT_X_KEY)
    test = {
        "privateKeyJwk": {"d": coded("03")},
        "publicKeyJwk": {"kty": "EC", "crv": "P-256", "x": coded(x), "y": coded(y)},
        "shared": secret(3, SHORT_X_KEY).hex(),
    }
    result = checked("Ecdh", {"encoding": "JWK"}, test | {"valid": True}, test | {"valid": False})
    assert result.ok and [note.id for note in result.notes] == ["tcId 1"]


def mpint(number):
    digits = number.to_bytes(number.bit_length() // 8 + 1)
    return len(digits).to_bytes(4) + digits


# Each takes r, s and the recovery id.
SIGNATURE_FORMS = {
    "DER": lambda r, s, _: util.sigencode_der(r, s, N).hex(),
    "P1363": lambda r, s, _: f"{r:064x}{s:064x}",
    "SSH": lambda r, s, _: (mpint(r) + mpint(s)).hex(),
    "BITCOIN": lambda r, s, recid: f"{27 + recid:02x}{r:064x}{s:064x}",
    "ETHEREUM_MAIN": lambda r, s, recid: f"{37 + recid:02x}{r:064x}{s:064x}",
    "RAW": lambda r, s, recid: {"r": mpint(r)[4:].hex(), "s": mpint(s)[4:].hex(), "id": recid},
}


@pytest.mark.parametrize("encoding", SIGNATURE_FORMS)
@pytest.mark.parametrize("normalize", [False, True])
def test_each_form_of_ecdsa_signature(encoding, normalize):
    r, s = signature(9)
    s = min(s, N - s)
    nonce = (int.from_bytes(hashlib.sha256(MSG).digest()) + 9 * r) * pow(s, -1, N) % N
    recid = int((NIST256p.generator * nonce).y()) % 2
    signatures = [(r, s, recid), (r, N - s, recid ^ 1), (r, s + 1, recid)]
    case = {"publicKeyUncompressed": point(9), "msg": MSG.hex(), "valid": True}
    tests = [case | {"sig": SIGNATURE_FORMS[encoding](*each)} for each in signatures]
    algorithm = {"sha": "SHA-256", "encoding": encoding, "normalize": normalize}
    assert wrong_ids("EcdsaVerify", algorithm, *tests) == ["tcId 2"] * normalize + ["tcId 3"]


@pytest.mark.parametrize("encoding", ["DER", "P1363"])
def test_deterministic_signatures_with_and_without_a_low_s(encoding):
    d = next(d for d in range(1, 20) if 2 * signature(d, hash_name="sha3_384")[1] > N)
    r, s = signature(d, hash_name="sha3_384")
    case = {"privateKey": f"{d:02x}", "msg": MSG.hex()}
    tests = [case | {"sig": SIGNATURE_FORMS[encoding](r, each, 0)} for each in (s, N - s)]
    algorithm = {"sha": "SHA3-384", "encoding": encoding, "signatureGeneration": "Rfc6979"}
    assert wrong_ids("EcdsaSign", algorithm, *tests) == ["tcId 2"]
    assert wrong_ids("EcdsaSign", algorithm | {"normalize": True}, *tests) == ["tcId 1"]


@pytest.mark.parametrize("test_type", ["EddsaSign", "EddsaVerify"])
@pytest.mark.parametrize("prehash", [bytes, SHA512.new], ids=["plain", "prehashed"])
def test_the_signatures_tell_the_variant_of_eddsa(test_type, prehash):
    signer = eddsa.import_private_key(bytes(32))
    test = {
        "privateKey": signer.seed.hex(),
        "publicKey": signer.public_key().export_key(format="raw").hex(),
        "msg": MSG.hex(),
        "sig": eddsa.new(signer, "rfc8032").sign(prehash(MSG)).hex(),
        "valid": True,
    }
    assert wrong_ids(test_type, {"curve": "edwards25519"}, test | {"msg": ""}, test) == ["tcId 1"]


def test_ed25519_with_blake2b_is_unsupported_and_not_wrong():
    public, commitment = (bytes((Ed25519.generator * k).to_bytes()) for k in (5, 7))
    challenge = int.from_bytes(hashlib.blake2b(commitment + public + MSG).digest(), "little")
    sig = commitment + ((7 + 5 * challenge) % Ed25519.order).to_bytes(32, "little")
    test = {"publicKey": public.hex(), "msg": MSG.hex(), "sig": sig.hex(), "valid": True}
    [case] = checked("EddsaVerify", {"curve": "edwards25519"}, test).unsupported
    assert "BLAKE2b" in case.reason


def test_key_pairs():
    _, x, y = key(9)
    test = {"privateKey": "09", "publicKeyUncompressed": point(9)}
    right, wrong = (f"0{2 + (int(y, 16) + flip) % 2}{x}" for flip in (0, 1))
    tests = [test | {"publicKeyCompressed": each} for each in (right, wrong)]
    assert wrong_ids("KeyPair", {}, *tests, test | {"privateKey": "08"}) == ["tcId 2", "tcId 3"]


def test_products_of_compressed_points():
    p = find_curve("bn254-g1").field.p
    generator = Point(CurveFp(p, 0, 3), 1, 2)

    def compressed(k):
        multiple = generator * k
        return f"{'a0' if 2 * multiple.y() > p else '80'}{multiple.x():064x}"

    tests = [
        {"scalarHex": "0x7", "basePfcCompressed": compressed(k), "resultPfcCompressed": result}
        for k, result in [*((k, compressed(7 * k)) for k in range(1, 5)), (1, compressed(8))]
    ]
    algorithm = {"curve": "alt_bn128_g1", "encoding": "PFC_COMPRESSED"}
    assert wrong_ids("PointMult", algorithm, *tests) == ["tcId 5"]
