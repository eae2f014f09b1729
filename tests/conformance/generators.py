"""Sound and weak ways to choose a nonce, of the kinds that have been found in the wild.

Each takes a `Call` and gives k. Their kinds are model-labelled.
"""

from hashlib import sha256, sha512, shake_256
from random import Random

from curveproof.conformance.statistics.randomness.sample import Sample


class Call:
    """A signer's view: the inputs, its last two nonces, and a good generator."""

    def __init__(self, n, seed):
        self.n, self.bits = n, n.bit_length()
        self.random = Random(seed)
        self.d = self.e = self.number = 0
        self.last, self.before_last = self.uniform(), self.uniform()
        self.state = self.random.getrandbits(256) | 1

    def uniform(self):
        return self.random.randrange(1, self.n)

    def hash(self, *values):
        return int.from_bytes(shake_256(repr(values).encode()).digest(90)) % self.n

    def nonce(self, generator, d, e):
        self.d, self.e = d, e
        k = generator(self) % self.n or 1
        self.before_last, self.last, self.number = self.last, k, self.number + 1
        return k


def power_of_two_lcg(call):
    call.state = (call.state * (2**200 + 12345 * 4 + 1) * 3**100 + 1) % 2**256
    return call.state


def word_lcg(call):
    k = 0
    for _ in range(4):
        call.state = (call.state * 6364136223846793005 + 1442695040888963407) % 2**64
        k = k << 64 | call.state
    return k


def xorshift(call):
    k = 0
    for _ in range(4):
        x = call.state % 2**64
        x ^= x << 13 & 2**64 - 1
        x ^= x >> 7
        call.state = x ^ x << 17 & 2**64 - 1
        k = k << 64 | call.state
    return k


def from_bytes(call, allowed):
    return int.from_bytes(bytes(call.random.choices(allowed, k=32)))


SOUND = {
    "uniform": Call.uniform,
    "deterministic": lambda c: c.hash(c.d, c.e),
    "hedged": lambda c: c.hash(c.d, c.e, c.uniform()),
    "64 extra bits, reduced": lambda c: c.random.getrandbits(c.bits + 64),
}

# By name: the curve, the kind that should be reported, and the generator.
WEAK = {
    "PuTTY's": ("P-521", "bias", lambda c: int.from_bytes(sha512(b"%d" % c.uniform()).digest())),
    "one bit short": ("P-256", "bias", lambda c: c.random.getrandbits(255)),
    "64 bits": ("secp256k1", "bias", lambda c: c.random.getrandbits(64)),
    "1 in 100 has 160 bits": ("P-256", "bias", lambda c: c.uniform() >> 96 * (c.number % 100 == 7)),
    "reduced": ("brainpoolP256r1", "bias", lambda c: c.random.getrandbits(256)),
    "low byte zero": ("P-256", "bias", lambda c: c.uniform() >> 8 << 8),
    "a stuck word": ("P-384", "bias", lambda c: c.uniform() | (2**32 - 1) << 128),
    "a stuck bit": ("P-256", "bias", lambda c: c.uniform() & ~(1 << 77)),
    "a fixed prefix": ("secp256k1", "bias", lambda c: 0x5A << 248 | c.random.getrandbits(248)),
    "hex digits": ("P-256", "bias", lambda c: from_bytes(c, b"0123456789abcdef")),
    "no zero byte": ("P-256", "bias", lambda c: from_bytes(c, range(1, 256))),
    "fixed": ("P-256", "reuse", lambda c: 4),
    "a 20-bit seed": ("P-256", "reuse", lambda c: c.hash(c.random.getrandbits(20))),
    "hash of the digest": ("P-256", "reuse", lambda c: c.hash(c.e)),
    "hash of the key": ("P-256", "reuse", lambda c: c.hash(c.d)),
    "a repeated half": ("P-256", "structure", lambda c: c.random.getrandbits(128) * (2**128 + 1)),
    "a word from a pool": (
        "P-256",
        "structure",
        lambda c: c.uniform() >> 64 << 64 | c.hash(c.random.getrandbits(16)) % 2**64,
    ),
    "a 64-bit LCG": ("secp256k1", "bias", word_lcg),
    "xorshift": ("P-256", "structure", xorshift),
    "a counter": ("P-256", "relation", lambda c: c.last + 1),
    "an LCG modulo n": ("P-256", "relation", lambda c: c.last * c.hash(1) + c.hash(2)),
    "a cubic": ("secp256k1", "relation", lambda c: c.last**3 + c.hash(1) * c.last + 7),
    "Fibonacci": ("P-256", "relation", lambda c: c.last + c.hash(1) * c.before_last),
    "an LCG modulo 2^256": ("P-256", "relation", power_of_two_lcg),
    "a sliding buffer": (
        "P-256",
        "relation",
        lambda c: (c.last << 128 | c.random.getrandbits(128)) % 2**256,
    ),
    "a long random walk": ("P-256", "relation", lambda c: c.last + c.random.getrandbits(253)),
    "key plus digest": ("P-256", "dependence", lambda c: c.d + c.e),
    "key times digest": ("P-256", "dependence", lambda c: c.d * c.e),
    "key XOR digest": ("P-256", "dependence", lambda c: c.d ^ c.e),
    "half and half": ("secp256k1", "dependence", lambda c: c.e >> 128 << 128 | c.d >> 128),
    "digest plus noise": ("P-256", "dependence", lambda c: c.e + c.random.getrandbits(128)),
    "key plus a hash": ("P-256", "dependence", lambda c: c.d + c.hash(c.e)),
    "two hashes": ("P-256", "dependence", lambda c: c.hash("d", c.d) + c.hash("e", c.e)),
}

# Under a low s these give the same signatures as a sound generator, or nearly.
HIDDEN_BY_A_LOW_S = {"one bit short", "reduced"}


def simulated_sample(n, generator, size=4000, low_s=False, seed=0):
    """What the checker would recover. A low s turns half of the nonces into n - k."""
    call, other = Call(n, seed), Random(f"inputs {seed}")

    def key():
        return other.randrange(1, n)

    def digest():
        return int.from_bytes(sha256(other.randbytes(16)).digest()) >> max(256 - call.bits, 0)

    one_key, one_digest, pairs = key(), digest(), []
    while len(pairs) < size:
        pairs += [(one_key, digest()) for _ in range(50)] + [(key(), one_digest) for _ in range(24)]
        pairs += [(key(), digest()) for _ in range(22)]
        digests = digest(), digest()
        pairs += [(d, e) for d in (key(), key()) for e in digests]
    keys, digests = zip(*pairs[:size], strict=True)
    nonces = [call.nonce(generator, d, e) for d, e in pairs[:size]]
    if low_s:
        nonces = [other.choice((k, n - k)) for k in nonces]
    return Sample("nonces", nonces, n, 0, keys, digests)
