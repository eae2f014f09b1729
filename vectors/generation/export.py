"""Writes many suites to a folder, in worker processes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import as_completed
from functools import partial
from pathlib import Path

from curveproof.engine.curves import Curve
from curveproof.vectors.formats import find_format
from curveproof.vectors.generation.suites import render_suite
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.workers import WorkerPool

MAX_WORKERS = 4  # each takes about 100 MB


def _write(
    curve: Curve, ops: list[str], folder: Path, seed: str, format_name: str, policy: Policy
) -> int:
    """Writes the suites of one curve, which share their searches. Returns their number."""
    for op in ops:
        path = folder / find_format(format_name).file_name(curve, op)
        # An interrupted run leaves no half-written file under a real name.
        unfinished = path.with_name(f".{path.name}.part")
        unfinished.write_bytes(render_suite(curve, op, seed, format_name, policy))
        unfinished.replace(path)
    return len(ops)


def write_suites(
    suites: list[tuple[Curve, str]], folder: Path, seed: str, format_name: str, policy: Policy
) -> Iterator[int]:
    """Writes a file for each suite. As each curve is finished, yields how many files it has."""
    by_curve = defaultdict(list)
    for curve, op in suites:
        by_curve[curve].append(op)
    folder.mkdir(parents=True, exist_ok=True)
    write = partial(_write, folder=folder, seed=seed, format_name=format_name, policy=policy)
    slowest_first = sorted(by_curve, key=lambda c: c.field.size * len(by_curve[c]), reverse=True)
    with WorkerPool(min(os.cpu_count() or 1, MAX_WORKERS)) as pool:
        jobs = [pool.submit(write, curve, by_curve[curve]) for curve in slowest_first]
        yield from (job.result() for job in as_completed(jobs))
