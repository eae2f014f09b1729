"""Point counting by PARI/GP's SEA, in one long-lived process."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from curveproof.engine.errors import CurveproofError

# Given a2, a4, a6 and a cofactor: the number of points, or 0 as soon as another small factor shows
# on the curve or on its twist.
PointCounter = Callable[[int, int, int, int], int]

SEA_FROM = 2**64  # below this, plain counting is quicker
GP = ["gp", "-q", "-f", "-D", "parisizemax=1G", "-D", "debugmem=0", "-D", "nbthreads=1"]


@contextmanager
def point_counter(p: int) -> Iterator[PointCounter]:
    if not shutil.which(GP[0]):
        raise CurveproofError(
            "the search needs PARI/GP: on Debian, install pari-gp and pari-seadata"
        )
    with subprocess.Popen(GP, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gp:

        def count(a2: int, a4: int, a6: int, cofactor: int) -> int:
            assert gp.stdin and gp.stdout
            curve = f"ellinit([0, {a2}, 0, {a4}, {a6}], {p})"
            call = f"ellsea({curve}, -{cofactor})" if p >= SEA_FROM else f"ellcard({curve})"
            print(f"print(iferr({call}, e, errname(e)))", file=gp.stdin, flush=True)
            answer = gp.stdout.readline().strip()
            if not answer.isdigit():
                raise CurveproofError(f"PARI/GP failed to count points: {answer or 'it ended'}")
            return int(answer)

        try:
            yield count
        finally:
            gp.kill()
