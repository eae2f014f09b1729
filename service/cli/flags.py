"""`curveproof flags`."""

import json
from collections.abc import Iterable
from typing import Annotated

import typer

from curveproof.service.cli import command


def _print_row(label: str, cells: Iterable[str]) -> None:
    columns = "".join(f"{cell:12}" for cell in cells)
    print(f"{label:26}{columns}".rstrip())


@command("curveproof flags --json")
def flags(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List every flag, its meaning, and its verdict under each policy."""
    from curveproof.vectors.judging.flags import FLAGS
    from curveproof.vectors.judging.policies import POLICY_NAMES, parse_policy

    verdicts = {
        flag: {policy: parse_policy([policy]).verdict([flag]) for policy in POLICY_NAMES}
        for flag in FLAGS
    }
    if as_json:
        entries = [
            {"name": name, "meaning": flag.meaning, "verdicts": verdicts[name]}
            for name, flag in FLAGS.items()
        ]
        print(json.dumps({"policies": POLICY_NAMES, "flags": entries}, indent=1))
        return
    _print_row("flag", POLICY_NAMES)
    for name, flag in FLAGS.items():
        _print_row(name, verdicts[name].values())
        print(f"  {flag.meaning}")
