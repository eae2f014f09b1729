"""The key of cached suites, here and in the service, covers all the code that makes them."""

import json
import subprocess
import sys
from pathlib import Path

from curveproof.conformance.run import cache

MAKE_VECTORS = """
import json, sys
from curveproof.engine.catalogue import find_curve
from curveproof.vectors.generation.suites import render_suite
render_suite(find_curve("secp192r1"), "decode")
ours = [module for name, module in sys.modules.items() if name.startswith("curveproof.")]
print(json.dumps([module.__file__ for module in ours]))
"""


def test_a_change_to_any_module_that_makes_vectors_changes_the_key(monkeypatch):
    listing = subprocess.check_output([sys.executable, "-c", MAKE_VECTORS])
    used = {Path(name) for name in json.loads(listing) if name}
    assert {"families", "judging", "search", "engine"} <= {file.parent.name for file in used}
    read_bytes, hashed = Path.read_bytes, set()
    edited = next(file for file in used if file.parent.name == "families")

    def read_with_one_edit(file):
        hashed.add(file)
        return read_bytes(file) + (b"# edited" if file == edited else b"")

    monkeypatch.setattr(Path, "read_bytes", read_with_one_edit)
    assert cache._code_digest() != cache.CODE_DIGEST
    assert used - hashed == set()
    assert "catalogue.json" in {file.name for file in hashed}
