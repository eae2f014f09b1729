"""Makes pytest show a test as skipped if `Vector.check` met a SkipError in it.

`pytest.skip` would end the test at once, and a test that loops over vectors would then miss the
failures after the skip. So this module becomes a plugin, which skips the test only if it passes.
"""

import sys
import traceback

import pytest

REASONS = pytest.StashKey[list[str]]()


def note_skip(reason: str) -> None:
    """Does nothing outside a test."""
    if test := _running_test():
        test.stash.setdefault(REASONS, []).append(reason)
        this_module = sys.modules[__name__]
        if not test.config.pluginmanager.is_registered(this_module):
            test.config.pluginmanager.register(this_module)


def _running_test() -> pytest.Item | None:
    """pytest has no function for this, but its hooks, which called us, have it as `item`."""
    for frame, _ in traceback.walk_stack(None):
        if isinstance(item := frame.f_locals.get("item"), pytest.Item):
            return item
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    reasons = item.stash.get(REASONS, [])
    if reasons and call.when == "call" and call.excinfo is None:
        others = f" (and {len(reasons) - 1:,} more)" if len(reasons) > 1 else ""
        message = f"{item.name}: {reasons[0]}{others}"
        call.excinfo = pytest.CallInfo.from_call(lambda: pytest.skip(message), "call").excinfo
