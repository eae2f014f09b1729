"""The vocabulary of triggers: simple things that can be measured on one value, or on two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from struct import unpack

from curveproof.conformance.diagnosis.triggers.values import Sort, Value

WORD_FORMATS = {8: "B", 16: "H", 32: "I", 64: "Q"}  # by size
LIMB_SIZES = (26, 28, 29, 51, 52, 56, 58)  # of the usual unsaturated representations


@dataclass(frozen=True)
class Feature:
    """A trigger says that `measure` reaches a level or, if the feature is `exact`, equals it."""

    name: str  # with its parameters
    kind: str  # without them, for a cause's id
    measure: Callable[..., int] = field(compare=False)
    phrase: Callable[[int, Value], str] = field(compare=False)  # of a level and an example
    cost: float = 0  # in bits: a feature that is one of many must explain more
    exact: bool = False
    is_test: bool = False  # it measures 1 or 0, and a trigger says that it is 1


def _test(name: str, kind: str, holds: Callable[..., bool], phrase: str, cost: float) -> Feature:
    def with_modulus(level: int, example: Value) -> str:
        return phrase.replace("MODULUS", example.letter)

    return Feature(name, kind, holds, with_modulus, cost, exact=True, is_test=True)


def _at_least(
    name: str,
    measure: Callable[..., int],
    phrase: Callable[[int, Value], str],
    cost: float,
    kind: str = "",
) -> Feature:
    return Feature(name, kind or name, measure, phrase, cost)


def _ones(count: int) -> int:
    return (1 << count) - 1


def _trailing_zeros(number: int, bits: int) -> int:
    return (number & -number).bit_length() - 1 if number else bits


def _leading_ones(value: Value) -> int:
    return value.bits - (~value.number & _ones(value.bits)).bit_length()


def _longest_run(value: Value, digit: str) -> int:
    other = "1" if digit == "0" else "0"
    return max(map(len, f"{value.number:0{value.bits}b}".split(other)))


def _words(value: Value, size: int) -> list[int]:
    """The lowest first."""
    count = ceil(value.bits / size)
    data = (value.number & _ones(count * size)).to_bytes(count * size // 8, "little")
    return list(unpack(f"<{count}{WORD_FORMATS[size]}", data))


def _bytes(value: Value) -> bytes:
    return value.number.to_bytes((max(value.bits, value.number.bit_length()) + 7) // 8)


def _below(level: int, example: Value) -> str:
    return "is zero" if level == 0 else f"is below 2^{-level}"


def _near_modulus(level: int, example: Value) -> str:
    return f"is {example.letter}" if level == 0 else f"is within 2^{-level} of {example.letter}"


def _ends_in(digit: str, one_bit: str) -> Callable[[int, Value], str]:
    return lambda level, _: one_bit if level == 1 else f"ends in {level} or more {digit} bits"


SIZE_FEATURES = [
    _at_least("small", lambda v: -v.number.bit_length(), _below, 0),
    _at_least("large", lambda v: v.number.bit_length(), lambda n, _: f"is 2^{n - 1} or more", 1),
    _at_least("near-modulus", lambda v: -(v.modulus - v.number).bit_length(), _near_modulus, 1),
    _at_least(
        "near-half",
        lambda v: -(v.modulus // 2 - v.number).bit_length(),
        lambda level, v: f"is within 2^{-level} of {v.letter}/2",
        3,
    ),
    _at_least(
        "low-zeros", lambda v: _trailing_zeros(v.number, v.bits), _ends_in("zero", "is even"), 1
    ),
    _at_least(
        "low-ones", lambda v: _trailing_zeros(v.number + 1, v.bits), _ends_in("one", "is odd"), 1
    ),
    _at_least("high-ones", _leading_ones, lambda n, _: f"starts with {n} or more one bits", 2),
    _test("nonzero", "nonzero", lambda v: v.number != 0, "is not zero", 0),
    _test("unreduced", "unreduced", lambda v: v.number >= v.modulus, "is MODULUS or more", 0),
    _test("high", "high", lambda v: 2 * v.number > v.modulus, "is above MODULUS/2", 0),
    _test("low", "low", lambda v: 2 * v.number < v.modulus, "is below MODULUS/2", 1),
    _at_least(
        "few-ones", lambda v: -v.number.bit_count(), lambda n, _: f"has at most {-n} one bits", 3
    ),
    _at_least(
        "many-ones", lambda v: v.number.bit_count(), lambda n, _: f"has {n} or more one bits", 3
    ),
]


def _zero_bytes_at(end: str, count: Callable[[bytes], int]) -> Feature:
    def phrase(level: int, example: Value) -> str:
        return f"{end} with a zero byte" if level == 1 else f"{end} with {level} zero bytes"

    return _at_least(f"{end}-with-zeros", lambda v: count(_bytes(v)), phrase, 1)


STRING_FEATURES = [
    _zero_bytes_at("starts", lambda data: len(data) - len(data.lstrip(b"\0"))),
    _zero_bytes_at("ends", lambda data: len(data) - len(data.rstrip(b"\0"))),
]

PATTERN_FEATURES = [
    _at_least(
        "zero-run", lambda v: _longest_run(v, "0"), lambda n, _: f"has {n} zero bits in a row", 4
    ),
    _at_least(
        "one-run", lambda v: _longest_run(v, "1"), lambda n, _: f"has {n} one bits in a row", 4
    ),
    _at_least(
        "high-top-byte",
        lambda v: _bytes(v)[0],
        lambda level, _: f"has a top byte of 0x{level:02x} or more",
        3,
        kind="top-byte",
    ),
    _at_least(
        "low-top-byte",
        lambda v: -_bytes(v)[0],
        lambda level, _: f"has a top byte of 0x{-level:02x} or less",
        4,
        kind="top-byte",
    ),
    _at_least(
        "high-last-byte",
        lambda v: v.number % 256,
        lambda level, _: f"has a lowest byte of 0x{level:02x} or more",
        5,
        kind="last-byte",
    ),
    _at_least(
        "low-last-byte",
        lambda v: -(v.number % 256),
        lambda level, _: f"has a lowest byte of 0x{-level:02x} or less",
        5,
        kind="last-byte",
    ),
    Feature(
        "top-byte",
        "top-byte",
        lambda v: _bytes(v)[0],
        lambda level, _: f"has the top byte 0x{level:02x}",
        cost=5,
        exact=True,
    ),
    _test(
        "equal-end-bytes",
        "equal-bytes",
        lambda v: _bytes(v)[0] == _bytes(v)[-1],
        "has equal top and lowest bytes",
        8,
    ),
]


def _word_features(size: int) -> Iterator[Feature]:
    unit = "byte" if size == 8 else f"{size}-bit word"

    def has_zeros(value: Value) -> bool:
        return 0 in _words(value, size)

    def has_inner_zeros(value: Value) -> bool:
        return 0 in _words(value._replace(bits=value.number.bit_length()), size)

    def has_ones(value: Value) -> bool:
        return _ones(size) in _words(value, size)

    def has_twins(value: Value) -> bool:
        words = _words(value, size)
        return any(map(int.__eq__, words, words[1:]))

    yield _test(f"zero-word {size}", "zero-word", has_zeros, f"has a {unit} of zeros", 3)
    inner = f"has a {unit} of zeros below its top"
    yield _test(f"inner-zero-word {size}", "zero-word", has_inner_zeros, inner, 4)
    yield _test(f"ones-word {size}", "ones-word", has_ones, f"has a {unit} of ones", 3)
    yield _test(f"twins {size}", "equal-words", has_twins, f"has two equal {unit}s in a row", 5)


def _limb_features(size: int) -> Iterator[Feature]:
    def limbs(value: Value) -> list[int]:
        shifts = range(0, value.number.bit_length(), size)
        return [(value.number >> shift) & _ones(size) for shift in shifts]

    for kind, limb, content in (("zero-word", 0, "zeros"), ("ones-word", _ones(size), "ones")):

        def holds(value: Value, limb: int = limb) -> bool:
            return limb in limbs(value)

        yield _test(f"{kind} {size}", kind, holds, f"has a {size}-bit limb of {content}", 6)


def _has_word(word: int, size: int) -> Feature:
    def holds(value: Value) -> bool:
        return word in _words(value, size)

    return _test(f"has {word} {size}", "word", holds, f"has the {size}-bit word 0x{word:x}", 4)


def _bit_length(word: int | None) -> Feature:
    """The length itself, or what it leaves over in words of this size."""

    def measure(value: Value) -> int:
        length = value.number.bit_length()
        return length % word if word and length else length - (word or 0)

    def phrase(level: int, example: Value) -> str:
        if not word or level < 0:
            return f"has exactly {max(level, 0)} bits"
        return f"has a bit length of {level} modulo {word}"

    return Feature(f"bit length {word}", "bit-length", measure, phrase, 3, exact=True)


def _remainder(divisor: int, cost: float) -> Feature:
    def phrase(level: int, example: Value) -> str:
        if divisor == 256:
            return f"has the lowest byte 0x{level:02x}"
        return f"is {level} modulo {divisor}" if level else f"is a multiple of {divisor}"

    name = f"remainder {divisor}"
    kind = "last-byte" if divisor == 256 else "remainder"
    return Feature(name, kind, lambda v: v.number % divisor, phrase, cost, exact=True)


def _field_at(shift: int, size: int, cost: float) -> Feature:
    """The value of `size` bits, counted from the lowest."""

    def phrase(level: int, example: Value) -> str:
        if size == 1:
            return f"has bit {shift} {'set' if level else 'clear'}"
        content = {0: "all zero", _ones(size): "all one"}.get(level, f"equal to 0x{level:x}")
        return f"has bits {shift} to {shift + size - 1} {content}"

    def measure(value: Value) -> int:
        return (value.number >> shift) & _ones(size)

    kind = {1: "bit", 8: "byte"}.get(size, "word")
    return Feature(f"bits {shift} {size}", kind, measure, phrase, cost, exact=True)


def _word_of(digit: str, shift: int, size: int) -> Feature:
    wanted = _ones(size) if digit == "one" else 0

    def holds(value: Value) -> bool:
        return (value.number >> shift) & _ones(size) == wanted

    phrase = f"has bits {shift} to {shift + size - 1} all {digit}"
    kind = "ones-word" if digit == "one" else "zero-word"
    return _test(f"{kind} {shift} {size}", kind, holds, phrase, 4 if size in WORD_FORMATS else 7)


def _contains(byte: int) -> Feature:
    phrase = f"contains the byte 0x{byte:02x}"
    return _test(f"contains {byte}", "contains-byte", lambda v: byte in _bytes(v), phrase, 10)


def _length_remainder(block: int) -> Feature:
    def phrase(level: int, example: Value) -> str:
        return f"has a length of {level} modulo {block}"

    name = f"length modulo {block}"
    return Feature(name, "length", lambda v: v.number % block, phrase, 6, exact=True)


def _shortness(level: int, example: Value) -> str:
    return f"has at most {-level} bytes" if level else "is empty"


LENGTH_FEATURES = [
    Feature("long", "length", lambda v: v.number, lambda n, _: f"has {n} bytes or more"),
    Feature("short", "length", lambda v: -v.number, _shortness),
    Feature("length", "length", lambda v: v.number, lambda n, _: f"has {n} bytes", 1, exact=True),
    *map(_length_remainder, (2, 4, 8, 16, 32, 64, 128)),
]

PAIR_FEATURES = [
    _test("equal", "equal", lambda a, b: a.number == b.number, "equals {}", 2),
    _test(
        "opposite",
        "opposite",
        lambda a, b: a.number > 0 and (a.number + b.number) % a.modulus == 0,
        "is minus {} modulo MODULUS",
        3,
    ),
    _test("less", "less", lambda a, b: a.number < b.number, "is less than {}", 3),
    _test("greater", "greater", lambda a, b: a.number > b.number, "is greater than {}", 3),
    _test(
        "carry",
        "sum-wraps",
        lambda a, b: a.number + b.number >= a.modulus,
        "and {} add up to MODULUS or more",
        4,
    ),
    _test(
        "overflow",
        "sum-wraps",
        lambda a, b: (a.number + b.number).bit_length() > a.bits,
        "and {} overflow their size when added",
        5,
    ),
    _at_least(
        "shorter",
        lambda a, b: b.number.bit_length() - a.number.bit_length(),
        lambda level, _: f"is at least {level} bits shorter than {{}}",
        4,
    ),
    _at_least(
        "longer",
        lambda a, b: a.number.bit_length() - b.number.bit_length(),
        lambda level, _: f"is at least {level} bits longer than {{}}",
        4,
    ),
    _at_least(
        "same-low-bits",
        lambda a, b: _trailing_zeros(a.number ^ b.number, a.bits),
        lambda level, _: f"has the same lowest {level} bits as {{}}",
        5,
    ),
    _at_least(
        "same-high-bits",
        lambda a, b: a.bits - (a.number ^ b.number).bit_length(),
        lambda level, _: f"has the same top {level} bits as {{}}",
        5,
    ),
]


@cache
def common_features(sort: Sort) -> list[Feature]:
    """Those that are measured on every case."""
    if sort == "length":
        return LENGTH_FEATURES
    words = [feature for size in WORD_FORMATS for feature in _word_features(size)]
    features = [*PATTERN_FEATURES, *words, _remainder(256, 5)]
    if sort == "bytes":
        return [*STRING_FEATURES, *features]
    features += [_remainder(divisor, 6) for divisor in (3, 4, 5, 7, 8, 16)]
    features += map(_bit_length, (None, 8, 32, 64))
    features += [feature for size in LIMB_SIZES for feature in _limb_features(size)]
    for size in (32, 64):
        # Where a signed integer overflows.
        features += [_has_word(2 ** (size - 1), size), _has_word(2 ** (size - 1) - 1, size)]
    return [*SIZE_FEATURES, *features]


@cache
def positional_features(bits: int) -> list[Feature]:
    """There are so many of these that only those which the failures share are measured on all."""
    features = [_field_at(shift, 64, 5) for shift in range(0, bits, 64)]
    features += [_field_at(shift, 32, 6) for shift in range(0, bits, 32)]
    features += [_field_at(shift, 16, 9) for shift in range(0, bits, 16)]
    # The lowest byte is among the common features.
    features += [_field_at(shift, 8, 10) for shift in range(8, bits, 8)]
    for size in (64, 32, *LIMB_SIZES):
        for shift in range(0, bits - size + 1, size):
            features += [_word_of("zero", shift, size), _word_of("one", shift, size)]
    features += [_field_at(shift, 1, 8) for shift in range(bits)]
    return features + [_contains(byte) for byte in range(1, 255)]
