"""Key recovery, BIP-340 and RFC 8032's variants, for the second judge in textbook_judge.py."""

import hashlib

from tests.vectors.textbook_encodings import NoResultError, require, square_root


def tagged_hash(tag, data):
    return hashlib.sha256(hashlib.sha256(tag).digest() * 2 + data).digest()


class Schemes:
    def point_with_x(self, x, parity, fault):
        root = square_root(self.cubic.right_side(self.number(x)).re, self.p)
        require(root is not None, fault)
        return self.number(x), self.number(root if root % 2 == parity else -root)

    def op_ecdsa_recover(self, digest, sig, recid):
        """SEC 1 §4.1.6, step 1: Q = r⁻¹(sR - eG)."""
        require(recid in (b"\0", b"\1", b"\2", b"\3"), "malformed")
        j, parity = divmod(recid[0], 2)
        r, s = self.raw_signature(sig)
        require(0 < r < self.n and 0 < s < self.n, "signature-out-of-range")
        self.flag("recovery-high-s", s > self.n // 2)
        e = self.digest_number(digest)
        require(r + j * self.n < self.p, "r-beyond-field")
        point = self.point_with_x(r + j * self.n, parity, "r-off-curve")
        self.flag("recovery-wrapped-r", j == 1)
        key = self.mul(pow(r, -1, self.n), self.mul_double(-e % self.n, s, point))
        require(key is not None, "infinity-key")
        return self.encode(key)

    # BIP-340

    def even_multiple(self, k):
        """The bytes of [k]G, and whichever of k and n - k gives an even y."""
        x, y = self.times(k, self.generator)
        return self.to_bytes(x), self.n - k if y.re % 2 else k

    def schnorr_challenge(self, r, public, msg):
        return int.from_bytes(tagged_hash(b"BIP0340/challenge", r + public + msg)) % self.n

    def op_schnorr_sign(self, private, msg, aux):
        require(len(aux) == 32, "malformed")
        self.flag("unusual-message-size", len(msg) != 32)
        public, d = self.even_multiple(self.private_key(private) % self.n)
        mask = tagged_hash(b"BIP0340/aux", aux)
        t = bytes(a ^ b for a, b in zip(d.to_bytes(32), mask, strict=True))
        rand = tagged_hash(b"BIP0340/nonce", t + public + msg)
        r, k = self.even_multiple(int.from_bytes(rand) % self.n)
        s = ((k + self.schnorr_challenge(r, public, msg) * d) % self.n).to_bytes(32)
        self.flag("leading-zero", 0 in (r[0], s[0]))
        return r + s

    def op_schnorr_verify(self, public, msg, sig):
        require(len(public) == 32, "malformed")
        self.flag("unusual-message-size", len(msg) != 32)
        self.flag("coordinate-out-of-range", not self.is_reduced(public))
        key = self.point_with_x(int.from_bytes(public), 0, "off-curve")
        r, s = self.raw_signature(sig)
        require(r < self.p, "r-beyond-field")
        require(s < self.n, "signature-out-of-range")
        point = self.mul_double(s, self.schnorr_challenge(sig[:32], public, msg), self.negate(key))
        require(point is not None and point[0].re == r, "false-signature")
        require(point[1].re % 2 == 0, "odd-r")
        return True

    # RFC 8032 §5.1 and §5.2

    def dom(self, phflag, context):
        require(len(context) < 256, "long-context")
        is_25519 = self.rfc_8032_size == 32
        self.flag("empty-context", is_25519 and phflag == 0 and context == b"")
        name = b"SigEd25519 no Ed25519 collisions" if is_25519 else b"SigEd448"
        return name + bytes([phflag, len(context)]) + context

    def op_eddsa_sign_ctx(self, private, msg, context):
        signature = self.op_eddsa_sign(private, msg, self.dom(0, context))
        if "empty-context" in self.flags:
            self.also.add(self.op_eddsa_sign(private, msg))
        return signature

    def op_eddsa_verify_ctx(self, public, msg, context, sig):
        try:
            return self.op_eddsa_verify(public, msg, sig, self.dom(0, context))
        except NoResultError as error:
            if "empty-context" not in self.flags or error.args != ("false-signature",):
                raise
        self.op_eddsa_verify(public, msg, sig)
        self.flag("plain-signature")
        return True

    def op_eddsa_sign_ph(self, private, msg, context, digest):
        assert self.eddsa_hash(msg)[:64] == digest
        return self.op_eddsa_sign(private, digest, self.dom(1, context))

    def op_eddsa_verify_ph(self, public, msg, context, digest, sig):
        assert self.eddsa_hash(msg)[:64] == digest
        return self.op_eddsa_verify(public, digest, sig, self.dom(1, context))
