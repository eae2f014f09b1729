"""Users' curves, found with PARI/GP, small enough for the textbook to judge every case."""

from curveproof.engine.curves.custom import checked_curve

COEFFICIENTS = {"weierstrass": "ab", "edwards": "ad", "montgomery": "AB"}
# The model, p, two coefficients, n, h and the generator.
ROWS = [
    ("weierstrass", 66449, 66446, 15, 66161, 1, 64249, 41586),
    ("weierstrass", 4294967291, 5, 31, 4294868443, 1, 42887013, 8330452),
    ("weierstrass", 2146483643, 2146483640, 176, 178877429, 12, 1594922822, 1657217802),
    (
        "weierstrass",
        4722366482869645213603,
        2,
        19,
        4722366482863560597709,
        1,
        299196512432359190714,
        4600677106693662300086,
    ),
    ("edwards", 1099510579171, 1099510579170, 62, 274877458309, 4, 61072758466, 747768167023),
    ("montgomery", 1099510579171, 24, 1, 91625864711, 12, 314127372652, 955507750602),
]


def _entry(model, p, a, b, n, h, x, y):
    return {
        "name": f"{model}-{p.bit_length()}-h{h}",
        "model": model,
        "field": {"p": hex(p)},
        **dict(zip(COEFFICIENTS[model], (hex(a), hex(b)), strict=True)),
        "order": hex(n),
        "cofactor": hex(h),
        "generator": {"x": hex(x), "y": hex(y)},
    }


SMALL_ENTRIES = [_entry(*row) for row in ROWS]
SMALL_CURVES = [checked_curve(entry) for entry in SMALL_ENTRIES]
