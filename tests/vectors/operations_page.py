"""`python -m tests.vectors.operations_page > docs/operations.md` writes that page again."""

import json

from curveproof.conformance.protocol.reference import reference

INTRODUCTION = """\
# Operations

An adapter offers some of these. `curveproof curves NAME` lists those that apply to a curve.
G is the curve's generator, n its order, and p the field's prime, unless an input has that name.
Inputs may be malformed on purpose: the [flags](vectors.md#flags-and-policies) say how.
`curveproof ops NAME --curve CURVE` gives the sizes and an example on any curve.
"""
EXAMPLES = """\
## Examples

Each is a case of the suite, as an entry of a request's `cases` and then of the reply's `results`.
Sizes are those of the example.
"""


def table(heading, rows):
    lines = [f"| {' | '.join(row)} |\n" for row in [heading, *rows]]
    lines.insert(1, "|---" * len(heading) + "|\n")
    return "".join(lines)


def operation_row(entry):
    inputs = ", ".join(f"`{value.name}` ({value.type})" for value in entry.inputs) or "none"
    return [f"`{entry.name}`", entry.curves, inputs, entry.output.type, entry.summary]


def example_section(entry):
    example = entry.example
    values = (*entry.inputs, entry.output)
    layouts = ". ".join(f"`{value.name}`: {value.layout}" for value in values if value.layout)
    remark = "" if example.result else "Many outputs are right."
    text = " ".join(filter(None, (layouts and f"{layouts}.", remark)))
    lines = "".join(f"{json.dumps(m)}\n" for m in (example.case, example.result) if m is not None)
    return f"### `{entry.name}` on {example.curve}\n\n{text}\n\n```json\n{lines}```\n"


def page():
    entries = reference().operations
    forms = {(its.type, its.form) for entry in entries for its in (*entry.inputs, entry.output)}
    sections = [
        INTRODUCTION,
        table(["Operation", "Curves", "Inputs", "Output", "Gives"], map(operation_row, entries)),
        "## Types\n\nValues are written as hex, unless the table says otherwise.\n",
        table(["Type", "Form"], sorted(forms, key=lambda row: (row[0].lower(), row[1]))),
        EXAMPLES,
        *map(example_section, entries),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
