"""The forms of signatures and points that, of the formats that we read, only Rooterberg's has."""

from curveproof.engine.curves import Curve, Point
from curveproof.engine.curves.fields import Gaussian, divide_up, parts
from curveproof.vectors.encodings.documents import BadDocumentError
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.encodings.values import RAW_SIGNATURE
from curveproof.vectors.encodings.zcash import (
    AT_INFINITY,
    COMPRESSED,
    HIGHER_Y,
    has_higher_y,
    with_flags,
    without_flags,
)
from curveproof.vectors.formats.outside.cases import Item, OutsideCase
from curveproof.vectors.formats.outside.values import Values
from curveproof.vectors.judging.judgement import Judgement, RejectedError, Steps
from curveproof.vectors.judging.operands import read_raw_point
from curveproof.vectors.judging.requests import mul
from curveproof.vectors.operations import ecdsa_recover
from curveproof.vectors.search.algebra import square_roots

# In v‖r‖s, what is added to the recovery id to give v. Ethereum's is 35 + twice the chain's id.
V_OFFSETS = {"BITCOIN": 27, "ETHEREUM_MAIN": 37}
RECOVERABLE = ("RAW", *V_OFFSETS)
FLAG_BITS = 3


def _pair(curve: Curve, r: int, s: int) -> bytes:
    """r‖s. Empty, and so invalid, if they do not fit."""
    return RAW_SIGNATURE.write(curve, r, s) or b""


def ssh_signature(curve: Curve, data: bytes) -> bytes:
    """r‖s from two of RFC 4251's mpints. Empty, and so invalid, for anything else."""
    numbers = []
    for _ in "rs":
        size = int.from_bytes(data[:4])
        digits, data = data[4 : 4 + size], data[4 + size :]
        number = int.from_bytes(digits, signed=True)
        shortest_size = number.bit_length() // 8 + 1 if number else 0
        if not len(digits) == size == shortest_size:
            return b""
        numbers.append(number)
    return b"" if data else _pair(curve, *numbers)


def _recovers(
    judgement: Judgement, public: bytes, digest: bytes, sig: bytes, recid: bytes
) -> Steps[bool]:
    if (yield from ecdsa_recover.judge(judgement, digest, sig, recid)) != public:
        raise RejectedError("false-signature")
    return True


def _recoverable_signature(curve: Curve, encoding: str, values: Values) -> tuple[bytes, int]:
    """r‖s, and the recovery id."""
    if encoding in V_OFFSETS:
        data = values.data("sig")
        return data[1:], int.from_bytes(data[:1]) - V_OFFSETS[encoding]
    members = values.by_name.get("sig")
    if not isinstance(members, dict) or not isinstance(members.get("id"), int):
        raise BadDocumentError("sig is not an object with r, s and id")
    r, s = (int.from_bytes(Values(members).data(name), signed=True) for name in "rs")
    return _pair(curve, r, s), members["id"]


def recovery(
    case: OutsideCase, encoding: str, values: Values, public: bytes, digest: bytes
) -> list[Item]:
    """A signature that is valid if the key recovered from it is `public`."""
    sig, recid = _recoverable_signature(case.curve, encoding, values)
    inputs = {"digest": digest, "sig": sig, "recid": bytes([recid]) if 0 <= recid <= 3 else b""}
    claim = case.claim(_recovers, {"public": public, **inputs}, values.verdict("valid"))
    if not (sig and inputs["recid"]):
        return [claim]
    # Recovering another key is no rejection, so the file's verdict is not that of the question.
    return [claim, case.question("ecdsa_recover", inputs)]


# draft-irtf-cfrg-pairing-friendly-curves-11, appendix C, is ZCash's form. Where p leaves no room
# for the flags, Rooterberg gives each number one byte more.


def _part_size(curve: Curve) -> int:
    return divide_up(curve.field.p.bit_length() + FLAG_BITS, 8)


def _compress(curve: Curve, point: Point) -> bytes:
    size = curve.field.degree * _part_size(curve)
    if point == curve.infinity:
        return with_flags(COMPRESSED | AT_INFINITY, bytes(size))
    x, _ = curve.coordinates(point)
    c0, c1 = parts(x)
    data = ((c1 << (8 * _part_size(curve))) + c0).to_bytes(size)
    flags = COMPRESSED | (HIGHER_Y if has_higher_y(curve, point) else 0)
    return with_flags(flags, data)


def _decompress(curve: Curve, data: bytes) -> Point:
    field = curve.field
    candidates = [curve.infinity]
    if len(data) == field.degree * _part_size(curve):
        c1, c0 = divmod(int.from_bytes(without_flags(data)), 256 ** _part_size(curve))
        x = (Gaussian(c0, c1) if field.degree == 2 else c0) % field.p
        roots = square_roots(field, x * x * x + curve.a * x + curve.b)
        candidates += [curve.point(x, y) for y in roots]
    for point in candidates:
        if _compress(curve, point) == data:
            return point
    return b""


def _compressed_product(judgement: Judgement, k: bytes, p: bytes) -> Steps[bytes]:
    point = yield from read_raw_point(judgement, p)
    return _compress(judgement.curve, (yield mul(int.from_bytes(k), point)))


def multiplication(case: OutsideCase, values: Values) -> list[Item]:
    base = _decompress(case.curve, values.data("basePfcCompressed"))
    inputs = {
        "k": values.scalar("scalarHex", case.curve),
        "p": encode_point(case.curve, base) if base else b"",
    }
    name = "resultPfcCompressed"
    claim = case.output(_compressed_product, inputs, name, values.data(name))
    return [claim, case.question("mul", inputs)]
