"""`curveproof flags`."""

import json
from typing import Annotated

import typer

from curveproof.service.cli import command


@command("curveproof flags --json")
def flags(as_json: Annotated[bool, typer.Option("--json", help="As JSON.")] = False) -> None:
    """List every flag, its meaning, and its verdict under each policy."""
    from curveproof.vectors.judging.flags import FLAGS
    from curveproof.vectors.judging.policies import POLICY_NAMES, parse_policy

    policies = {name: parse_policy([name]) for name in POLICY_NAMES}
    verdicts = {flag: {n: p.verdict([flag]) for n, p in policies.items()} for flag in FLAGS}
    if as_json:
        entries = [
            {"name": name, "meaning": flag.meaning, "verdicts": verdicts[name]}
            for name, flag in FLAGS.items()
        ]
        print(json.dumps({"policies": POLICY_NAMES, "flags": entries}, indent=1))
        return
    print(f"{'flag':26}" + "".join(f"{name:12}" for name in policies).rstrip())
    for name, flag in FLAGS.items():
        print(f"{name:26}" + "".join(f"{v:12}" for v in verdicts[name].values()).rstrip())
        print(f"  {flag.meaning}")
