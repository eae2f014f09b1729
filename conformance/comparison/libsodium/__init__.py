"""Compares the engine's Curve25519 arithmetic with libsodium's."""

from curveproof.conformance.comparison.libsodium.comparing import compare_with_libsodium
from curveproof.conformance.comparison.libsodium.model import Comparison

__all__ = ["Comparison", "compare_with_libsodium"]
