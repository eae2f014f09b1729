"""What `curveproof validate` takes for files of awkward shapes, on Linux.

    python -m tests.benchmarks.validation_memory [MEGABYTES] [WORD]

Memory is the command's peak resident size, the file included, less that for a file of one case.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from curveproof.engine.catalogue import all_curves, find_curve
from curveproof.vectors.generation.suites import render_suite

MAX_CASES = 100_000
EMOJI = "\N{GRINNING FACE}"  # Python keeps text that has one in four bytes a character
TINY_CASE = '{"id":"x","result":"invalid","in":{"k":"01"}}'
WRONG_CASE = '{"id":"x","flags":["a"],"result":"valid","in":{"k":"01","q":""},"also":[""]}'
TINY_TEST = '{"tcId":1,"result":"valid","msg":"","sig":""}'
KEY_PAIR = "d = 1\nQx = 1\nQy = 1\n\n"
PKV = "Qx = 1\nQy = 1\nResult = P\n\n"

# A child's ru_maxrss starts from its parent's, so the command reports its own peak.
MEASURED = """
import atexit, re, runpy, sys
def report():
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
atexit.register(report)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def repeated(item, size, most=None, separator=","):
    count = max(size // len((item + separator).encode()), 1)
    return separator.join([item] * min(count, most or count))


def ours(cases, op="mul_base", **members):
    """`cases` and the members are JSON text."""
    header = {"format": 1, "release": "", "op": op, "seed": "0", "policy": "default", "notes": {}}
    header["curve"] = find_curve("P-256").params
    texts = {key: json.dumps(value) for key, value in header.items()}
    texts |= {"tests": f"[{cases}]", **members}
    return "{" + ",".join(f'"{key}":{text}' for key, text in texts.items()) + "}"


def group(tests, curve="secp256r1", key="04"):
    head = {"type": "EcdsaVerify", "sha": "SHA-1"}
    head["publicKey"] = {"curve": curve, "uncompressed": key}
    return json.dumps(head, separators=(",", ":"))[:-1] + f',"tests":[{tests}]}}'


def wycheproof(groups):
    return f'{{"testGroups":[{groups}]}}'


def real_cases(size):
    tests = json.loads(render_suite(find_curve("P-256"), "ecdh"))["tests"]
    return ours(repeated(json.dumps(tests)[1:-1], size, MAX_CASES // len(tests)), "ecdh")


def real_wycheproof(size):
    file = json.loads(render_suite(find_curve("P-256"), "ecdsa_verify_der", "0", "wycheproof"))
    groups = json.dumps(file["testGroups"])[1:-1]
    return wycheproof(repeated(groups, size, MAX_CASES // file["numberOfTests"]))


def every_curve(size):
    sections = "".join(f"[{curve.name}]\n{KEY_PAIR}" for curve in all_curves())
    return repeated(sections, size, 100, separator="")


def case_with(**members):
    return json.dumps(json.loads(TINY_CASE) | members, ensure_ascii=False, separators=(",", ":"))


SHAPES = {
    "ours: real cases": real_cases,
    "ours: tiny cases, all wrong": lambda size: ours(repeated(WRONG_CASE, size, MAX_CASES)),
    "ours: too many cases": lambda size: ours(repeated(TINY_CASE, size)),
    "ours: bare results": lambda size: ours(repeated('{"result":0}', size)),
    "ours: empty cases": lambda size: ours(repeated("{}", size)),
    "ours: long ids": lambda size: ours(repeated(case_with(id="x" * 400_000 + EMOJI), size)),
    "ours: long outputs": lambda size: ours(
        repeated(case_with(result="valid", out="ab" * 65_536), size)
    ),
    "ours: many flags": lambda size: ours(
        repeated(case_with(flags=["ab"] * 64, also=["ab"] * 64), size, MAX_CASES)
    ),
    "ours: one huge value": lambda size: ours(case_with(comment="x" * size + EMOJI)),
    "ours: irrelevant JSON": lambda size: ours(TINY_CASE, other=f"[{repeated('{}', size)}]"),
    "ours: deep JSON": lambda size: ours(TINY_CASE, other="[" * size),
    "ours: a huge curve": lambda size: ours(TINY_CASE, curve=f'{{"a":[{repeated("{}", size)}]}}'),
    "ours: UTF-16": lambda size: ours(TINY_CASE, other=f'"{"語" * (size // 2)}{EMOJI}"').encode(
        "utf-16"
    ),
    "Wycheproof: real cases": real_wycheproof,
    "Wycheproof: tiny cases under a huge key": lambda size: wycheproof(
        group(repeated(TINY_TEST, size, MAX_CASES), key="ab" * 65_536)
    ),
    "Wycheproof: groups on an unknown curve": lambda size: wycheproof(
        repeated(group(TINY_TEST, "secp256r9"), size, MAX_CASES)
    ),
    "Wycheproof: empty groups": lambda size: wycheproof(repeated('{"tests":[]}', size)),
    "Wycheproof: irrelevant JSON in keys": lambda size: wycheproof(
        repeated(
            group(TINY_TEST).replace('"curve"', f'"a":[{repeated("{}", 500_000)}],"curve"'), size
        )
    ),
    "CAVP: tiny cases, all wrong": lambda size: "[P-256]\n" + repeated(PKV, size, MAX_CASES, ""),
    "CAVP: too many cases": lambda size: "[P-256]\n" + repeated(PKV, size, separator=""),
    "CAVP: every curve": every_curve,
    "CAVP: long values": lambda size: (
        "[P-256]\n" + repeated(PKV.replace("1", "1" * 131_072), size, separator="")
    ),
    "CAVP: blank lines": lambda size: "[P-256]\n" + "\n" * size,
    "CAVP: one huge line": lambda size: "[P-256]\n#" + "x" * size + EMOJI,
}


def measure(content):
    """The file's megabytes, the command's peak megabytes, its seconds and its exit status."""
    data = content if isinstance(content, bytes) else content.encode()
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        program = Path(sys.executable).with_name("curveproof")
        command = [sys.executable, "-c", MEASURED, program, "validate", "--json", file.name]
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
    assert "Traceback" not in done.stderr, done.stderr
    peak_kilobytes = int(done.stderr.split()[-1])
    return len(data) / 2**20, peak_kilobytes / 2**10, seconds, done.returncode


def main(megabytes="31", word=""):
    _, base, seconds, _ = measure(ours(TINY_CASE))
    print(f"one case: {base:.0f} MB, {seconds:.1f} s")
    for name, make in SHAPES.items():
        if word in name:
            size, peak, seconds, status = measure(make(int(megabytes) << 20))
            memory = f"{peak - base:.0f} MB more, {(peak - base) / size:.1f} times the file"
            print(f"{name}: {size:.1f} MB; {memory}; {seconds:.1f} s; exit {status}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
