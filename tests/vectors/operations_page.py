"""`python -m tests.vectors.operations_page > docs/operations.md` writes that page again."""

from curveproof.vectors.operations import all_operations

INTRODUCTION = """\
# Operations

An adapter offers some of these. `curveproof curves NAME` lists those that apply to a curve.
G is the curve's generator, n its order, and p the field's prime, unless an input has that name.
Inputs may be malformed on purpose: the [flags](vectors.md#flags-and-policies) say how.
"""


def table(heading, rows):
    lines = [f"| {' | '.join(row)} |\n" for row in [heading, *rows]]
    lines.insert(1, "|---" * len(heading) + "|\n")
    return "".join(lines)


def operation_row(op):
    inputs = ", ".join(f"`{name}` ({its.name})" for name, its in op.inputs.items()) or "none"
    return [f"`{op.name}`", op.curves.description, inputs, op.output.name, op.summary]


def page():
    operations = sorted(all_operations(), key=lambda op: op.name)
    types = {its for op in operations for its in (*op.inputs.values(), op.output)}
    type_rows = [[its.name, its.description] for its in types]
    sections = [
        INTRODUCTION,
        table(["Operation", "Curves", "Inputs", "Output", "Gives"], map(operation_row, operations)),
        "## Types\n\nValues are written as hex, unless the table says otherwise.\n",
        table(["Type", "Form"], sorted(type_rows, key=lambda row: row[0].lower())),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
