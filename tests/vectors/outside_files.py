"""Small files in other projects' shapes. pyca/cryptography and python-ecdsa give their values."""

import hashlib
import json

from cryptography.hazmat.primitives.asymmetric import ec
from ecdsa import NIST256p, SigningKey, util

N = NIST256p.order
MSG = b"a message"


def key(d):
    """The hex of a P-256 private key, and of its public key's x and y."""
    q = ec.derive_private_key(d, ec.SECP256R1()).public_key().public_numbers()
    return tuple(f"{number:064X}" for number in (d, q.x, q.y))


def named_key(d, *names):
    return dict(zip(names, key(d), strict=True))


def secret(d, peer):
    own, other = (ec.derive_private_key(each, ec.SECP256R1()) for each in (d, peer))
    return own.exchange(ec.ECDH(), other.public_key())


def signature(d, msg=MSG, hash_name="sha256", curve=NIST256p):
    """RFC 6979's r and s."""

    def hasher(data=b""):
        return hashlib.new(hash_name, data)

    signer = SigningKey.from_secret_exponent(d, curve)
    data = signer.sign_deterministic(msg, hasher)
    return util.sigdecode_string(data, curve.order)


def as_file(document):
    return json.dumps(document).encode()


def acvp_set(algorithm, mode, group, tests):
    numbered = [{"tcId": number, **test} for number, test in enumerate(tests, 1)]
    heading = {"vsId": 7, "algorithm": algorithm, "mode": mode, "revision": "1.0"}
    return heading | {"testGroups": [{"tgId": 1, **group, "tests": numbered}]}


def acvp_pair(algorithm, mode, group, asked, answered, answered_group=None):
    """A prompt and its results."""
    prompt = acvp_set(algorithm, mode, {"testType": "AFT", **group}, asked)
    return prompt, acvp_set(algorithm, mode, answered_group or {}, answered)


def acvp_sig_ver(hash_alg="SHA2-256", hash_name="sha256"):
    """A true signature, and a false one."""
    _, qx, qy = key(5)
    r, s = signature(5, hash_name=hash_name)
    true = {"message": MSG.hex(), "qx": qx, "qy": qy, "r": f"{r:X}", "s": f"{s:X}"}
    group = {"curve": "P-256", "hashAlg": hash_alg}
    verdicts = [{"testPassed": True}, {"testPassed": False}]
    return acvp_pair("ECDSA", "sigVer", group, [true, true | {"message": "00"}], verdicts)


def rooterberg(test_type, algorithm, tests):
    numbered = [{"tcId": number, **test} for number, test in enumerate(tests, 1)]
    return {
        "testType": test_type,
        "algorithm": algorithm,
        "numTests": len(tests),
        "tests": numbered,
    }


def wycheproof(group, tests):
    numbered = [{"tcId": number, **test} for number, test in enumerate(tests, 1)]
    return {"testGroups": [{**group, "tests": numbered}]}
