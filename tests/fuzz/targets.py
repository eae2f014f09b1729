"""What must hold of our own parsers on any bytes. pyca/cryptography is the second opinion."""

from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from curveproof.engine.catalogue import find_curve
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings import der
from curveproof.vectors.generation.single_case import compute_case
from curveproof.vectors.validation import validate

P256 = find_curve("P-256")
OTHERS = [*map(find_curve, ("Ed25519", "Ed448", "ed-256-mers", "jac1271gls", "P-521", "P-224"))]
X, Y = P256.x_bytes(P256.generator).hex(), P256.y_bytes(P256.generator).hex()


def points(data):
    for curve in OTHERS:
        if out := compute_case(curve, "decode", {"p": data.hex()}).out:
            assert compute_case(curve, "decode", {"p": out}).out == out
    case, theirs = compute_case(P256, "decode", {"p": data.hex()}), None
    with suppress(ValueError):
        key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)
        theirs = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint).hex()
    assert theirs == case.out or (theirs is None and case.result == "acceptable")


def signatures(data):
    ours = theirs = None
    with suppress(ValueError):
        pair = der.read_signature(data)
        ours = pair if min(pair) >= 0 and der.write_signature(*pair) == data else None
    with suppress(ValueError):
        theirs = decode_dss_signature(data)
    assert ours == theirs
    with suppress(CurveproofError):
        compute_case(P256, "ecdh_spki", {"private": "01", "public": data.hex()})


def cavp(data):
    with suppress(CurveproofError):
        validate(data)


SEEDS = {
    points: [P256.generator, b"\3" + bytes.fromhex(X), bytes(32), bytes(57), b"\4" + bytes(132)],
    signatures: [
        bytes.fromhex("3006020101020102"),
        bytes.fromhex("308002810101020200800000"),
        der.named_key(P256.oid, P256.generator).write(),
    ],
    cavp: [
        text.encode()
        for text in (
            f"[P-256]\n[B.4.2 Key Pair Generation]\nN = 1\n\nd = 1\nQx = {X}\nQy = {Y}\n",
            f"# PKV\r\n[P-256]\r\n\r\nQx = {X}\r\nQy = {Y}\r\nResult = P (0 )\r\n",
            f"[P-256,SHA-256]\nMsg = 00\nQx = {X}\nQy = {Y}\nR = 1\nS = 2\nResult = F\n",
            f"[P-256,SHA-1]\nMsg = 00\nd = 1\nQx = {X}\nQy = {Y}\nk = 1\nR = {X}\nS = 2\n",
            f"[P-256]\nCOUNT = 0\nQCAVSx = {X}\nQCAVSy = {Y}\ndIUT = 1\n"
            f"QIUTx = {X}\nQIUTy = {Y}\nZIUT = {X}\n",
        )
    ],
}
