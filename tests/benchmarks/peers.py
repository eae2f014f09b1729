"""The engine against its targets and its peers: `python -m tests.benchmarks.peers [PLOT.svg]`.

Prints the table of docs/performance.md. AWS-LC needs cargo, and is built on the first run.
"""

import ctypes
import subprocess
import sys
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import coincurve
from cryptography.hazmat.primitives.asymmetric import ec, x448, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from nacl.bindings import crypto_scalarmult_ed25519_base

from curveproof.conformance.comparison.bench.rows import bench
from curveproof.conformance.comparison.bench.timing import measure
from curveproof.engine.catalogue import find_curve
from tests.support import ROOT

SECONDS, PASSES = 0.02, 25  # far apart, since a busy neighbour can outlast one
TARGETS = {
    ("curve25519", "xdh"): (0.55, 0.14),
    ("ed-256-mers", "ecdh"): (0.90, 0.25),
    ("w-256-mers", "ecdh"): (1.10, 0.30),
    ("w-384-mers", "ecdh"): (2.8, 0.9),
    ("w-512-mers", "ecdh"): (5.6, 1.6),
    ("chs-1271", "ecdh"): (0.60, None),
    ("ted1271gls", "ecdh"): (0.55, None),
    ("secp256r1", "ecdh"): (1.05, 0.32),
    ("secp384r1", "ecdh"): (3.3, 1.1),
    ("secp521r1", "ecdh"): (5.0, 1.3),
    ("secp256k1", "ecdh"): (0.90, 0.30),
    ("brainpoolP256r1", "ecdh"): (1.7, 0.38),
    ("brainpoolP512r1", "ecdh"): (10.5, 2.2),
    ("curve448", "xdh"): (3.2, 0.9),
    ("edwards25519", "mul_base"): (0.25, 0.10),
    ("ed-256-mers", "mul_base"): (0.25, 0.10),
    ("secp256r1", "mul_base"): (0.25, 0.10),
}


def aws_lc():
    manifest, built = Path(__file__).with_name("aws_lc") / "Cargo.toml", ROOT / "build/aws_lc"
    options = ["--quiet", "--release", "--manifest-path", manifest, "--target-dir", built]
    subprocess.run(["cargo", "build", *options], check=True)
    library = ctypes.CDLL(built / "release/libaws_lc_peer.so")
    library.prepare.restype = ctypes.c_void_p
    return {
        name: partial(library.exchange, ctypes.c_void_p(library.prepare(bits)))
        for name, bits in {
            "curve25519": 255,
            "secp256r1": 256,
            "secp384r1": 384,
            "secp521r1": 521,
        }.items()
    }


def openssl(name):
    """Like the engine, from the peer's bytes to the secret's."""
    if keys := {"curve25519": x25519.X25519PrivateKey, "curve448": x448.X448PrivateKey}.get(name):
        key = keys.generate()
        public = key.public_key()
        return partial(key.exchange, public)
    if kind := getattr(ec, name.upper().replace("BRAINPOOL", "Brainpool"), None):
        key = ec.generate_private_key(kind())
        public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        read = partial(ec.EllipticCurvePublicKey.from_encoded_point, key.curve, public)
        return lambda: key.exchange(ec.ECDH(), read())
    return None


def peers(name, op, aws):
    if op == "mul_base":
        sodium = partial(crypto_scalarmult_ed25519_base, bytes(range(32)))
        found = {"libsodium": name == "edwards25519" and sodium}
    else:
        found = {"AWS-LC": aws.get(name), "OpenSSL": openssl(name)}
    if name == "secp256k1":
        key = coincurve.PrivateKey()
        found["libsecp256k1"] = partial(key.ecdh, key.public_key.format(compressed=False))
    return {peer: measure(work, SECONDS) for peer, work in found.items() if work}


def plot(lines):
    """Each bar is a time over the single-case target, so one scale serves every curve."""
    marks = []
    for row, (label, target, times) in enumerate(lines):
        top = 40 + 34 * row
        marks.append(f'<text x="195" y="{top + 17}" text-anchor="end">{label}</text>')
        for index, (time, colour) in enumerate(
            zip(times, ("#0757ba", "#54aeff", "#8c959f"), strict=True)
        ):
            width = min(200 * (time or 0) / target, 420)
            size = f'width="{width:.0f}" height="8"'
            marks.append(f'<rect x="200" y="{top + 9 * index}" {size} fill="{colour}"/>')
    height = 50 + 34 * len(lines)
    legend = (
        '<text x="200" y="16"><tspan fill="#0757ba">■ single</tspan>'
        '<tspan dx="12" fill="#54aeff">■ batch</tspan>'
        '<tspan dx="12" fill="#8c959f">■ fastest peer</tspan></text>'
        '<text x="400" y="33" text-anchor="middle">single-case target</text>'
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="630" height="{height}" font-size="12"',
            ' font-family="sans-serif"><rect width="100%" height="100%" fill="#fff"/>',
            legend,
            *marks,
            f'<path d="M400 38V{height}" stroke="#1f2328" stroke-dasharray="3"/></svg>\n',
        ]
    )


def best_ratios():
    """By curve and operation, then by mode or peer: the best time over libsodium's best."""
    aws, times = aws_lc(), defaultdict(lambda: defaultdict(list))
    for _, (name, op) in product(range(PASSES), TARGETS):
        for row in bench([find_curve(name)], [op], SECONDS):
            if row.constant_time:
                times[name, op][row.mode].append(row)
        for peer, time in peers(name, op, aws).items():
            times[name, op][peer].append(time)
    unit = min(time.us / time.ratio for row in times.values() for time in row["single"])
    print(f"libsodium's X25519: {unit:.1f} µs\n")
    return {
        key: {column: min(time.us for time in found) / unit for column, found in row.items()}
        for key, row in times.items()
    }


def main():
    ratios, lines = best_ratios(), []
    print("| Curve | Operation | Single (target) | Batch (target) | Peers, single |")
    print("|---|---|---|---|---|")
    for (name, op), targets in TARGETS.items():
        others = ratios[name, op]
        times = [others.pop(mode) for mode in ("single", "batch")]
        cells = [
            f"{time:.2f} ({target}){' **missed**' * (time > target)}" if target else f"{time:.2f}"
            for time, target in zip(times, targets, strict=True)
        ]
        listed = ", ".join(f"{peer} {ratio:.2f}" for peer, ratio in others.items())
        print(f"| {name} | `{op}` | {' | '.join(cells)} | {listed} |", flush=True)
        lines.append((f"{name} {op}", targets[0], [*times, min(others.values(), default=None)]))
    for path in sys.argv[1:]:
        Path(path).write_text(plot(lines), "utf-8")


if __name__ == "__main__":
    main()
