"""Finds the instructions of a shared object that take in a carry, and the code around them."""

import re
import subprocess
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

# `adox` carries in the overflow flag, and the others in the carry flag.
TAKE_CARRY = ("adc", "sbb", "adcx", "adox")
HAS_CARRY = re.compile("|".join(f"\t{mnemonic} " for mnemonic in TAKE_CARRY))
JUMP_TARGET = re.compile(r"\t(?:j\w+|call|loop\w*) +([0-9a-f]+) <")
LEAVES_BLOCK = re.compile(r"j\w+|call|ret|repz|notrack|bnd|loop\w*|ud2|hlt|int3")
JUMP = re.compile(r"j\w+")
NEVER_FALLS_THROUGH = ("jmp", "ret")
INDIRECT_JUMP = re.compile(r"\t(?:notrack |bnd )*jmp +(?![0-9a-f]+ <)\S")
LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(\S+) *(.*)$", re.MULTILINE)
FUNCTION = re.compile(r"^([0-9a-f]+) ([0-9a-f]+) [tT] (\S+)$", re.MULTILINE)
CONSTANTS = re.compile(r" \.(?:text|rodata) +(\w+) +(\w+) +\w+ +(\w+) ")  # size, address, offset
JUMP_SIZE = 5


class Instruction(NamedTuple):
    address: int
    code: bytes
    mnemonic: str
    operands: str  # in Intel's order, with objdump's comment


class Block(NamedTuple):
    """Instructions that run one after another. Only the first is the target of a direct jump."""

    instructions: list[Instruction]
    ways_in: list[list[Instruction]]  # what may run just before it. An empty one is unknown code.

    @property
    def start(self):
        return self.instructions[0].address

    @property
    def end(self):
        return self.instructions[-1].address + len(self.instructions[-1].code)


class Site(NamedTuple):
    """An instruction that takes in a carry."""

    function: str
    offset: int
    block: Block
    index: int  # in the block

    @property
    def instruction(self):
        return self.block.instructions[self.index]

    def __str__(self):
        _, _, mnemonic, operands = self.instruction
        return f"{self.function}+{self.offset:#x}: {mnemonic} {operands}"


def symbols(path):
    """Each function's start, size and name, in the order of their addresses."""
    listing = subprocess.check_output(["nm", "--print-size", "--numeric-sort", path], text=True)
    return [(int(at, 16), int(size, 16), name) for at, size, name in FUNCTION.findall(listing)]


@cache
def _read_only_sections(path):
    """By address, their contents."""
    listing = subprocess.check_output(["objdump", "--section-headers", path], text=True)
    data = path.read_bytes()
    places = ([int(number, 16) for number in found] for found in CONSTANTS.findall(listing))
    return {address: data[offset : offset + size] for size, address, offset in places}


def read_only_word(path, address):
    """None where the library may write."""
    for start, data in _read_only_sections(path).items():
        if start <= address <= start + len(data) - 8:
            return int.from_bytes(data[address - start :][:8], "little")
    return None


def _runs(listing, jump_targets):
    """Each run of instructions, which may be empty, with the one that leaves it or else None."""
    run = []
    for at, code, mnemonic, operands in LINE.findall(listing):
        instruction = Instruction(int(at, 16), bytes.fromhex(code), mnemonic, operands)
        if run and instruction.address in jump_targets:
            yield run, None
            run = []
        if LEAVES_BLOCK.fullmatch(mnemonic):
            yield run, instruction
            run = []
        else:
            run.append(instruction)
    yield run, None


def _is_padding(run):
    return all("nop" in each.mnemonic + each.operands for each in run)


def _blocks(listings, jump_targets):
    """`listings` has the code under some labels, and `jump_targets` counts all the library's."""
    blocks, jumping_to = [], defaultdict(list)
    for listing in listings:
        has_table_of_jumps = INDIRECT_JUMP.search(listing)
        falling_in = [[]]  # a label may be called from anywhere
        for run, last in _runs(listing, jump_targets):
            is_reached = (
                falling_in or not _is_padding(run) or (run and run[0].address in jump_targets)
            )
            if run:
                blocks.append(Block(run, [[]] if has_table_of_jumps else falling_in))
            is_jump = last and JUMP.fullmatch(last.mnemonic)
            if is_jump and (target := re.match(r"([0-9a-f]+) <", last.operands)):
                jumping_to[int(target[1], 16)].append(run)
            if last is None:
                falling_in = [run] if is_reached else []
            elif last.mnemonic in NEVER_FALLS_THROUGH:
                falling_in = []
            else:
                falling_in = [run if is_jump else []]

    for run, falling_in in blocks:
        jumps = jumping_to[run[0].address]
        unseen = [[]] * (jump_targets[run[0].address] - len(jumps))
        yield Block(run, falling_in + jumps + unseen or [[]])


def find_sites(path):
    """Those inside functions, since tables among the code also disassemble to something."""
    command = ["objdump", "--disassemble", "--insn-width=16", "--disassembler-options=intel", path]
    listing = subprocess.check_output(command, text=True)
    jump_targets = Counter(int(target, 16) for target in JUMP_TARGET.findall(listing))
    functions = symbols(path)
    starts = [start for start, _, _ in functions]

    sites = []
    for block in _blocks(filter(HAS_CARRY.search, listing.split("\n\n")), jump_targets):
        start, size, name = functions[bisect_right(starts, block.start) - 1]
        if start <= block.start < start + size and block.end - block.start >= JUMP_SIZE:
            sites += [
                Site(name, instruction.address - start, block, index)
                for index, instruction in enumerate(block.instructions)
                if instruction.mnemonic in TAKE_CARRY
            ]
    return sites
