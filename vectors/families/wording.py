"""Phrases for the names and comments of cases."""


def counted(number: int, noun: str) -> str:
    """Such as "1 byte" or "2 bytes"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def plus(base: str, offset: int) -> str:
    """Such as "n + 3", "n - 1" or "n"."""
    if offset == 0:
        return base
    return f"{base} + {offset}" if offset > 0 else f"{base} - {-offset}"


def times(factor: int, base: str) -> str:
    """Such as "2n" or "n"."""
    return base if factor == 1 else f"{factor}{base}"


def signed_name(number: int) -> str:
    """A number as a part of an id, in which a hyphen is no sign."""
    return f"minus-{-number}" if number < 0 else str(number)
