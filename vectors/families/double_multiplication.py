"""[k]G + [l]Q, with Q chosen so that the shared running sum meets an exceptional addition."""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.families.decompositions import eigenvalues
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.patterns import ones
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.recodings import WINDOWS, Digits
from curveproof.vectors.search.targets import Target

Pair = tuple[int, int]  # multiples of G and of Q

# Zeros on each side of a lone bit, so that every recoding up to width 9 gives it its own digit.
GAP = 10


def small_relations(ctx: SearchContext) -> dict[str, int]:
    """Logarithms of Q for which the tables of G and of Q share entries."""
    logs = {"1": 1, "2": 2, "3": 3, "half": ctx.ratio(1, 2), "third": ctx.ratio(1, 3)}
    logs |= {"2e128": 1 << 128}
    logs |= {f"lambda-{rank}": root for rank, root in enumerate(eigenvalues(ctx.curve), 1)}
    return logs | {f"minus-{name}": -log for name, log in logs.items()}


def relation_target(ctx: SearchContext, log: int, cancels: bool = False) -> Target:
    """What [k]G + [l]Q meets when Q is [log]G. `cancels` says that terms of the two cancel."""
    if abs(log) in eigenvalues(ctx.curve):
        return Target.RELATED_Y
    return Target.INFINITY_PARTWAY if cancels else Target.DOUBLING_PARTWAY


@family(Kind.SUM)
def related_point(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    for name, log in small_relations(ctx).items():
        k, point = ctx.scalar(), ctx.mul_base(log)
        low = ctx.rng.bits(n.bit_length() // 2)
        scalars = {"random": (k, ctx.scalar()), "equal": (k, k), "equal-top": (k, (k ^ low) % n)}
        scalars |= {"ones": (1, 1), "cancel": (-k * log % n, k), "double": (k * log % n, k)}
        for shape, (a, b) in scalars.items():
            cancels = shape == "cancel" or (log < 0 and shape in ("equal", "equal-top", "ones"))
            comment = f"Q is [{name}]G; the scalars are {shape}."
            target = relation_target(ctx, log, cancels)
            yield Probe(f"{name}/{shape}", comment, a, b, point, target=target)


@family(Kind.SUM, target=Target.SCALAR_EDGE)
def uneven_scalars(ctx: SearchContext) -> Iterator[Probe]:
    n = ctx.n
    sizes = {"zero": 0, "one": 1, "word": ctx.rng.bits(64) % n, "full": ctx.scalar(), "top": n - 1}
    for k_name, k in {**sizes, "n": n}.items():
        for l_name, l in {**sizes, "n": n}.items():
            yield Probe(
                f"{k_name}/{l_name}", f"k is {k_name}, and l {l_name}.", k, l, ctx.other_point()
            )


def _meeting(
    ctx: SearchContext,
    name: str,
    comment: str,
    scalars: Pair,
    total: Pair,
    term: Pair,
    target: Target = Target.DOUBLING_PARTWAY,
) -> Probe:
    """With the Q that makes `total` equal to `term`."""
    log = ctx.ratio(term[0] - total[0], total[1] - term[1])
    return Probe(name, comment, *scalars, ctx.mul_base(log), target=target)


def _around(ctx: SearchContext, bits: int, position: int, digit: int) -> tuple[int, int]:
    """A scalar whose only digit near `position` is this one, and the worth of those above it."""
    high = (ctx.rng.bits(bits - 1) | 1 << bits - 2) & ~ones(position + GAP)
    low = ctx.rng.bits(position - GAP)
    return high + (digit << position) + low, high


@family(Kind.SUM)
def lone_digit(ctx: SearchContext) -> Iterator[Probe]:
    """Whatever the widths and the order of interleaving. Short scalars survive GLV splitting."""
    bits = ctx.n.bit_length()
    places = [("full", bits, at) for at in sorted({0, 1, 60, (bits - 30) // 12 * 12})]
    places += [("short", bits // 2 - 4, at) for at in (0, 24)]
    for size, length, at in (place for place in places if 0 <= place[2] < place[1] - GAP - 2):
        for digits, (a, b) in {
            "g": (1, 0),
            "q": (0, 1),
            "minus-g": (-1, 0),
            "minus-q": (0, -1),
            "both": (1, 1),
        }.items():
            (k, k_high), (l, l_high) = (_around(ctx, length, at, digit) for digit in (a, b))
            g, q = a << at, b << at
            states = {"": ((k_high, l_high), (g, q))}
            if a and b:
                states |= {"-g-first": ((k_high + g, l_high), (0, q))}
                states |= {"-q-first": ((k_high, l_high + q), (g, 0))}
            elif a > 0 and size == "full":  # [l]Q is finished first, and G's table added to it
                states |= {"-after-q": ((k_high, l), (g, 0))}
                states |= {"-after-q-upwards": ((k - k_high - g, l), (g, 0))}
            for order, (total, term) in states.items():
                name = f"{size}-bit-{at}/{digits}{order}"
                comment = f"Adding the digit at bit {at} ({digits}{order})"
                yield _meeting(ctx, f"{name}/doubling", f"{comment} doubles.", (k, l), total, term)
                opposite = -term[0], -term[1]
                comment += " gives infinity."
                yield _meeting(
                    ctx,
                    f"{name}/infinity",
                    comment,
                    (k, l),
                    total,
                    opposite,
                    Target.INFINITY_PARTWAY,
                )


def _above(digits: Digits, position: int) -> int:
    return sum(digit << at for at, digit in digits if at > position)


@family(Kind.SUM)
def interleaved_digit(ctx: SearchContext) -> Iterator[Probe]:
    """Scalars with nothing special about them, and each recoding run to a place in the middle."""
    for window in WINDOWS if ctx.n > 2**64 else ():
        k, l = (ctx.scalar() | 1 for _ in range(2))
        both = window.digits(k), window.digits(l)
        for side, name in enumerate("gq"):
            at, digit = ctx.rng.choice(both[side][:-2])
            total, term = (_above(both[0], at), _above(both[1], at)), digit << at
            comment = (
                f"Interleaving {window.label} digits, an addition from {name}'s table doubles."
            )
            label = f"{window.label}/{name}-doubling"
            yield _meeting(ctx, label, comment, (k, l), total, (0, term) if side else (term, 0))
        total = _above(both[0], at - 1), _above(both[1], at - 1)
        comment = f"Interleaving {window.label} digits, the sum is infinity partway."
        yield _meeting(
            ctx, f"{window.label}/infinity", comment, (k, l), total, (0, 0), Target.INFINITY_PARTWAY
        )
