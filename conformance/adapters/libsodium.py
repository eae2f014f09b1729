"""libsodium as PyNaCl bundles it or, as `libsodium:PATH`, any other build."""

import sys
from functools import partial
from pathlib import Path

from curveproof.conformance.adapters.support.sodium import Sodium
from curveproof.conformance.stdio import Adapter, Function


def _on_scalars(sodium: Sodium, routine: str, curve: str, **operands: bytes) -> bytes | bool:
    return sodium.on_scalars(routine, *(operands[name] for name in sorted(operands)))


def _ristretto255(sodium: Sodium) -> dict[str, Function]:
    call, on_elements = sodium.call, partial(sodium.on_points, group="ristretto255")
    return {
        # It has no function that only decodes, so the neutral element is added.
        "decode": lambda _, p: on_elements("add", p, bytes(32)),
        "add": lambda _, p, q: on_elements("add", p, q),
        "sub": lambda _, p, q: on_elements("sub", p, q),
        "mul": lambda _, k, p: call("crypto_scalarmult_ristretto255", k[::-1], p),
        "mul_base": lambda _, k: call("crypto_scalarmult_ristretto255_base", k[::-1]),
        "from_uniform": lambda _, **given: sodium.ristretto255_from_hash(given["bytes"]),
    }


def adapter(sodium: Sodium) -> Adapter:
    call = sodium.call
    # Our scalars are big-endian, and libsodium's are little-endian.
    edwards: dict[str, Function] = {
        "in_subgroup": lambda _, p: sodium.is_valid_point(p),
        "add": lambda _, p, q: sodium.on_points("add", p, q),
        "sub": lambda _, p, q: sodium.on_points("sub", p, q),
        "double": lambda _, p: sodium.on_points("add", p, p),
        "mul": lambda _, k, p: call("crypto_scalarmult_ed25519_noclamp", k[::-1], p),
        "mul_base": lambda _, k: call("crypto_scalarmult_ed25519_base_noclamp", k[::-1]),
        "eddsa_public": lambda _, private: sodium.key_pair(private)[0],
        "eddsa_sign": lambda _, private, msg: sodium.sign(private, msg),
        "eddsa_verify": lambda _, public, msg, sig: sodium.verify(public, msg, sig),
        "keygen": lambda _: sodium.new_signing_keys(),
    }
    for routine in ("add", "sub", "mul", "invert", "reduce"):
        edwards[f"scalar_{routine}"] = partial(_on_scalars, sodium, routine)
    montgomery: dict[str, Function] = {
        "xdh": lambda _, private, public: call("crypto_scalarmult", private, public),
        "keygen": lambda _: sodium.new_exchange_keys(),
    }
    functions = {"edwards25519": edwards, "curve25519": montgomery}
    if sodium.has_ristretto255:
        functions["ristretto255"] = _ristretto255(sodium)
    # Its addition drops a carry out of 256 bits, which only unreduced scalars can have.
    undefined = {op: ["unreduced-operand"] for op in ("scalar_add", "scalar_sub")}
    return Adapter("libsodium", sodium.version, functions, rejections=(), undefined=undefined)


if __name__ == "__main__":
    library = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    adapter(Sodium(library)).serve()
