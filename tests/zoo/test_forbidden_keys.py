"""A list of X25519's keys of small order must be compared whole. The faults are model-labelled."""

import pytest
from nacl.bindings import crypto_scalarmult
from nacl.exceptions import RuntimeError as SodiumError

from tests.zoo.switches import RefusedError
from tests.zoo.test_narrow_faults import P25519, families_of, report_on

FORBIDDEN = [u.to_bytes(32, "little") for u in (0, 1, P25519 - 1)]


def exchange_ignoring(ignored):
    def compared(key):
        return bytes(byte for index, byte in enumerate(key) if index not in ignored)

    def exchange(private, public):
        if len(private) != 32 or len(public) != 32 or compared(public) in map(compared, FORBIDDEN):
            raise RefusedError
        try:
            return crypto_scalarmult(private, public)
        except SodiumError:
            raise RefusedError from None

    return exchange


@pytest.mark.parametrize("ignored", [[], [31], range(8, 16), range(16, 24)], ids=str)
def test_a_comparison_that_leaves_out_some_bytes_is_caught(ignored):
    report = report_on("curve25519", "xdh", exchange_ignoring(ignored), experiments=0)
    assert ("nearly-small-order" in families_of(report)) == bool(ignored)
    assert report.verdict == ("fail" if ignored else "pass")
