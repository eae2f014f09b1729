"""Runs scalar multiplications on exponents, to find the scalars that make an addition exceptional.

A method is the list of multiples of P that it adds, each with the weight that it has in the end.
Doublings scale the running sum and the next term alike, so they can be left out.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from curveproof.vectors.search.patterns import ones

Digits = list[tuple[int, int]]  # the position and value of each nonzero digit, from the lowest
WIDTHS = range(2, 10)


def has_doubling(terms: Iterable[int], n: int) -> bool:
    """Whether some term equals the sum of those before it, and is not zero."""
    total = 0
    for term in terms:
        if (total - term) % n == 0 and term % n:
            return True
        total += term
    return False


def _unsigned(k: int, w: int) -> int:
    return k & ones(w)


def _signed(k: int, w: int) -> int:
    """k modulo 2^w, in the range from -2^(w - 1) to 2^(w - 1) - 1."""
    half = 1 << (w - 1)
    return ((k + half) & ones(w)) - half


@dataclass(frozen=True)
class Window:
    """A recoding of scalars into digits of one width."""

    name: str
    width: int
    step: int  # bits from one digit to the next
    lowest: Callable[[int], int]  # the lowest digit of what is left of the scalar
    odd_only: bool = False

    @property
    def label(self) -> str:
        return f"{self.name}-{self.width}"

    @property
    def description(self) -> str:
        name = {"booth": "Booth", "wnaf": "wNAF"}.get(self.name, self.name)
        return f"{name} digits of width {self.width}"

    def takes(self, k: int) -> bool:
        return k > 0 and (k % 2 == 1 or not self.odd_only)

    def digits(self, k: int, top: int | None = None) -> Digits:
        """Recodes k. An odd-only recoding has a fixed length: its digit at `top` takes the rest."""
        if top is None:
            top = k.bit_length() - self.step
        digits, position = [], 0
        while k:
            digit = k if self.odd_only and position >= top else self.lowest(k)
            if digit:
                digits.append((position, digit))
            k = (k - digit) >> self.step
            position += self.step
        return digits

    def terms(self, k: int, top: int | None = None) -> list[int]:
        """The multiples of P that are added, from right to left."""
        return [digit << position for position, digit in self.digits(k, top)]


def _booth(w: int) -> Window:
    return Window("booth", w, w, lambda k: _signed(k, w))


def _wnaf(w: int) -> Window:
    return Window("wnaf", w, 1, lambda k: _signed(k, w) if k & 1 else 0)


def _odd_only(w: int) -> Window:
    """Its width is counted as BCLN count it: one more than the bits in a step."""
    return Window("odd-only", w, w - 1, lambda k: _unsigned(k, w) - (1 << (w - 1)), odd_only=True)


def _fixed(w: int) -> Window:
    return Window("unsigned", w, w, lambda k: _unsigned(k, w))


WINDOWS = [
    *(make(w) for w in WIDTHS for make in (_booth, _wnaf, _odd_only, _fixed)),
    _fixed(1),  # double-and-add
    _odd_only(10),  # steps of 9 bits
]


def last_additions(window: Window, n: int, wraps: int = 1) -> Iterator[int]:
    """The scalars near `wraps` times n whose last addition, from left to right, is a doubling.

    The sum before the last digit d is k - d. That is d modulo n if k is wraps n + 2d.
    """
    size = 1 << window.width
    # d agrees with k in its low bits, and so with -wraps n.
    stride = max(size // 2, 2)
    residue = -wraps * n % stride
    for digit in range(residue - size, size, stride):
        k = wraps * n + 2 * digit
        if digit == 0 or not window.takes(k) or window.lowest(k) != digit:
            continue
        if has_doubling(reversed(window.terms(k)), n):
            yield k


def last_digit_doublings(n: int) -> list[int]:
    """The last digits d of the scalars n + 2d that `last_additions` finds, over all windows."""
    return sorted({(k - n) // 2 for window in WINDOWS for k in last_additions(window, n)})


def top_additions(window: Window, n: int) -> Iterator[tuple[int, int]]:
    """The scalars with a doubling among their last additions from right to left.

    A table for each window adds in that order too. Each scalar comes after the digit's position.
    The digits from there up are worth `high`, and the term there equals the sum of all below it.
    """
    bits = n.bit_length()
    for position in range(max(bits - window.width - 1, 1), bits + window.step):
        if position % window.step != 0:
            continue
        for high in range(1, (n >> position) + 2):
            # A negative digit has carried one into the window above.
            for digit in (high, high - (1 << window.width)):
                k = ((high + digit) << position) % n
                if k < (high - 1) << position and (k + n).bit_length() <= bits:
                    k += n  # for code that does not reduce its scalar
                has_that_top = abs(k - (high << position)) <= 1 << position
                if has_that_top and window.takes(k) and has_doubling(window.terms(k, position), n):
                    yield position, k
