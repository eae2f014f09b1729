"""Suites under the default seed, built once for all of a process's tests."""

from functools import cache

from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import build_suite
from curveproof.vectors.operations import operations_on


def arithmetic_ops(curve):
    """These are alike on all curves, so tests that go over many leave them to a few."""
    return [op for op in operations_on(curve) if op.startswith(("field_", "scalar_", "msm"))]


def other_ops(curve):
    return [op for op in operations_on(curve) if op not in arithmetic_ops(curve)]


@cache
def suite(name, op):
    return {case.id: case for case in build_suite(find_curve(name), op).tests}


def case(case_id):
    return suite(*case_id.split("/")[:2])[case_id]


def family(name, op, prefix):
    """By the rest of their ids."""
    start = f"{name}/{op}/{prefix}/"
    found = {i.removeprefix(start): c for i, c in suite(name, op).items() if i.startswith(start)}
    assert found, start
    return found
