"""What is known about the order of a curve's quadratic twist."""

from curveproof.engine.curves import Curve

SAFE_BITS = 200  # in a group of prime order this long, logarithms are hard
SEARCHED_BITS = 32  # the catalogue lists every factor up to this length


def small_primes(curve: Curve) -> list[int]:
    """The small prime factors of the twist's order."""
    return [prime for prime, _ in curve.params["twist_small_factors"]]


def twist_cofactor(curve: Curve) -> int:
    """The twist's order without its large part."""
    return curve.twist_order // int(curve.params["twist_rest"], 16)


def has_weak_twist(curve: Curve) -> bool | None:
    """Whether its order is composite with no prime factor of 200 bits. None if that is unknown."""
    bits = int(curve.params["twist_rest"], 16).bit_length()
    if curve.params["twist_rest_is_prime"]:
        return bits < SAFE_BITS and bool(small_primes(curve))
    # The rest has two factors or more, each longer than those that were searched for.
    longest_factor = bits - SEARCHED_BITS
    if longest_factor < SAFE_BITS:
        return True
    return None
