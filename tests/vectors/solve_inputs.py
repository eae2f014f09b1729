"""Completes the files in vectors/search/solutions/: python -m tests.vectors.solve_inputs [CURVE...]

It keeps the inputs that they have, since those cases' ids are released, and solves for the others.
"""

import json
import sys

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.engine.curves import Model
from curveproof.vectors.encodings.decaf import is_rfc_9496
from curveproof.vectors.families import first_steps, ladder_steps
from curveproof.vectors.search.context import SearchCache
from curveproof.vectors.search.formula_values import can_steer

TABLES = {
    Model.WEIERSTRASS: [first_steps.DOUBLINGS, first_steps.ADDITIONS, first_steps.INVERSIONS],
    Model.EDWARDS: [first_steps.DOUBLINGS, first_steps.ADDITIONS],
    Model.MONTGOMERY: [first_steps.DOUBLINGS, ladder_steps.VALUES, ladder_steps.FOLDS],
}


def tables_for(curve):
    return TABLES[curve.model] if can_steer(curve) and not is_rfc_9496(curve) else []


def solve(curve, problem):
    """As the file has it, or None."""
    solution = problem.solve(SearchCache(curve, "").context(problem.name))
    return None if solution is None else f"{solution:x}"


def solve_all(table, curve, known):
    problems = table.problems(curve)
    found = {each.name: known.get(each.name) or solve(curve, each) for each in problems}
    return {name: solution for name, solution in found.items() if solution}


def complete(table, curve):
    kept = json.loads(table.path.read_text())
    kept[curve.name] = solve_all(table, curve, kept.get(curve.name, {}))
    table.path.write_text(json.dumps(dict(sorted(kept.items())), indent=0) + "\n")
    return kept[curve.name]


if __name__ == "__main__":
    for curve in list(map(find_curve, sys.argv[1:])) or all_curves():
        for table in tables_for(curve):
            complete(table, curve)
