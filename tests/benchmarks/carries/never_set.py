"""Proves that some carries are never set, so that their mutants equal the library.

It follows the registers and the two flags through a block. At first it knows only the library's
constants, and what every way into the block leaves fixed. An instruction that it does not know
makes it forget everything, so it errs only towards "may be".
"""

import re
from functools import lru_cache

from tests.benchmarks.carries.disassembly import read_only_word
from tests.benchmarks.carries.linear_bounds import between, exactly, product, split

WORD = 2**64 - 1
_LOW_HALVES = {f"e{name}": f"r{name}" for name in ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp")}
_LOW_HALVES |= {f"r{number}d": f"r{number}" for number in range(8, 16)}
REGISTERS = set(_LOW_HALVES.values())
VECTOR_MOVES = re.compile(r"v?(movdq[au]|mov[au]ps|pxor|pand|por)|nop")
NEAR_REGISTER = re.compile(r"(?:QWORD PTR )?\[(\w+)([+-]0x[0-9a-f]+)?\]")
ZERO = exactly(0)


def _bits(operand):
    return 32 if operand in _LOW_HALVES else 64


def _is_followed(operand):
    return operand in REGISTERS or operand in _LOW_HALVES


class Machine:
    def __init__(self, path, facts=()):
        self.path = path
        self.forget()
        for kind, name, number in facts:
            getattr(self, kind)[name] = number if kind == "pointers" else exactly(number)

    def facts(self):
        """What has just one possible value."""
        found = {("pointers", name, address) for name, address in self.pointers.items()}
        for kind in ("registers", "flags"):
            values = getattr(self, kind).items()
            found |= {(kind, name, each.low) for name, each in values if each.low == each.high}
        return found

    def forget(self):
        self.registers = {}
        self.pointers = {}  # the registers that hold an address in the library
        self.forget_flags()

    def forget_flags(self):
        self.flags = {"carry": between(0, 1), "overflow": between(0, 1)}

    def address(self, operand):
        found = NEAR_REGISTER.fullmatch(operand)
        if found and found[1] in self.pointers:
            return (self.pointers[found[1]] + int(found[2] or "0", 16)) & WORD
        return None

    def read(self, operand):
        if re.fullmatch(r"0x[0-9a-f]+|\d+", operand):
            return exactly(int(operand, 0))
        if operand in _LOW_HALVES:
            return split(self.read(_LOW_HALVES[operand]), 32)[1]
        if operand in REGISTERS:
            return self.registers.setdefault(operand, between(0, WORD))
        address = self.address(operand)
        constant = None if address is None else read_only_word(self.path, address)
        return between(0, WORD) if constant is None else exactly(constant)

    def write(self, operand, value=None):
        """Gives what did not fit. Without a value, the operand becomes unknown."""
        excess, kept = split(value or between(0, 2 ** _bits(operand) - 1), _bits(operand))
        if _is_followed(operand):
            register = _LOW_HALVES.get(operand, operand)
            self.registers[register] = kept
            self.pointers.pop(register, None)
        elif "[" not in operand and "mm" not in operand:  # a smaller part of some register
            self.registers, self.pointers = {}, {}
        return excess

    def add(self, target, source, carry):
        return self.write(target, self.read(target) + self.read(source) + carry)

    def add_or_subtract(self, mnemonic, target, source):
        a, b = self.read(target), self.read(source)
        carry = self.flags["carry"] if mnemonic in ("adc", "sbb") else ZERO
        total = a + b + carry if mnemonic in ("add", "adc") else a - b - carry
        excess = self.write(target, total)
        self.forget_flags()
        self.flags["carry"] = excess if mnemonic in ("add", "adc") else excess.times(-1)
        if a.high + b.high + carry.high < 2 ** (_bits(target) - 1):
            self.flags["overflow"] = ZERO

    def multiply(self, high, low, a, b):
        self.write(high, self.write(low, product(self.read(a), self.read(b))))

    def step(self, instruction):
        self.pointers["rip"] = instruction.address + len(instruction.code)
        operands = instruction.operands.partition("#")[0].strip().split(",")
        cleared = {"carry": ZERO, "overflow": ZERO}
        match instruction.mnemonic, *operands:
            case "mov" | "movabs", target, source:
                self.write(target, self.read(source))
            case "xor" | "sub", target, source if target == source:
                self.write(target, ZERO)
                self.flags = cleared
            case "and", target, source:
                self.write(target, between(0, min(self.read(target).high, self.read(source).high)))
                self.flags = cleared
            case "xor" | "or", target, _:
                self.write(target)
                self.flags = cleared
            case "test", _, _:
                self.flags = cleared
            case "add" | "adc" | "sub" | "sbb" as mnemonic, target, source if _is_followed(target):
                self.add_or_subtract(mnemonic, target, source)
            case "adcx", target, source:
                self.flags["carry"] = self.add(target, source, self.flags["carry"])
            case "adox", target, source:
                self.flags["overflow"] = self.add(target, source, self.flags["overflow"])
            case "mulx", high, low, source if high in REGISTERS:
                self.multiply(high, low, "rdx", source)
            case "mul", source if source in REGISTERS or source.startswith("QWORD"):
                self.multiply("rdx", "rax", "rax", source)
                self.forget_flags()
            case "imul", target, *factors if factors:
                a, b = [target, *factors][-2:]
                self.write(target, product(self.read(a), self.read(b)))
                self.forget_flags()
            case "shr", target, count if count != "cl":
                self.write(target, split(self.read(target), int(count, 0))[0])
                self.forget_flags()
            case "shl", target, count if count != "cl":
                self.write(target, self.read(target).times(2 ** int(count, 0)))
                self.forget_flags()
            case "not", target if target in REGISTERS:
                self.write(target, exactly(WORD) - self.read(target))
            case mnemonic, target, *_ if re.fullmatch(
                "add|adc|sub|sbb|neg|sh[lr]d?|sar|inc|dec", mnemonic
            ):
                self.write(target)
                self.forget_flags()
            case "push", _:
                self.write("rsp")
            case "pop", target:
                self.write("rsp")
                self.write(target)
            case "cmp" | "bt", _, _:
                self.forget_flags()
            case "lea", target, source:
                address, near = self.address(source), NEAR_REGISTER.fullmatch(source)
                if near and near[1] in REGISTERS:
                    self.write(target, self.read(near[1]) + exactly(int(near[2] or "0", 16)))
                else:
                    self.write(target)
                if address is not None and target in REGISTERS:
                    self.pointers[target] = address
            case "not" | "shlx" | "shrx" | "rorx" | "movzx" | "movq", target, *_:
                self.write(target)
            case mnemonic, target, source if mnemonic.startswith("cmov"):
                self.write(target, between(0, max(self.read(target).high, self.read(source).high)))
            case "addr32", *_ if "[" not in instruction.operands:  # a prefix that only pads
                mnemonic, _, rest = instruction.operands.partition(" ")
                self.step(instruction._replace(mnemonic=mnemonic, operands=rest))
            case mnemonic, *_ if VECTOR_MOVES.fullmatch(mnemonic):
                pass
            case _:
                self.forget()


def _facts_after(path, instructions, facts=()):
    machine = Machine(path, facts)
    for instruction in instructions:
        machine.step(instruction)
    return machine.facts()


def _facts_on_entry(path, instructions, ways_in):
    """Where the block is a loop, those that each pass keeps."""
    others = [_facts_after(path, way) for way in ways_in if way != instructions]
    facts = set.intersection(*others) if others else set()
    while instructions in ways_in and (lost := facts - _facts_after(path, instructions, facts)):
        facts -= lost
    return facts


@lru_cache(maxsize=8)
def _clear_before_each(path, instructions, ways_in):
    machine, before = Machine(path, _facts_on_entry(path, instructions, ways_in)), []
    for instruction in instructions:
        before.append({flag for flag, value in machine.flags.items() if value.high == 0})
        machine.step(instruction)
    return before


def is_never_set(path, site):
    instructions, ways_in = site.block
    clear = _clear_before_each(path, tuple(instructions), tuple(map(tuple, ways_in)))[site.index]
    return ("overflow" if site.instruction.mnemonic == "adox" else "carry") in clear
