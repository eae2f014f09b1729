"""Double-width products by mulx, with adcx and adox as two carry chains."""

from collections.abc import Sequence

from .assembler import Function, Limb, Tuning


def first_row(
    f: Function, factors: list[Limb], spillable: Sequence[Limb] = (), plus: Limb | None = None
) -> list[Limb]:
    """rdx * factors + plus, in len(factors) + 1 new registers."""
    row = [f.take(spillable), f.take(spillable)]
    f.emit("mulx", row[1], row[0], factors[0])
    if plus:
        f.emit("add", row[0], plus)
    low = f.take(spillable)
    for index, factor in enumerate(factors[1:]):
        row.append(f.take(spillable))
        f.emit("mulx", row[-1], low, factor)
        f.emit("adc" if index or plus else "add", row[-2], low)
    if len(factors) > 1 or plus:
        f.emit("adc", row[-1], 0)
    f.release(low)
    return row


def add_row(f: Function, window: list[Limb], factors: list[Limb], spillable: list[Limb]) -> Limb:
    """window += rdx * factors, both of one length. Returns the new top limb, which cannot carry."""
    top, low, high = (f.take(spillable) for _ in range(3))
    f.emit("xor", top, top)
    for factor, here, above in zip(factors, window, [*window[1:], top], strict=True):
        f.emit("mulx", high, low, factor)
        f.emit("adcx", here, low)
        f.emit("adox", above, high)
    f.emit("adc", top, 0)
    f.release(low, high)
    return top


def multiply(f: Function, a: list[Limb], b: list[Limb], plus: Limb | None = None) -> list[Limb]:
    """a b + plus. The upper half ends in registers."""
    count = len(a)
    f.emit("mov", "rdx", b[0])
    product = first_row(f, a, plus=plus)
    for index in range(1, count):
        f.emit("mov", "rdx", b[index])
        if count == 4 and f.tuning != Tuning.DUAL:  # there are registers for a whole row
            *row, top = first_row(f, a, product[:index])
            f.chain("add", "adc", [*product[index:], top], row)
            f.release(*row)
        else:
            top = add_row(f, product[index:], a, product[:index])
        product.append(top)
    f.operands_read()
    return product


def _cross_products(f: Function, a: list[Limb]) -> list[Limb]:
    """The sum of a[i] a[j] for i < j. Its first limb has weight 2^64."""
    f.emit("mov", "rdx", a[0])
    if len(a) == 4:  # three of the six do not overlap, and so need no addition
        cross = [f.take() for _ in range(6)]
        spare = [f.take() for _ in range(4)]
        f.emit("mulx", cross[1], cross[0], a[1])
        f.emit("mulx", spare[1], spare[0], a[2])
        f.emit("mulx", cross[3], cross[2], a[3])
        f.emit("mov", "rdx", a[3])
        f.emit("mulx", spare[3], spare[2], a[1])
        f.emit("mulx", cross[5], cross[4], a[2])
        f.chain("add", "adc", cross[1:], spare)
        f.emit("mov", "rdx", a[1])
        f.emit("mulx", spare[1], spare[0], a[2])
        f.chain("add", "adc", cross[2:], spare[:2])
        f.release(*spare)
        return cross
    cross = first_row(f, a[1:])
    for index in range(1, len(a) - 1):
        f.emit("mov", "rdx", a[index])
        cross.append(add_row(f, cross[2 * index :], a[index + 1 :], cross[: 2 * index]))
    return cross


def square(f: Function, a: list[Limb], plus: Limb | None = None) -> list[Limb]:
    """a^2 + plus: the products off the diagonal once, doubled, and the diagonal."""
    count, cross = len(a), _cross_products(f, a)
    bottom, top, low, high, scratch = (f.take(cross) for _ in range(5))
    product = [bottom, *cross, top]

    def double_and_add(limb: Limb, diagonal: Limb) -> None:
        register = limb if limb.in_register else scratch
        if register is scratch:
            f.emit("mov", scratch, limb)
        f.emit("adcx", register, register)
        f.emit("adox", register, diagonal)
        if register is scratch:
            f.emit("mov", limb, scratch)

    f.emit("xor", top, top)
    for index in range(count):
        f.emit("mov", "rdx", a[index])
        f.emit("mulx", high, low if index else bottom, "rdx")
        if index:
            double_and_add(product[2 * index], low)
        elif plus:
            f.emit("adox", bottom, plus)
        double_and_add(product[2 * index + 1], high)
    f.release(low, high, scratch)
    f.operands_read()
    return product


def unreduced(f: Function, a: list[Limb], b: list[Limb], plus: Limb | None = None) -> list[Limb]:
    """a b + plus. If a and b are the same limbs, it is computed as a square."""
    return square(f, a, plus) if a == b else multiply(f, a, b, plus)
