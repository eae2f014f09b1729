"""A second set of faults, model-written without sight of the diagnosis.

The format is that of `blind_faults`. The descriptions are model-labelled.
"""

import hashlib
import hmac
from functools import partial

from curveproof.conformance.adapters import engine
from curveproof.engine.catalogue import find_curve
from tests.conformance.fake_process import AbortError
from tests.zoo.blind_faults import (
    N256,
    N25519,
    NK1,
    ONES64,
    P256,
    P384,
    PK1,
    Fault,
    big,
    fault_in,
    garbage,
    limbs,
    little,
    point,
)

P224 = 2**224 - 2**96 + 1
P448 = 2**448 - 2**224 - 1
N384 = 2**384 - 0x389CB27E0BC8D220A7E5F24DB74F58851313E695333AD68D
N521 = 2**521 - 0x5AE79787C40D069948033FEB708F65A2FC44A36477663B851449048E16EC79BF7
LAMBDA = 0x5363AD4CC05C30E0A5261C028812645A122E22EA20816678DF02967C1B23BD72

FAULTS: list[Fault] = []
fault = partial(fault_in, FAULTS)


def answer(curve, op, **inputs):
    """The right result for other inputs."""
    request = {"op": op, "curve": curve, "params": find_curve(curve).params, "cases": [inputs]}
    return engine.answer(request)["results"][0]


def chunks(text, size):
    """Hex text in pieces of so many bytes."""
    return [text[i : i + 2 * size] for i in range(0, len(text), 2 * size)]


def glv_halves(k):
    """The short k1 and k2 with k = k1 + k2·λ on secp256k1."""
    a1, b1 = 0x3086D221A7D46BCDE86C90E49284EB15, -0xE4437ED6010E88286F547FA90ABFE4C3
    a2, b2 = a1 - b1, a1
    c1, c2 = (b2 * k + NK1 // 2) // NK1, (-b1 * k + NK1 // 2) // NK1
    return k - c1 * a1 - c2 * a2, -c1 * b1 - c2 * b2


def unchecked_sum(p, q):
    """p + q on any curve y^2 = x^3 + b over secp256k1's field. None is infinity."""
    if not p or not q:
        return p or q
    if p[0] == q[0] and (p[1] + q[1]) % PK1 == 0:
        return None
    rise, run = (3 * p[0] ** 2, 2 * p[1]) if p == q else (q[1] - p[1], q[0] - p[0])
    slope = rise * pow(run, -1, PK1)
    x = (slope * slope - p[0] - q[0]) % PK1
    return x, (slope * (p[0] - x) - p[1]) % PK1


def first_nonce(seed, hash_name):
    """RFC 6979's first 256-bit candidate, from the key's and the digest's bytes."""
    name = hash_name.lower().replace("sha-", "sha").replace("-", "_")
    size = hashlib.new(name).digest_size
    key, value, stream = bytes(size), b"\1" * size, b""
    for tag in b"\0", b"\1":
        key = hmac.digest(key, value + tag + seed, name)
        value = hmac.digest(key, value, name)
    while len(stream) < 32:
        value = hmac.digest(key, value, name)
        stream += value
    return big(stream[:32].hex())


def tagged_hash(tag, text):
    prefix = hashlib.sha256(f"BIP0340/{tag}".encode()).digest()
    return big(hashlib.sha256(2 * prefix + bytes.fromhex(text)).hexdigest())


def base_multiple(curve, k):
    """The coordinates of [k]G on a 256-bit curve, or None for infinity."""
    return point(answer(curve, "mul_base", k=f"{k:064x}").get("out"), 32)


@fault(
    "secp256r1",
    "ecdh",
    "When the public point's x in Montgomery form (x·2^256 mod p) has a 64-bit limb of all ones, "
    "the assembly squaring drops a carry and the shared secret is wrong.",
)
def montgomery_square_drops_carry(inputs, right):
    x = big(inputs["public"][2:66])
    if right.get("out") and ONES64 in limbs((x << 256) % P256, 64, 4):
        return garbage(right)
    return None


@fault(
    "brainpoolP256r1",
    "ecdh",
    "When the public point is the uncompressed (0, 0), the curve check passes it as the library's "
    "own form of infinity and a secret of zeros is returned.",
)
def origin_passes_curve_check(inputs, right):
    if point(inputs["public"], 32) == (0, 0):
        return {"out": "00" * 32}
    return None


@fault(
    "secp521r1",
    "ecdh",
    "When the private key is n - 18, the last signed 5-bit window adds two equal points without "
    "doubling, and the conversion of the resulting infinity to affine form fails with an error.",
)
def last_window_adds_equal_points(inputs, right):
    if right.get("out") and big(inputs["private"]) == N521 - 18:
        return {"error": "ArithmeticException: BigInteger not invertible"}
    return None


@fault(
    "secp384r1",
    "ecdh",
    "When the public key is empty, its format byte is read before its length is checked and the "
    "process panics.",
)
def format_byte_of_empty_key(inputs, right):
    if not inputs["public"]:
        raise AbortError("panic: runtime error: index out of range [0] with length 0")


@fault(
    "secp256k1",
    "ecdh",
    "When a compressed public key's x is below p but has no point, the square root is not "
    "checked, and a secret is computed on the other curve that the false y lies on.",
)
def square_root_not_checked(inputs, right):
    public, private = inputs["public"], big(inputs["private"])
    x = big(public[2:])
    if len(public) != 66 or public[:2] not in ("02", "03") or x >= PK1 or not 0 < private < NK1:
        return None
    y = pow(x**3 + 7, (PK1 + 1) // 4, PK1)
    if (y * y - x**3 - 7) % PK1 == 0:
        return None
    total = None
    for bit in f"{private:b}":
        total = unchecked_sum(total, total)
        if bit == "1":
            total = unchecked_sum(total, (x, y))
    return {"out": f"{total[0]:064x}"} if total else None


@fault(
    "curve25519",
    "xdh",
    "When the private key's 32 bytes are all zero, a check for an unset key, made before "
    "clamping, refuses it.",
)
def zero_key_taken_as_unset(inputs, right):
    if right.get("out") and inputs["private"] == "00" * 32:
        return {"reject": "private key is not set"}
    return None


@fault(
    "curve25519",
    "xdh",
    "When the 512-bit square of u + 1 or u - 1 still overflows 256 bits after its high part is "
    "folded in twice by 38, that last carry is dropped and the shared secret is wrong.",
)
def second_fold_carry_dropped(inputs, right):
    u = little(inputs["public"]) % 2**255
    for value in (u + 1) ** 2, (u - 1) ** 2:
        for _ in range(2):
            value = value % 2**256 + 38 * (value >> 256)
        if right.get("out") and value >> 256:
            return garbage(right)
    return None


@fault(
    "curve448",
    "xdh",
    "When the public u is p or more, the field decoder's 'not canonical' status is passed on and "
    "the key is refused instead of reduced.",
)
def unreduced_u_refused(inputs, right):
    if right.get("out") and little(inputs["public"]) >= P448:
        return {"reject": "failed during derivation"}
    return None


@fault(
    "secp256k1",
    "mul",
    "When the first half of the scalar's GLV split is zero and the second is not, the loop takes "
    "its length from the empty first half and returns infinity.",
)
def empty_first_glv_half(inputs, right):
    first, second = glv_halves(big(inputs["k"]) % NK1)
    if right.get("out") and second and not first:
        return {"out": "00"}
    return None


@fault(
    "secp256r1",
    "mul_base",
    "When the scalar is 2^256 or more, only its low 256 bits are copied into the limbs, so the "
    "result is the multiple for k mod 2^256.",
)
def long_scalar_cut(inputs, right):
    if big(inputs["k"]) >> 256:
        return answer("secp256r1", "mul_base", k=inputs["k"][-64:])
    return None


@fault(
    "secp256k1",
    "add",
    "When the points have opposite y but different x, the unified formula's slope is 0/0 and "
    "infinity is returned.",
)
def unified_formula_degenerates(inputs, right):
    p, q = point(inputs["p"], 32), point(inputs["q"], 32)
    if right.get("out") and p and q and p[0] != q[0] and p[1] + q[1] == PK1:
        return {"out": "00"}
    return None


@fault(
    "brainpoolP384r1",
    "mul_double",
    "When [k]G and [l]p are the same finite point, the final addition has no doubling case and "
    "returns infinity.",
)
def equal_halves_not_doubled(inputs, right):
    if right.get("out") in (None, "00"):
        return None
    half = answer("brainpoolP384r1", "mul_base", k=inputs["k"]).get("out")
    if half and answer("brainpoolP384r1", "double", p=half).get("out") == right["out"]:
        return {"out": "00"}
    return None


@fault(
    "secp384r1",
    "mul",
    "When the point's x is zero, a test for infinity that looks at x alone takes it for the "
    "neutral element and returns infinity.",
)
def zero_x_taken_for_infinity(inputs, right):
    if right.get("out") and len(inputs["p"]) > 2 and not big(inputs["p"][2:98]):
        return {"out": "00"}
    return None


@fault(
    "bls12-381-g1",
    "msm",
    "When a point at infinity comes before a finite point, it is filtered out but its scalar is "
    "kept, so later points meet the wrong scalars and the sum is wrong.",
)
def infinity_filter_shifts_scalars(inputs, right):
    kept = "".join(p for p in chunks(inputs["points"], 97) if big(p))
    if not right.get("out") or inputs["points"].startswith(kept):
        return None
    scalars = inputs["scalars"][: len(kept) // 194 * 64]
    return answer("bls12-381-g1", "msm", scalars=scalars, points=kept)


@fault(
    "edwards448",
    "decode",
    "When any of the low seven bits of an otherwise valid point's 57th byte is set, the decoder, "
    "which reads only the sign from that byte, accepts the point.",
)
def spare_bits_ignored(inputs, right):
    given = inputs["p"]
    if len(given) != 114 or not big(given[112:]) & 0x7F:
        return None
    result = answer("edwards448", "decode", p=f"{given[:112]}{big(given[112:]) & 0x80:02x}")
    return result if result.get("out") else None


@fault(
    "bls12-381-g2",
    "decode_zcash",
    "When a compressed point of the right length has the infinity flag, the decoder returns "
    "infinity at once, without checking that the sign flag and all other bits are zero.",
)
def infinity_flag_trusted(inputs, right):
    given = inputs["p"]
    if not right.get("out") and len(given) == 192 and big(given[:2]) >> 6 == 3:
        return answer("bls12-381-g2", "decode_zcash", p="c0" + "00" * 95)
    return None


@fault(
    "secp384r1",
    "ecdsa_verify",
    "When the x of the recomputed point R is n or more, the projective comparison tries r but "
    "not r + n, and a valid signature is refused.",
)
def r_plus_n_not_tried(inputs, right):
    r, s = big(inputs["sig"][:96]), big(inputs["sig"][96:])
    if right.get("out") is not True or r + N384 >= P384:
        return None
    inverse = pow(s, -1, N384)
    k, l = (f"{value * inverse % N384:096x}" for value in (big(inputs["digest"][:96]), r))
    total = answer("secp384r1", "mul_double", k=k, l=l, p=inputs["public"])["out"]
    return {"out": False} if big(total[2:98]) >= N384 else None


@fault(
    "secp256k1",
    "ecdsa_verify_der",
    "When r or s has its top bit set and lacks the leading zero byte, the negative INTEGER is "
    "read as unsigned and an otherwise valid signature is accepted.",
)
def negative_integer_read_unsigned(inputs, right):
    sig = bytes.fromhex(inputs["sig"])
    if right.get("out") or not 8 <= len(sig) <= 72 or sig[:2] != bytes([0x30, len(sig) - 2]):
        return None
    rest, body = sig[2:], b""
    for _ in range(2):
        if len(rest) < 3 or rest[0] != 2 or not 0 < rest[1] <= len(rest) - 2:
            return None
        value, rest = rest[2 : 2 + rest[1]], rest[2 + rest[1] :]
        value = bytes(value[0] >> 7) + value
        body += bytes([2, len(value)]) + value
    if rest or body == sig[2:]:
        return None
    mended = f"30{len(body):02x}{body.hex()}"
    result = answer("secp256k1", "ecdsa_verify_der", **inputs | {"sig": mended})
    return result if result.get("out") else None


@fault(
    "secp224r1",
    "ecdsa_verify_digest",
    "When a digest longer than 28 bytes starts with a zero byte, it is truncated by the byte "
    "length of its number, not of its string, and a valid signature is refused.",
)
def digest_cut_by_number_length(inputs, right):
    digest = bytes.fromhex(inputs["digest"])
    if right.get("out") is True and len(digest) > 28 and digest[0] == 0:
        short = digest.lstrip(b"\0").rjust(28, b"\0").hex()
        return answer("secp224r1", "ecdsa_verify_digest", **inputs | {"digest": short})
    return None


@fault(
    "secp256r1",
    "ecdsa_verify",
    "When the public key and r and s are in range and [u1]G + [u2]Q is infinity, the verifier "
    "reads the x of a null point and throws instead of refusing.",
)
def x_of_infinity_read(inputs, right):
    sig = inputs["sig"]
    r, s = big(sig[:64]), big(sig[64:])
    if right.get("out") or len(sig) != 128 or not (0 < r < N256 and 0 < s < N256):
        return None
    if not point(inputs["public"], 32):
        return None
    # Dividing both scalars by s does not change whether the sum is infinity.
    k = f"{big(inputs['digest'][:64]) % N256:064x}"
    if answer("secp256r1", "mul_double", k=k, l=sig[:64], p=inputs["public"]).get("out") == "00":
        return {"error": "TypeError: Cannot read properties of null (reading 'x')"}
    return None


@fault(
    "secp256k1",
    "ecdsa_sign_digest",
    "When the digest's leftmost 256 bits are n or more, they seed RFC 6979's HMAC without being "
    "reduced, so the signature is valid but has another nonce.",
)
def nonce_seed_not_reduced(inputs, right):
    digest, private = big(inputs["digest"][:64]), big(inputs["private"])
    if not right.get("out") or digest < NK1:
        return None
    k = first_nonce(bytes.fromhex(f"{private:064x}{digest:064x}"), inputs["hash"])
    r = base_multiple("secp256k1", k)[0] % NK1
    return {"out": f"{r:064x}{(digest + r * private) * pow(k, -1, NK1) % NK1:064x}"}


@fault(
    "secp256k1",
    "ecdsa_recover",
    "When the recovery id is 2 or 3 and r + n is p or more, the sum wraps in the field, and a "
    "key is returned whenever the wrapped x is on the curve and r and s are in range.",
)
def recovered_x_wraps(inputs, right):
    sig, recid = inputs["sig"], big(inputs["recid"])
    r, s = big(sig[:64]), big(sig[64:])
    if len(sig) != 128 or recid not in (2, 3) or not (PK1 - NK1 <= r < NK1 and 0 < s < NK1):
        return None
    nonce = answer("secp256k1", "decode", p=f"{recid:02x}{r + NK1 - PK1:064x}").get("out")
    if not nonce:
        return None
    inverse = pow(r, -1, NK1)
    k, l = (f"{value * inverse % NK1:064x}" for value in (-big(inputs["digest"][:64]), s))
    return answer("secp256k1", "mul_double", k=k, l=l, p=nonce)


@fault(
    "edwards25519",
    "eddsa_verify",
    "When S is n or more but below 2^253, a range check of only its top three bits passes it, "
    "and the signature is accepted if it holds for S - n.",
)
def s_checked_by_top_bits(inputs, right):
    sig = inputs["sig"]
    s = little(sig[64:])
    if len(sig) != 128 or not N25519 <= s < 2**253:
        return None
    reduced = sig[:64] + (s - N25519).to_bytes(32, "little").hex()
    result = answer("edwards25519", "eddsa_verify", **inputs | {"sig": reduced})
    return result if result.get("out") else None


@fault(
    "edwards448",
    "eddsa_sign_ctx",
    "When the context is 128 to 255 bytes long, its length is held in a signed byte and the "
    "copy throws on a negative size.",
)
def context_length_in_signed_byte(inputs, right):
    length = len(inputs["context"]) // 2
    if right.get("out") and length >= 128:
        return {"error": f"NegativeArraySizeException: {length - 256}"}
    return None


@fault(
    "edwards25519",
    "eddsa_sign",
    "When the message is empty, the binding passes a null pointer, which the library's argument "
    "check reports as an internal error.",
)
def empty_message_is_null(inputs, right):
    if right.get("out") and not inputs["msg"]:
        return {"error": "InternalError: passed a null parameter"}
    return None


@fault(
    "secp256k1",
    "schnorr_verify",
    "When r is zero and [s]G - [e]P is infinity, that point is read as (0, 0), which has an even "
    "y and the right x, and the signature is accepted.",
)
def infinite_nonce_point_accepted(inputs, right):
    sig, public = inputs["sig"], inputs["public"]
    if len(sig) != 128 or len(public) != 64 or big(sig[:64]) or big(sig[64:]) >= NK1:
        return None
    minus_e = -tagged_hash("challenge", sig[:64] + public + inputs["msg"]) % NK1
    total = answer("secp256k1", "mul_double", k=sig[64:], l=f"{minus_e:064x}", p="02" + public)
    return {"out": True} if total.get("out") == "00" else None


@fault(
    "secp256k1",
    "schnorr_sign",
    "When the auxiliary data is all zeros, it is taken as absent and the key is not masked with "
    "its hash, so the signature is valid but has another nonce.",
)
def zero_aux_taken_as_absent(inputs, right):
    if not right.get("out") or big(inputs["aux"]):
        return None
    private = big(inputs["private"])
    x, y = base_multiple("secp256k1", private)
    private = NK1 - private if y % 2 else private
    k = tagged_hash("nonce", f"{private:064x}{x:064x}{inputs['msg']}") % NK1
    r, y = base_multiple("secp256k1", k)
    e = tagged_hash("challenge", f"{r:064x}{x:064x}{inputs['msg']}")
    return {"out": f"{r:064x}{((-k if y % 2 else k) + e * private) % NK1:064x}"}


@fault(
    "secp256r1",
    "field_add",
    "When a + b is at least p but below 2^256, p is not subtracted, since only the carry out is "
    "tested, and the unreduced sum is returned.",
)
def sum_reduced_only_on_carry(inputs, right):
    total = big(inputs["a"]) + big(inputs["b"])
    if right.get("out") and P256 <= total < 2**256:
        return {"out": f"{total:064x}"}
    return None


@fault(
    "secp224r1",
    "field_sqrt",
    "When a^q is already 1, for the odd part q of p - 1, the Tonelli-Shanks loop runs once "
    "before its test, finds no order and refuses a square.",
)
def square_root_loop_tests_late(inputs, right):
    if right.get("out") and pow(big(inputs["a"]), (P224 - 1) >> 96, P224) == 1:
        return {"reject": "not a square"}
    return None


@fault(
    "secp256k1",
    "scalar_reduce",
    "When the value still overflows 256 bits after its high part is folded in three times by "
    "2^256 - n, that carry is ignored and the result is too low by 2^256 - n.",
)
def last_fold_carry_ignored(inputs, right):
    value = big(inputs["a"])
    for _ in range(3):
        value = value % 2**256 + (2**256 - NK1) * (value >> 256)
    if right.get("out") and value >> 256:
        return {"out": f"{value % 2**256:064x}"}
    return None
