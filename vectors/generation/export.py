"""Writes many suites to a folder, in worker processes."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import as_completed
from functools import partial
from pathlib import Path
from typing import NamedTuple

from curveproof.engine.curves import Curve
from curveproof.vectors.generation.suites import export_suite
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.workers import WorkerPool

MAX_WORKERS = 4  # each takes about 100 MB


class Written(NamedTuple):
    suites: int
    left_out: Counter[str]  # how many of their cases, by reason


def _write(
    curve: Curve, ops: list[str], folder: Path, seed: str, format_name: str, policy: Policy
) -> Written:
    """Writes the suites of one curve, which share their searches."""
    left_out: Counter[str] = Counter()
    for op in ops:
        export = export_suite(curve, op, seed, format_name, policy)
        left_out += export.left_out
        for name, data in export.files.items():
            # An interrupted run leaves no half-written file under a real name.
            unfinished = folder / f".{name}.part"
            unfinished.write_bytes(data)
            unfinished.replace(folder / name)
    return Written(len(ops), left_out)


def write_suites(
    suites: list[tuple[Curve, str]], folder: Path, seed: str, format_name: str, policy: Policy
) -> Iterator[Written]:
    """Writes the files of each suite, and yields as each curve is finished."""
    by_curve = defaultdict(list)
    for curve, op in suites:
        by_curve[curve].append(op)
    folder.mkdir(parents=True, exist_ok=True)
    write = partial(_write, folder=folder, seed=seed, format_name=format_name, policy=policy)
    slowest_first = sorted(by_curve, key=lambda c: c.field.size * len(by_curve[c]), reverse=True)
    with WorkerPool(min(os.cpu_count() or 1, MAX_WORKERS)) as pool:
        jobs = [pool.submit(write, curve, by_curve[curve]) for curve in slowest_first]
        yield from (job.result() for job in as_completed(jobs))
