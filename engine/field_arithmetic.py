"""Runs the engine's arithmetic on batches of field elements, with no curve."""

from collections.abc import Sequence
from functools import lru_cache

from curveproof.engine import _native
from curveproof.engine.arithmetic import BACKENDS, chosen_backend
from curveproof.engine.curves.fields import Field, byte_length

# In the order of cp_field_routine. `reduce` takes the high and the low half of a number.
ROUTINES = ("add", "sub", "mul", "reduce", "square", "invert", "sqrt")


class FieldEngine:
    """One field on one back end, which is chosen as for `Engine`.

    A prime that is neither the field's nor the order of a catalogue curve gets the portable one.
    """

    def __init__(self, field: Field, backend: str | None = None) -> None:
        self.field = field
        p = field.p.to_bytes(byte_length(field.p))
        self._handle, used = _native.open_field(
            BACKENDS.index(chosen_backend(backend)), field.degree, p
        )
        self.backend = BACKENDS[used]

    def run(self, routine: str, a: Sequence[bytes], b: Sequence[bytes] = ()) -> list[bytes]:
        """A record for each case: the tag AFFINE and the element, or REJECTED for no root.

        Operands of p or more are reduced, and the inverse of zero is zero.
        """
        records = _native.run_in_field(
            self._handle, ROUTINES.index(routine), len(a), b"".join(a), b"".join(b)
        )
        size = 1 + self.field.size
        return [records[start : start + size] for start in range(0, len(records), size)]


@lru_cache(maxsize=256)
def field_engine_for(field: Field) -> FieldEngine:
    """A shared engine, since opening a field takes a search for a root of unity."""
    return FieldEngine(field)
