"""Curves that another library knows under the same name, but with another generator."""

from functools import cache

from curveproof.engine.curves import Curve

# From MIRACL Core's rom_curve_NUMS256W.c and its two larger siblings. Our generators are those of
# the Internet-Draft on the NUMS curves. Its Edwards curves are our numsp256t1-final and siblings.
MIRACL_GENERATORS = {
    "w-256-mers": (
        "bc9ed6b65aaadb61297a95a04f42cb0983579b0903d4c73abc52ee1eb21aacb1",
        "d08fc0f13399b6a673448bf77e04e035c955c3d115310fbb80b5b9cb2184de9f",
    ),
    "w-384-mers": (
        "757956f0b16f181c4880ca224105f1a60225c1cdfb81f9f4"
        "f3bd291b2a6cc742522eed100f61c47beb9cba042098152a",
        "acdee368e19b8e38d7e33d300584cf7eb0046977f87f739c"
        "b920837d121a837ebcd6b4dbbff4ad265c74b8ec66180716",
    ),
    "w-512-mers": (
        "3ac03447141d0a93da2b7002a03d3b5298cad83bb501f6854506e0c25306d9f9"
        "5021a151076b359e93794286255615831d5d60137d6f5de2dc8287958cabae57",
        "943a54ca29ad56b3ce0eeedc63ebb1004b97dbdeabbcbb8c8f4b260c7bd14f14"
        "a28415da8b0eede9c121a840b25a5602cf2b5c1e4cfd0fe923a08760383527a6",
    ),
}


@cache
def _with_generator(curve: Curve, x: str, y: str) -> Curve:
    return Curve(curve.params | {"generator": {"x": f"0x{x}", "y": f"0x{y}"}})


def as_in_miracl(curve: Curve) -> Curve | None:
    """The curve with MIRACL's generator, if that is another."""
    coordinates = MIRACL_GENERATORS.get(curve.name)
    return _with_generator(curve, *coordinates) if coordinates else None


def miracl_explanation(curve: Curve) -> str:
    return (
        f"right for the generator that MIRACL uses on {curve.aliases[0]}, which is not ours;"
        " to use that one, give the curve another name in a curve file"
    )
