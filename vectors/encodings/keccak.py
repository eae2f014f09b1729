"""Keccak-256, which Ethereum signs. It is SHA3-256 with other padding, and hashlib lacks it."""

from collections.abc import Iterator

RATE = 136  # bytes in a block
ROUNDS = 24
LANE_MASK = (1 << 64) - 1


def _round_constants() -> Iterator[int]:
    """FIPS 202 §3.2.5."""
    register = 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = (register << 1) ^ (0x171 if register & 0x80 else 0)
        yield constant


def _moves() -> Iterator[tuple[int, int, int]]:
    """§3.2.2 and §3.2.3: each lane's place, its next place, and its rotation."""
    yield 0, 0, 0
    x, y = 1, 0
    for t in range(24):
        next_x, next_y = y, (2 * x + 3 * y) % 5
        yield x + 5 * y, next_x + 5 * next_y, (t + 1) * (t + 2) // 2 % 64
        x, y = next_x, next_y


ROUND_CONSTANTS = list(_round_constants())
MOVES = list(_moves())


def _rotated(lane: int, bits: int) -> int:
    return ((lane << bits) | (lane >> (64 - bits))) & LANE_MASK


def _permute(lanes: list[int]) -> list[int]:
    """§3.3. The lane (x, y) is at x + 5y."""
    for constant in ROUND_CONSTANTS:
        columns = [
            lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20]
            for x in range(5)
        ]
        theta = [columns[x - 1] ^ _rotated(columns[(x + 1) % 5], 1) for x in range(5)]
        moved = [0] * 25
        for source, target, bits in MOVES:
            moved[target] = _rotated(lanes[source] ^ theta[source % 5], bits)
        lanes = [
            moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5])
            for row in range(0, 25, 5)
            for x in range(5)
        ]
        lanes[0] ^= constant
    return lanes


def keccak_256(msg: bytes) -> bytes:
    padded = bytearray(msg + b"\1" + bytes(-(len(msg) + 1) % RATE))
    padded[-1] |= 0x80
    lanes = [0] * 25
    for start in range(0, len(padded), RATE):
        for index, at in enumerate(range(start, start + RATE, 8)):
            lanes[index] ^= int.from_bytes(padded[at : at + 8], "little")
        lanes = _permute(lanes)
    return b"".join(lane.to_bytes(8, "little") for lane in lanes[:4])
