"""RFC 9380 §5.3: stretches a message and a domain separation tag to uniform bytes."""

import hashlib
from typing import NamedTuple

MAX_DST_SIZE = 255
OVERSIZE_PREFIX = b"H2C-OVERSIZE-DST-"


def _with_length(dst: bytes) -> bytes:
    """DST_prime."""
    return dst + bytes([len(dst)])


class Xmd(NamedTuple):
    """§5.3.1: expand_message_xmd."""

    hash_name: str  # as hashlib has it

    @property
    def block_size(self) -> int:
        return hashlib.new(self.hash_name).block_size

    def _hash(self, data: bytes) -> bytes:
        return hashlib.new(self.hash_name, data).digest()

    def blocks(self, msg: bytes, dst: bytes, size: int) -> list[bytes]:
        """b_0, and then as many more as hold `size` bytes."""
        if len(dst) > MAX_DST_SIZE:
            dst = self._hash(OVERSIZE_PREFIX + dst)
        tag = _with_length(dst)
        first = self._hash(bytes(self.block_size) + msg + size.to_bytes(2) + b"\0" + tag)
        blocks = [first, self._hash(first + b"\1" + tag)]
        while (len(blocks) - 1) * len(first) < size:
            mixed = int.from_bytes(first) ^ int.from_bytes(blocks[-1])
            blocks.append(self._hash(mixed.to_bytes(len(first)) + bytes([len(blocks)]) + tag))
        return blocks

    def expand(self, msg: bytes, dst: bytes, size: int) -> bytes:
        return b"".join(self.blocks(msg, dst, size)[1:])[:size]


class Xof(NamedTuple):
    """§5.3.2: expand_message_xof, with SHAKE256."""

    security_bits: int  # k

    @property
    def block_size(self) -> int:
        return hashlib.shake_256().block_size

    def expand(self, msg: bytes, dst: bytes, size: int) -> bytes:
        if len(dst) > MAX_DST_SIZE:
            dst = hashlib.shake_256(OVERSIZE_PREFIX + dst).digest(2 * self.security_bits // 8)
        return hashlib.shake_256(msg + size.to_bytes(2) + _with_length(dst)).digest(size)
