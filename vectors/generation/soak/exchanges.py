"""A short cut to `brief_cases` for X25519 and X448, where a recipe gives u.

Their libraries answer faster than a builder and a judge can take the cases one by one. A block
with a failure is made again the usual way, so no report rests on this.
"""

from curveproof.engine.arithmetic import engine_for
from curveproof.engine.curves import Curve
from curveproof.vectors.generation.soak.blocks import Block
from curveproof.vectors.generation.soak.brief import BriefCase
from curveproof.vectors.judging.judgement import judge_all
from curveproof.vectors.judging.operands import x_record
from curveproof.vectors.judging.policies import Policy
from curveproof.vectors.operations import xdh
from curveproof.vectors.search.context import SearchCache
from curveproof.vectors.search.probes import Kind

NO_FLAGS: frozenset[str] = frozenset()
TWIST = frozenset({"twist"})


def is_of_exchanges(block: Block) -> bool:
    recipe = block.find_recipe()
    return block.op == "xdh" and recipe is not None and recipe.gives is Kind.X


def brief_exchanges(
    block: Block, policy: Policy, undefined_flags: frozenset[str]
) -> list[BriefCase]:
    curve, size = block.curve, block.curve.field.size
    cache = SearchCache(curve, block.key)
    xs = [fields["data"] for fields in block.probe_fields(cache)]
    family = block.family_name
    names = [f"{family}/{number}" for number in range(len(xs))]
    keys = [cache.stream(name).bits(8 * size) for name in names]
    clamped = [xdh.clamp(curve, key) for key in keys]
    products = engine_for(curve).run("ladder", k=clamped, p=list(map(x_record, xs)))

    is_square = curve.field.is_square
    cases = []
    for name, key, x, product in zip(names, keys, xs, products, strict=True):
        private, public = key.to_bytes(size, "little"), x[::-1]
        secret = curve.x_bytes(product)[::-1]
        if secret[0] and secret[-1]:
            # A recipe's x is below p, so only the twist is left to flag. A clamped key is even,
            # and a double's u is (u² - 1)² / 4v²: a square, unless v is not in the field.
            flags = NO_FLAGS if is_square(int.from_bytes(secret, "little")) else TWIST
        else:
            flags = _flags_by_judge(curve, private, public)
        if undefined_flags.isdisjoint(flags):
            result = policy.verdict(flags)
            inputs = {"private": private.hex(), "public": public.hex()}
            out = None if result == "invalid" else secret.hex()
            cases.append(BriefCase(f"{curve.name}/xdh/{name}", result, inputs, out))
    return cases


def _flags_by_judge(curve: Curve, private: bytes, public: bytes) -> frozenset[str]:
    [judgement] = judge_all(curve, xdh.judge, [{"private": private, "public": public}])
    return frozenset(judgement.flags)
