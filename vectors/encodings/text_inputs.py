"""The protocol's rule for which inputs are text, for adapters that load nothing else of ours.

Adapters in every language know this rule, so an `Operation` that contradicts it is refused.
"""

from collections.abc import Mapping

TEXT_INPUTS = frozenset({"hash"})  # every other input is hex


def as_arguments(inputs: Mapping[str, str]) -> dict[str, str | bytes]:
    """A case's inputs as a Python function takes them: text as it is, and hex as bytes."""
    return {
        name: text if name in TEXT_INPUTS else bytes.fromhex(text) for name, text in inputs.items()
    }
