"""Key generation. It has no inputs and no one right output: the two keys must match."""

from collections.abc import Callable, Sequence
from functools import partial

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.values import (
    POINT,
    PRIVATE_KEY,
    U_COORDINATE,
    XDH_KEY,
    ValueType,
)
from curveproof.vectors.judging.judgement import Inputs, Judgement, Steps, judge_all
from curveproof.vectors.judging.requests import ladder, mul_base
from curveproof.vectors.operations import curve_sets, eddsa
from curveproof.vectors.operations.curve_sets import CurveSet
from curveproof.vectors.operations.declaration import (
    MIN_BITS_FOR_UNIQUE_VALUES,
    Fault,
    GivenOutput,
    InputBuilder,
    Operation,
    RandomValue,
)
from curveproof.vectors.operations.xdh import clamp
from curveproof.vectors.search.probes import Kind

KEY_PAIR = ValueType(
    "key pair", "The private key, then the public key, each as the other operations take it."
)

KeySize = Callable[[Curve], int]
# Gives the public key of a private one, or None if that is out of range.
PublicKeyOf = Callable[[Judgement, bytes], Steps[bytes | None]]


def judge(judgement: Judgement) -> Steps[None]:
    yield from ()  # a judge is a generator, even one that needs no arithmetic


def _weierstrass_public(judgement: Judgement, private: bytes) -> Steps[bytes | None]:
    curve, d = judgement.curve, PRIVATE_KEY.read(private)
    if not 0 < d < curve.order:
        return None
    return POINT.write(curve, (yield mul_base(d)))


def _xdh_public(judgement: Judgement, private: bytes) -> Steps[bytes]:
    curve = judgement.curve
    point = yield ladder(clamp(curve, XDH_KEY.read(private)), curve.generator)
    return U_COORDINATE.write(curve, point)


def _mismatch(size: int, pair: bytes, public: object) -> str | None:
    if not isinstance(public, bytes):
        return f"The first {size} bytes are no private key: they are too few, or out of range."
    if len(pair) != size + len(public):
        return f"The pair has {len(pair)} bytes, where {size} + {len(public)} are wanted."
    if pair[size:] != public:
        return "The public key is not that of the private key."
    return None


def _review(
    key_size: KeySize, public_of: PublicKeyOf, curve: Curve, outputs: Sequence[GivenOutput]
) -> list[Fault | None]:
    """Each pair must match, and no two may be the same."""
    size = key_size(curve)
    pairs = [bytes.fromhex(got) if isinstance(got, str) else b"" for _, got in outputs]
    judgements = judge_all(curve, public_of, [{"private": pair[:size]} for pair in pairs])
    keys_must_differ = curve.order.bit_length() >= MIN_BITS_FOR_UNIQUE_VALUES

    faults: list[Fault | None] = []
    first_with_key: dict[bytes, str] = {}
    for (case, _), pair, judgement in zip(outputs, pairs, judgements, strict=True):
        if sentence := _mismatch(size, pair, judgement.out):
            faults.append(Fault(sentence, cause="key-mismatch"))
            continue
        earlier = first_with_key.setdefault(pair[size:], case.id)
        if earlier != case.id and keys_must_differ:
            faults.append(Fault(f"The key is that of {earlier} again.", earlier, "key-reuse"))
        else:
            faults.append(None)
    return faults


def _read_scalar(curve: Curve, inputs: Inputs, pair: bytes) -> int:
    return PRIVATE_KEY.read(pair[: curve.scalar_size])


def _read_seed(curve: Curve, inputs: Inputs, pair: bytes) -> int:
    return int.from_bytes(pair[: eddsa.key_size(curve)], "little")


def _cleared_bits(curve: Curve) -> int:
    return curve.cofactor.bit_length() - 1


def _unclamped_limit(curve: Curve) -> int:
    return 1 << (curve.field.p.bit_length() - 1 - _cleared_bits(curve))


def _read_unclamped_bits(curve: Curve, inputs: Inputs, pair: bytes) -> int:
    """Libraries leave the bits that RFC 7748 clamps as they like."""
    key = XDH_KEY.read(pair[: curve.field.size])
    return (key >> _cleared_bits(curve)) % _unclamped_limit(curve)


def _keygen(
    curves: CurveSet, standard: str, size: KeySize, public_of: PublicKeyOf, key: RandomValue
) -> Operation:
    return Operation(
        name="keygen",
        summary=f"A new private key, and its public key ({standard}).",
        curves=curves,
        inputs={},
        output=KEY_PAIR,
        judge=judge,
        builders=[InputBuilder({Kind.NO_INPUTS}, lambda ctx, probe: {})],
        review=partial(_review, size, public_of),
        compares_cases=True,
        random_value=key,
    )


OPERATIONS = [
    _keygen(
        curve_sets.PRIME_WEIERSTRASS,
        "SEC 1 §3.2.1",
        lambda curve: curve.scalar_size,
        _weierstrass_public,
        RandomValue("key", _read_scalar),
    ),
    _keygen(
        curve_sets.RFC_7748,
        "RFC 7748 §6",
        lambda curve: curve.field.size,
        _xdh_public,
        RandomValue("key", _read_unclamped_bits, _unclamped_limit, _cleared_bits),
    ),
    _keygen(
        curve_sets.RFC_8032,
        "RFC 8032 §5.1.5, §5.2.5",
        eddsa.key_size,
        eddsa.judge_public,
        RandomValue("key", _read_seed, lambda curve: 256 ** eddsa.key_size(curve)),
    ),
]
