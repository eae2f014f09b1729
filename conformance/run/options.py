"""The options of `curveproof check`: a project's curveproof.toml, under the command line's."""

import json
import re
import shlex
import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from curveproof.conformance.protocol.messages import DEFAULT_TIMEOUT
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.waivers import Waiver
from curveproof.engine.custom import read_curve_file
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import explain
from curveproof.vectors.judging.policies import parse_policy

CONFIG = Path("curveproof.toml")
TARGETS = ("url", "adapter", "command", "responses")
UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    text, part = value.lower().replace(" ", ""), r"(\d+(?:\.\d+)?)([smhd]|$)"
    if not re.fullmatch(f"({part})+", text):
        raise ValueError("a duration is like 90s, 10m or 1h30m")
    return sum(float(number) * UNITS[unit] for number, unit in re.findall(part, text))


def _listed(value: object) -> object:
    if isinstance(value, dict):
        return [f"{key}={setting}" for key, setting in value.items()]
    return [value] if isinstance(value, str) else value


Names = Annotated[list[str], BeforeValidator(_listed)]
Words = Annotated[list[str], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, le=366 * 86400)]


class Options(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        validate_by_name=True,
        alias_generator=lambda name: name.removesuffix("_output").replace("_", "-"),
    )

    url: str | None = None
    adapter: str | None = None
    command: Words = []
    build: Words = []  # run once, before the command
    requests: Path | None = None
    responses: Path | None = None
    server: str | None = None
    headers: Names = []
    proxy: str | None = None
    curves: Names = []
    curve_file: Path | None = None
    ops: Names = []
    cases: Names = []
    seed: str = "0"
    policy: Names = []
    require: Names = []
    shard: str | None = None
    baseline: Path | None = None
    waiver: list[Waiver] = []
    timeout: Seconds = DEFAULT_TIMEOUT
    jobs: int = Field(default=1, ge=1, le=256)
    soak: Seconds | None = None
    json_output: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None

    def plan(self) -> Plan:
        return Plan(
            **self.model_dump(include={"curves", "ops", "cases", "seed", "shard"}),
            policy=parse_policy(self.policy, self.require).name,
            own_curve=read_curve_file(self.curve_file).params if self.curve_file else None,
        )

    def header_values(self) -> dict[str, str]:
        pairs = [re.split("[:=]", header, maxsplit=1) for header in self.headers]
        if any(len(pair) != 2 for pair in pairs):
            raise CurveproofError("a header is written 'Name: value'")
        return {name.strip(): value for name, value in pairs}


def read_config(file: Path) -> dict[str, Any]:
    data = file.read_bytes()
    try:
        options = Options.model_validate(tomllib.loads(data.decode(json.detect_encoding(data))))
    except ValidationError as error:
        raise CurveproofError(f"{file}: {explain(error)}") from error
    except (ValueError, RecursionError) as error:
        raise CurveproofError(f"{file}: not TOML: {error}") from error
    values = options.model_dump(exclude_unset=True)
    return {key: file.parent / v if isinstance(v, Path) else v for key, v in values.items()}


def load_options(config: Path | None, **given: object) -> tuple[Options, Path | None]:
    """The options, and the file if it is what names the implementation."""
    file = config or (CONFIG if CONFIG.exists() else None)
    values = read_config(file) if file else {}
    given = {key: value for key, value in given.items() if value is not None and value != []}
    if given.keys() & TARGETS:
        file = None
        # The file's headers are meant for the file's endpoint.
        values = {
            k: v for k, v in values.items() if k not in (*TARGETS, "requests", "headers", "build")
        }
    if "cases" in given:
        # A replay must find its case, and must not overwrite the reports of the whole run.
        whole_run = ("curves", "ops", "shard", "soak", "json_output", "junit", "markdown", "html")
        values = {key: value for key, value in values.items() if key not in whole_run}
    try:
        options = Options.model_validate(values | given)
    except ValidationError as error:
        raise CurveproofError(f"--{explain(error)}") from error
    if sum(bool(getattr(options, name)) for name in TARGETS) != 1:
        raise CurveproofError("give one of: a URL, --adapter NAME, -- COMMAND, or --responses FILE")
    return options, file
