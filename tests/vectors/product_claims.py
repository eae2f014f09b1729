"""Checks the phrases of comments that speak of a product before it is reduced."""

import random
import re
from functools import cache

WORD = 2**64
FEW = 2**32  # how far "just over" may reach


def running_sum(a, b, modulus, rows):
    """Montgomery's product as a library computes it, a word of b at a time."""
    total = 0
    for row in range(rows):
        total += a * (b // WORD**row % WORD)
        total += modulus * (-total * pow(modulus, -1, WORD) % WORD)
        total //= WORD
    return total


def _low_half_is(product, modulus, phrase):
    if found := re.fullmatch(r"ones in bits (\d+) to (\d+)", phrase):
        return all(product >> bit & 1 for bit in range(int(found[1]), int(found[2]) + 1))
    cleared = r"(\d+) low bits that are cleared by adding the modulus times a number below 2\^(\d+)"
    bits, most = map(int, re.fullmatch(cleared, phrase).groups())
    return -product * pow(modulus, -1, 2**bits) % 2**bits < 2**most


def of_one_number(value, modulus, phrase):
    """None for a phrase of another kind."""
    if found := re.fullmatch(r"has an unreduced square with (.*)", phrase):
        return _low_half_is(value * value, modulus, found[1])
    overflows = r"has a square that is over 2\^(\d+) by less than 2\^(\d+) once .* (\d+) low bits"
    if found := re.fullmatch(overflows, phrase):
        limit, slack, bits = map(int, found.groups())
        total = value * value
        for bit in range(bits):
            total += (total >> bit & 1) * modulus << bit
        return 0 <= total - 2**limit < 2**slack
    conversion = r"has a Montgomery product with 2\^(\d+) whose running sum is just over 2\^(\d+)"
    if found := re.fullmatch(conversion + r" after row (\d+)", phrase):
        factor, limit, rows = map(int, found.groups())
        return 0 <= running_sum(value, 2**factor % modulus, modulus, rows) - 2**limit < FEW
    short = r"has a lowest limb of (\d+) bits whose square is under .* by less than 2\^(\d+)"
    if found := re.fullmatch(short, phrase):
        radix, most = map(int, found.groups())
        return 0 < -((value % 2**radix) ** 2) % WORD < 2**most
    short = r"has (\d+) low limbs of (\d+) bits whose products with (\d+) are .* at most (\d+)"
    if found := re.fullmatch(short, phrase):
        count, radix, factor, most = map(int, found.groups())
        limbs = [value // 2 ** (radix * index) % 2**radix for index in range(count)]
        return all(0 < -limb * factor % WORD <= most for limb in limbs)
    return None


def division_steps(value, modulus, delta):
    """As Bernstein and Yang define them."""
    f, g, steps = modulus, value, 0
    while g:
        if delta > 0 and g % 2:
            delta, f, g = -delta, g, -f
        delta, g, steps = delta + 1, (g + g % 2 * f) // 2, steps + 1
    return steps


@cache
def _usual_steps(modulus, delta):
    """What nine in ten random numbers stay within."""
    rng = random.Random(modulus)
    return sorted(division_steps(rng.randrange(modulus), modulus, delta) for _ in range(40))[35]


def is_slow_to_invert(value, modulus, delta):
    return division_steps(value, modulus, delta) > _usual_steps(modulus, delta)


def of_two_numbers(a, b, modulus, phrase):
    if found := re.fullmatch(r"has, before it is reduced, (.*)", phrase):
        return _low_half_is(a * b, modulus, found[1])
    folded = r"is congruent to (\d)\*2\^(\d+) plus a number with (ones in .*)"
    if found := re.fullmatch(folded, phrase):
        rest = (a * b - int(found[1]) * 2 ** int(found[2])) % modulus
        return _low_half_is(rest, modulus, found[3])
    divided = r"is below a multiple of 2\^(\d+) times the modulus by less than the second"
    if found := re.fullmatch(divided, phrase):
        return a * b > 0 and -a * b % (modulus << int(found[1])) < b
    by_rows = r"has a running sum just over 2\^(\d+) after row (\d+) of the (first|second)"
    limit, rows, which = re.fullmatch(by_rows, phrase).groups()
    factors = (a, b) if which == "second" else (b, a)
    return 0 <= running_sum(*factors, modulus, int(rows)) - 2 ** int(limit) < FEW
