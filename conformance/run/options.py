"""The options of `curveproof check`: a project's curveproof.toml, under the command line's."""

import json
import re
import shlex
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from curveproof.conformance.protocol.messages import DEFAULT_TIMEOUT
from curveproof.conformance.report.model import DEFAULT_MIN_TESTED
from curveproof.conformance.run.plan import DEFAULT_EXPERIMENTS, DEFAULT_SAMPLES, Plan
from curveproof.conformance.run.waivers import Waiver
from curveproof.engine.curves.custom import read_curve_file
from curveproof.engine.errors import CurveproofError
from curveproof.vectors.encodings.documents import explain
from curveproof.vectors.judging.policies import parse_policy

CONFIG = Path("curveproof.toml")
TARGETS = {"url", "adapter", "command", "responses"}  # each names the implementation
# These belong to the file's target. Its headers, above all, must not go to another endpoint.
PART_OF_TARGET = TARGETS | {"requests", "headers", "build"}
# A replay ignores these, so that it finds its case, runs here, and overwrites nothing.
ONLY_FOR_WHOLE_RUN = {"curves", "ops", "shard", "soak", "server", "write_baseline"}
ONLY_FOR_WHOLE_RUN |= {"json_output", "junit", "markdown", "html", "reproduce"}
# Options, each with those that cannot be used beside it.
CONFLICTS = {
    "server": ("soak", "proxy"),
    "responses": ("shard", "soak"),
    "vectors": ("curve_file", "responses", "server", "soak"),
    "write_baseline": ("shard", "soak"),
}

SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION_PART = r"(\d+(?:\.\d+)?)([smhd]|$)"


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.lower().replace(" ", "")
    if not re.fullmatch(f"({DURATION_PART})+", text):
        raise ValueError("a duration is like 90s, 10m or 1h30m")
    parts = re.findall(DURATION_PART, text)
    return sum(float(number) * SECONDS_IN[unit] for number, unit in parts)


def _listed(value: object) -> object:
    """A list may also be written as one string, or as a table."""
    if isinstance(value, dict):
        return [f"{key}={setting}" for key, setting in value.items()]
    return [value] if isinstance(value, str) else value


def _split_words(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else value


def _key_in_file(field_name: str) -> str:
    return field_name.removesuffix("_output").replace("_", "-")


Names = Annotated[list[str], BeforeValidator(_listed)]
Words = Annotated[list[str], BeforeValidator(_split_words)]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, le=366 * 86400)]


class Options(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        validate_by_name=True,
        alias_generator=_key_in_file,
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
    vectors: Annotated[list[Path], BeforeValidator(_listed)] = []
    seed: str = "0"
    policy: Names = []
    require: Names = []
    shard: str | None = None
    baseline: Path | None = None
    write_baseline: Path | None = None
    min_tested: float = DEFAULT_MIN_TESTED
    experiments: int = Field(default=DEFAULT_EXPERIMENTS, ge=0)
    samples: int = DEFAULT_SAMPLES
    undefined: dict[str, Names] = {}
    waiver: list[Waiver] = []
    timeout: Seconds = DEFAULT_TIMEOUT
    jobs: int = Field(default=1, ge=1, le=256)
    soak: Seconds | None = None
    json_output: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    reproduce: Path | None = None

    def plan(self) -> Plan:
        as_given = {"curves", "ops", "cases", "seed", "shard"}
        as_given |= {"min_tested", "experiments", "samples", "undefined"}
        return Plan(
            **self.model_dump(include=as_given),
            policy=parse_policy(self.policy, self.require).name,
            vectors=list(map(str, self.vectors)),
            own_curve=read_curve_file(self.curve_file).params if self.curve_file else None,
        )

    @property
    def seed_if_given(self) -> str | None:
        return self.seed if "seed" in self.model_fields_set else None

    def output_paths(self) -> dict[str, Path | None]:
        forms = {"junit": self.junit, "markdown": self.markdown, "html": self.html}
        return {"json": self.json_output} | forms

    def header_values(self) -> dict[str, str]:
        pairs = [re.split("[:=]", header, maxsplit=1) for header in self.headers]
        if any(len(pair) != 2 for pair in pairs):
            raise CurveproofError("a header is written 'Name: value'")
        return {name.strip(): value for name, value in pairs}


@dataclass(frozen=True)
class Origin:
    """Where a run's options came from."""

    file: Path | None = None
    in_file: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()  # on the command line

    @property
    def file_names_target(self) -> bool:
        return bool(self.file) and self.given.isdisjoint(TARGETS)

    @property
    def command_folder(self) -> Path | None:
        return self.file.parent if self.file and self.file_names_target else None


def read_config(file: Path) -> dict[str, Any]:
    """The options that the file sets, with its paths taken from its own folder."""
    data = file.read_bytes()
    try:
        options = Options.model_validate(tomllib.loads(data.decode(json.detect_encoding(data))))
    except ValidationError as error:
        raise CurveproofError(f"{file}: {explain(error)}") from error
    except (ValueError, RecursionError) as error:
        raise CurveproofError(f"{file}: not TOML: {error}") from error
    values = options.model_dump(exclude_unset=True)
    if options.vectors:
        values["vectors"] = [file.parent / path for path in options.vectors]
    return {key: file.parent / v if isinstance(v, Path) else v for key, v in values.items()}


def load_options(config: Path | None, **given: object) -> tuple[Options, Origin]:
    """`given` holds the command line's options, with None or [] for those that it lacks."""
    file = config or (CONFIG if CONFIG.exists() else None)
    from_file = read_config(file) if file else {}
    given = {key: value for key, value in given.items() if value is not None and value != []}
    ignored: set[str] = set()
    if given.keys() & TARGETS:
        ignored |= PART_OF_TARGET
    if "cases" in given:
        ignored |= ONLY_FOR_WHOLE_RUN
    from_file = {key: value for key, value in from_file.items() if key not in ignored}
    try:
        options = Options.model_validate(from_file | given)
    except ValidationError as error:
        raise CurveproofError(f"--{explain(error)}") from error
    _check_combination(options)
    return options, Origin(file, frozenset(from_file), frozenset(given))


def _check_combination(options: Options) -> None:
    if sum(bool(getattr(options, name)) for name in TARGETS) != 1:
        raise CurveproofError("give one of: a URL, --adapter NAME, -- COMMAND, or --responses FILE")
    if options.responses and not options.requests:
        raise CurveproofError("--responses needs --requests, the file that it answers")
    if options.server and not options.url:
        raise CurveproofError("--server needs the URL of an endpoint that the server can reach")
    for name, others in CONFLICTS.items():
        for other in others:
            if getattr(options, name) and getattr(options, other):
                raise CurveproofError(
                    f"--{_key_in_file(name)} cannot be combined with --{_key_in_file(other)}"
                )
