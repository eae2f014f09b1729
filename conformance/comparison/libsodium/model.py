"""The result of a comparison, as `curveproof libsodium --json` writes it."""

from pydantic import BaseModel


class Row(BaseModel):
    """One libsodium function against one of the engine's paths."""

    function: str
    path: str
    agreed: int = 0
    deliberate: int = 0
    disagreed: int = 0


class Disagreement(BaseModel):
    id: str
    function: str
    path: str
    inputs: dict[str, str] = {}
    engine: str
    libsodium: str


class Speed(BaseModel):
    function: str
    engine_us: float
    libsodium_us: float


class Comparison(BaseModel):
    ok: bool = False
    version: str
    compared: int = 0
    rows: list[Row] = []
    differences: dict[str, dict[str, int]] = {}  # deliberate ones: by reason, then function
    disagreements: list[Disagreement] = []  # the first few
    missing: list[str] = []  # functions that this build lacks
    speeds: list[Speed] = []
