"""A proof uses what holds on every way into a block, and nothing else."""

import platform

import pytest

from tests.benchmarks.carries.disassembly import find_sites
from tests.benchmarks.carries.libraries import link
from tests.benchmarks.carries.never_set import is_never_set
from tests.support import needs

pytestmark = [
    needs("cc", "objdump", "nm"),
    pytest.mark.needs_processor,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64"),
]
SUM = "add rax, rcx; adc rdx, 0"  # carries unless rcx is zero
ZERO = "xor ecx, ecx"
ROUTINES = {
    "both_ways": (True, f"{ZERO}; test rdi, rdi; jz 1f; {ZERO}; 1: {SUM}"),
    "past_padding": (True, f"{ZERO}; jmp 1f; nop; 1: {SUM}"),
    "kept_by_a_loop": (True, f"{ZERO}; 1: {SUM}; dec rdi; jnz 1b"),
    "past_a_push": (True, f"{ZERO}; push rbx; {SUM}; pop rbx"),
    "only_the_jump": (False, f"{ZERO}; test rdi, rdi; jz 1f; mov rcx, rsi; 1: {SUM}"),
    "only_falling_in": (False, f"test rdi, rdi; jz 1f; {ZERO}; 1: {SUM}"),
    "lost_in_a_loop": (False, f"{ZERO}; 1: {SUM}; mov rcx, rdx; dec rdi; jnz 1b"),
    "lost_in_two_passes": (False, f"{ZERO}; mov esi, 0; 1: {SUM}; mov rcx, rsi; inc rsi; jnz 1b"),
    "past_a_call": (False, f"{ZERO}; call rsi; {SUM}"),
    "past_a_pop": (False, f"{ZERO}; pop rcx; {SUM}"),
    "with_a_jump_table": (False, f"{ZERO}; test rdi, rdi; jz 1f; jmp rsi; 1: {SUM}"),
    "entered_from_outside": (False, f"{ZERO}; .Linside: {SUM}"),
    "outside": (None, "jmp .Linside"),
}


def test_just_the_carries_that_no_way_sets_are_ruled_out(tmp_path):
    lines = [".intel_syntax noprefix", '.section .note.GNU-stack, "", @progbits', ".text"]
    for name, (_, code) in ROUTINES.items():
        lines.append(f".type {name}, @function; {name}: {code}; ret; .size {name}, . - {name}")
    source = tmp_path / "routines.s"
    source.write_text("\n".join(lines) + "\n")
    path = link(source, tmp_path / "routines.so")
    proven = {site.function: is_never_set(path, site) for site in find_sites(path)}
    assert {name: proven.get(name) for name in ROUTINES} == {
        name: expected for name, (expected, _) in ROUTINES.items()
    }
