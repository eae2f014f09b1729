"""Starter adapters: a folder here, laid over the protocol code of the language's real adapter."""

from pathlib import Path

from curveproof.conformance import adapters
from curveproof.conformance.run.options import CONFIG
from curveproof.engine.errors import CurveproofError, NotFoundError

HERE = Path(__file__).parent
REAL_ADAPTERS = {"c": "openssl"}  # where the name is not the language's
ALIASES = {"javascript": "node", "js": "node", "golang": "go"}


def languages() -> list[str]:
    return sorted(path.name for path in HERE.iterdir() if path.is_dir() and path.name.isalpha())


def _files(folder: Path, pattern: str) -> dict[Path, Path]:
    found = (f for f in folder.rglob(pattern) if f.is_file() and "__pycache__" not in f.parts)
    return {file.relative_to(folder): file for file in found}


def write_starter(language: str, folder: Path) -> list[Path]:
    """Overwrites nothing."""
    name = ALIASES.get(language.lower(), language.lower())
    if name not in languages():
        raise NotFoundError(f"no starter for {language!r}; there are {', '.join(languages())}")
    real = adapters.HERE / REAL_ADAPTERS.get(name, name)
    sources = _files(real, "[Pp]rotocol.*") | _files(real, CONFIG.name) | _files(HERE / name, "*")
    files = {folder / relative: source for relative, source in sorted(sources.items())}
    if taken := next(filter(Path.exists, files), None):
        raise CurveproofError(f"{taken} exists already; choose another folder with -o")
    for file, source in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(source.read_bytes())
    return list(files)
