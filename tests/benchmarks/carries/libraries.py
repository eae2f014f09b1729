"""The libraries and curves that are measured, and how each library is linked with its driver."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT

DRIVERS = Path(__file__).with_name("drivers")
BUILD = ROOT / "build/carries"

SCHEMES = ("ecdh", "ecdsa_verify_digest")
WEIERSTRASS = (*SCHEMES, "add", "double", "mul_base")
MODULO_N = ("scalar_add", "scalar_mul")


class Subject(NamedTuple):
    library: str
    curve: str
    ops: tuple[str, ...]

    def __str__(self):
        return f"{self.library}/{self.curve}"


# Families were written with the survivors of these in view.
TUNING = [
    Subject("openssl", "secp256r1", WEIERSTRASS),
    Subject("openssl", "secp224r1", WEIERSTRASS),
    Subject("openssl", "secp521r1", WEIERSTRASS),
    Subject("openssl", "brainpoolP256r1", WEIERSTRASS),
    Subject("openssl", "curve25519", ("xdh",)),
    Subject("openssl", "curve448", ("xdh",)),
    Subject("libsecp256k1", "secp256k1", (*SCHEMES, *MODULO_N)),
    Subject("aws_lc", "secp256r1", WEIERSTRASS),
    Subject("aws_lc", "secp521r1", WEIERSTRASS),
    Subject("aws_lc", "curve25519", ("xdh",)),
    Subject("aws_lc", "edwards25519", ("eddsa_verify", "mul_double", "scalar_reduce", *MODULO_N)),
    Subject("nettle", "secp256r1", SCHEMES),
]
# No family was written or changed for a survivor of these. Move one up before studying it.
HELD_OUT = [
    Subject("aws_lc", "secp384r1", WEIERSTRASS),
    Subject("aws_lc", "secp256k1", WEIERSTRASS),
    Subject("openssl", "edwards448", ("eddsa_verify",)),
    Subject("libsodium", "curve25519", ("xdh",)),
    Subject("libsodium", "edwards25519", ("eddsa_verify",)),
    Subject("nettle", "secp224r1", SCHEMES),
    Subject("nettle", "secp384r1", SCHEMES),
    Subject("nettle", "secp521r1", SCHEMES),
    Subject("nettle", "curve25519", ("xdh",)),
    Subject("nettle", "curve448", ("xdh",)),
]


def _aws_lc_options():
    """Builds the crate as tests/benchmarks/peers.py does, and finds its headers and archive."""
    manifest = Path(__file__).parent.with_name("aws_lc") / "Cargo.toml"
    options = ["--release", "--manifest-path", manifest, "--target-dir", ROOT / "build/aws_lc"]
    command = ["cargo", "build", "--quiet", "--message-format=json", *options]
    messages = map(json.loads, subprocess.check_output(command).splitlines())
    [out] = [
        Path(message["out_dir"])
        for message in messages
        if "out_dir" in message and "aws-lc-sys" in message["package_id"]
    ]
    [archive] = out.rglob("libaws_lc*crypto.a")
    return [f"-I{out / 'include'}", archive]


ARCHIVES = {
    "openssl": lambda: ["-l:libcrypto.a"],
    "libsodium": lambda: ["-l:libsodium.a"],
    "libsecp256k1": lambda: ["-l:libsecp256k1.a"],
    "nettle": lambda: ["-l:libhogweed.a", "-l:libnettle.a", "-l:libgmp.a"],
    "aws_lc": _aws_lc_options,
}


def link(source, output, options=()):
    """Makes a shared object that keeps its symbols, and calls only its own copy of the library."""
    flags = ["-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-Wl,-Bsymbolic,--no-undefined"]
    subprocess.run(["cc", *flags, f"-I{DRIVERS}", "-o", output, source, *options], check=True)
    return output


@cache
def build(library):
    BUILD.mkdir(parents=True, exist_ok=True)
    return link(DRIVERS / f"{library}.c", BUILD / f"{library}.so", ARCHIVES[library]())
