"""Faults written without sight of the diagnosis. Their descriptions are model-labelled.

Each `apply(inputs, right)` gives the faulty result, gives None to keep the right one, or raises
`AbortError` for a process that dies.
"""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.conformance.fake_process import AbortError

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
P521 = 2**521 - 1
PK1 = 2**256 - 2**32 - 977
P25519 = 2**255 - 19
N256 = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
NK1 = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
N25519 = 2**252 + 27742317777372353535851937790883648493
ONES32 = 2**32 - 1
ONES64 = 2**64 - 1


class Fault(NamedTuple):
    name: str
    curve: str
    op: str
    description: str
    apply: Callable[[dict, dict], dict | None]


def fault_in(faults, curve, op, description):
    def register(apply):
        faults.append(Fault(apply.__name__.replace("_", "-"), curve, op, description, apply))
        return apply

    return register


FAULTS: list[Fault] = []
fault = partial(fault_in, FAULTS)


def big(text):
    return int(text or "0", 16)


def little(text):
    return int.from_bytes(bytes.fromhex(text), "little")


def limbs(value, width, count):
    """The limbs of a number, lowest first."""
    return [(value >> (width * i)) % 2**width for i in range(count)]


def point(text, size):
    """The coordinates of an uncompressed point, or None for anything else."""
    if not text or len(text) != 2 + 4 * size or text[:2] != "04":
        return None
    return big(text[2 : 2 + 2 * size]), big(text[2 + 2 * size :])


def point_result(x, y, size):
    return {"out": f"04{x:0{2 * size}x}{y:0{2 * size}x}"}


def garbage(right):
    """An unrelated value of the right one's length, with the same first and last byte."""
    out = right["out"]
    if len(out) <= 4:
        return None
    return {
        "out": out[:2] + hashlib.shake_128(out.encode()).hexdigest(len(out) // 2 - 2) + out[-2:]
    }


def unrelated_point(right, size, p):
    """Another point of the curve y^2 = x^3 - 3x + b, where p = 3 mod 4."""
    known = point(right.get("out"), size)
    if not known:
        return None
    x, y = known
    b = y * y - x**3 + 3 * x
    x = big(hashlib.shake_128(right["out"].encode()).hexdigest(size))
    while True:
        x = (x + 1) % p
        square = (x**3 - 3 * x + b) % p
        y = pow(square, (p + 1) // 4, p)
        if y * y % p == square:
            return point_result(x, y, size)


@fault(
    "secp256r1",
    "ecdh",
    "When the private key has a zero byte after its first nonzero byte and within its first four "
    "bytes, a strnlen-based sanity check refuses it as too short.",
)
def key_measured_as_string(inputs, right):
    if right.get("out") and 0 in bytes.fromhex(inputs["private"])[:4].lstrip(b"\0"):
        return {"reject": "private key too short"}
    return None


@fault(
    "secp384r1",
    "ecdh",
    "When the shared secret starts with a zero byte, it is written left-aligned in its buffer, so "
    "that the zeros come last.",
)
def secret_padded_on_the_right(inputs, right):
    out = right.get("out")
    if out and out.startswith("00"):
        return {"out": bytes.fromhex(out).lstrip(b"\0").ljust(48, b"\0").hex()}
    return None


@fault(
    "secp521r1",
    "ecdh",
    "When the low 64 bits of the private key are all zero, a zero test of one word refuses it.",
)
def zero_test_of_one_word(inputs, right):
    if right.get("out") and big(inputs["private"]) & ONES64 == 0:
        return {"reject": "invalid private key"}
    return None


@fault(
    "secp256k1",
    "ecdh",
    "When the public point's y squared, reduced mod p, is below 2^32 + 977, the curve check "
    "compares an incompletely reduced value and refuses the point.",
)
def curve_check_not_normalised(inputs, right):
    public = point(inputs["public"], 32)
    if right.get("out") and public and public[1] ** 2 % PK1 < 2**32 + 977:
        return {"reject": "point is not on the curve"}
    return None


@fault(
    "curve25519",
    "xdh",
    "When the first eight bytes of a nonzero shared secret are zero, the low-order check, which "
    "reads only sizeof(pointer) bytes, refuses it.",
)
def low_order_check_reads_eight_bytes(inputs, right):
    secret = little(right.get("out") or "")
    if secret and secret & ONES64 == 0:
        return {"reject": "low order point"}
    return None


@fault(
    "curve25519",
    "xdh",
    "When one of the three middle 51-bit limbs of the public u is all ones, a carry is lost and "
    "the shared secret is wrong.",
)
def full_51_bit_limb(inputs, right):
    if right.get("out") and 2**51 - 1 in limbs(little(inputs["public"]), 51, 4)[1:]:
        return garbage(right)
    return None


@fault(
    "curve448",
    "xdh",
    "When the lowest 56-bit limbs of the two 224-bit halves of the public u add up to exactly "
    "2^56, an overflow check in the Karatsuba step panics.",
)
def karatsuba_limb_sum_overflows(inputs, right):
    parts = limbs(little(inputs["public"]), 56, 8)
    if right.get("out") and parts[0] + parts[4] == 2**56:
        raise AbortError("thread 'main' panicked at src/field.rs:212:9:\nlimb out of range")


@fault(
    "curve448",
    "xdh",
    "When the shared secret's last (most significant) byte is zero, the binding drops the "
    "trailing zeros and returns a short string.",
)
def trailing_zeros_dropped(inputs, right):
    out = right.get("out")
    if out and out.endswith("00"):
        return {"out": bytes.fromhex(out).rstrip(b"\0").hex()}
    return None


@fault(
    "secp256r1",
    "mul",
    "When three times the reduced scalar has a 64-bit limb of all ones, the NAF recoding "
    "loses a carry and the result is another point of the curve.",
)
def naf_triple_loses_carry(inputs, right):
    if ONES64 in limbs(3 * (big(inputs["k"]) % N256), 64, 4):
        return unrelated_point(right, 32, P256)
    return None


@fault(
    "secp384r1",
    "mul",
    "When the scalar is in [2^31, 2^32), a small-scalar fast path reads it as a negative int32 "
    "and raises an exception.",
)
def small_scalar_read_as_int32(inputs, right):
    k = big(inputs["k"])
    if right.get("out") and 2**31 <= k < 2**32:
        return {"error": f"ValueError: negative multiplier {k - 2**32}"}
    return None


@fault(
    "secp256k1",
    "mul",
    "When the point is -G, a fast path that recognises the generator by x alone returns the "
    "negated result.",
)
def generator_known_by_x(inputs, right):
    gx = 0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798
    given, result = point(inputs["p"], 32), point(right.get("out"), 32)
    if given and result and given[0] == gx and given[1] % 2:
        return point_result(result[0], PK1 - result[1], 32)
    return None


@fault(
    "edwards25519",
    "mul",
    "When the scalar has sixteen or more consecutive hex digits 7 or 8, the signed radix-16 "
    "recoding mishandles the long carry chain and the output is wrong.",
)
def radix_16_carry_chain(inputs, right):
    if right.get("out") and "8" * 16 in inputs["k"].replace("7", "8"):
        return garbage(right)
    return None


@fault(
    "secp521r1",
    "mul_base",
    "When the scalar's bit length is an exact multiple of 64, the recoding writes one word past "
    "its buffer and the process aborts.",
)
def recoding_buffer_one_word_short(inputs, right):
    k = big(inputs["k"])
    if k and k.bit_length() % 64 == 0:
        raise AbortError("free(): invalid next size (fast)")


@fault(
    "secp384r1",
    "mul_base",
    "When a 32-bit word of the scalar is exactly 0x80000000, taking its absolute value overflows "
    "and the result is another point of the curve.",
)
def abs_of_int_min(inputs, right):
    if 2**31 in limbs(big(inputs["k"]), 32, 12):
        return unrelated_point(right, 48, P384)
    return None


@fault(
    "secp256k1",
    "mul_double",
    "When the two nonzero scalars add up to a multiple of n, a 'both are zero' test made on their "
    "sum returns infinity.",
)
def scalar_sum_tested_for_zero(inputs, right):
    first, second = big(inputs["k"]), big(inputs["l"])
    if right.get("out") and first and second and (first + second) % NK1 == 0:
        return {"out": "00"}
    return None


@fault(
    "secp256r1",
    "mul_double",
    "When l is longer than a nonzero k by more than 64 bits, the interleaved loop indexes past "
    "k's digits and throws.",
)
def shorter_scalar_not_padded(inputs, right):
    first, second = big(inputs["k"]).bit_length(), big(inputs["l"]).bit_length()
    if right.get("out") and first and second > first + 64:
        return {"error": f"IndexOutOfBoundsException: Index {second - 1}, length {first + 64}"}
    return None


@fault(
    "secp384r1",
    "add",
    "When the points have different x but the same y, the test for equal points looks at y alone "
    "and returns the double of the first.",
)
def equality_by_y_alone(inputs, right):
    p, q = point(inputs["p"], 48), point(inputs["q"], 48)
    if not (right.get("out") and p and q and p[0] != q[0] and p[1] == q[1] and p[1] % P384):
        return None
    x, y = p
    slope = (3 * x * x - 3) * pow(2 * y, -1, P384)
    new_x = (slope * slope - 2 * x) % P384
    return point_result(new_x, (slope * (x - new_x) - y) % P384, 48)


@fault(
    "secp521r1",
    "add",
    "When the x-coordinates differ but agree in their low 32 bits, a zero test truncated to an "
    "int takes the points for opposites and returns infinity.",
)
def x_difference_truncated(inputs, right):
    p, q = point(inputs["p"], 66), point(inputs["q"], 66)
    if right.get("out") and p and q and p[0] != q[0] and (p[0] - q[0]) & ONES32 == 0:
        return {"out": "00"}
    return None


@fault(
    "edwards25519",
    "add",
    "When the sum's y is below 19, the final reduction is skipped and y + p is encoded.",
)
def sum_not_frozen(inputs, right):
    out = right.get("out")
    if out and little(out) % 2**255 < 19:
        return {"out": (little(out) + P25519).to_bytes(32, "little").hex()}
    return None


@fault(
    "secp521r1",
    "decode",
    "When an uncompressed point has x of p or more, y in range, and is on the curve once reduced, "
    "it is accepted, since the range check tests y twice.",
)
def range_check_misses_x(inputs, right):
    given = point(inputs["p"], 66)
    if not given or given[0] < P521 or given[1] >= P521:
        return None
    b = big(
        "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1"
        "56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00"
    )
    x, y = given[0] % P521, given[1]
    if (y * y - x**3 + 3 * x - b) % P521 == 0:
        return point_result(x, y, 66)
    return None


@fault(
    "secp256r1",
    "decode",
    "When the encoded point ends in an ASCII whitespace byte, the binding strips it and then "
    "refuses the length.",
)
def whitespace_stripped(inputs, right):
    if right.get("out") and bytes.fromhex(inputs["p"])[-1:].isspace():
        return {"reject": "invalid point length"}
    return None


@fault(
    "secp256k1",
    "compress",
    "When the top 64-bit limb of y is all ones, y is taken for unreduced and p is subtracted, "
    "which flips the parity byte.",
)
def parity_after_needless_subtraction(inputs, right):
    given, out = point(inputs["p"], 32), right.get("out")
    if out and given and given[1] >> 192 == ONES64:
        return {"out": f"{big(out[:2]) ^ 1:02x}{out[2:]}"}
    return None


@fault(
    "secp256r1",
    "ecdsa_verify",
    "When the inverse of s mod n is below 2^192, its missing top limb is read from stale memory "
    "and a valid signature is refused.",
)
def short_inverse_of_s(inputs, right):
    if right.get("out") is True and pow(big(inputs["sig"][64:]), N256 - 2, N256) < 2**192:
        return {"out": False}
    return None


@fault(
    "secp384r1",
    "ecdsa_verify",
    "When s is zero and r is not, the inversion's error code is taken as true and the signature "
    "is accepted.",
)
def inversion_error_taken_as_true(inputs, right):
    sig = inputs["sig"]
    if len(sig) == 192 and big(sig[:96]) and not big(sig[96:]):
        return {"out": True}
    return None


@fault(
    "secp521r1",
    "ecdsa_verify_der",
    "When the SEQUENCE's content is exactly 128 bytes long, an off-by-one test for a minimal "
    "length expects the short form and refuses a valid signature.",
)
def long_form_threshold(inputs, right):
    if right.get("out") is True and inputs["sig"].startswith("308180"):
        return {"reject": "non-minimal length"}
    return None


@fault(
    "secp256k1",
    "ecdsa_verify_digest",
    "When the digest's leftmost 256 bits are n or more, an assertion in the scalar loader aborts "
    "the process.",
)
def digest_overflow_asserted(inputs, right):
    if big(inputs["digest"][:64]) >= NK1:
        raise AbortError("scalar.c:88: scalar_set_b32: Assertion `!overflow' failed.")


@fault(
    "secp256r1",
    "ecdsa_sign",
    "When r starts with a zero byte, r is written without it, so that s begins early and the "
    "signature ends in zeros.",
)
def short_r_shifts_s(inputs, right):
    out = right.get("out")
    if isinstance(out, str) and out.startswith("00"):
        return {"out": bytes.fromhex(out).lstrip(b"\0").ljust(64, b"\0").hex()}
    return None


@fault(
    "secp384r1",
    "ecdsa_sign_digest",
    "When the digest is longer than 64 bytes, it overruns a fixed stack buffer and the process "
    "aborts.",
)
def digest_buffer_of_64_bytes(inputs, right):
    if len(inputs["digest"]) > 128:
        raise AbortError("*** stack smashing detected ***: terminated")


@fault(
    "edwards25519",
    "eddsa_sign",
    "When the message's length is 48 mod 128, SHA-512's padding of R || A || M omits its extra "
    "block, so R is right and S is wrong.",
)
def challenge_padding_boundary(inputs, right):
    out = right.get("out")
    if out and len(inputs["msg"]) // 2 % 128 == 48:
        wrong = little(hashlib.sha512(out.encode()).hexdigest()) % N25519
        return {"out": out[:64] + wrong.to_bytes(32, "little").hex()}
    return None


@fault(
    "edwards25519",
    "eddsa_verify",
    "When the message is longer than 255 bytes, its length is cut to one byte and a valid "
    "signature is refused.",
)
def message_length_in_one_byte(inputs, right):
    if right.get("out") is True and len(inputs["msg"]) // 2 > 255:
        return {"out": False}
    return None
