"""The starter adapters of `curveproof new-adapter`.

A starter is its folder here, with the protocol code of the shipped adapter in its language.
"""

from pathlib import Path

from curveproof.conformance.adapters.support.programs import ADAPTERS
from curveproof.conformance.run.options import CONFIG
from curveproof.engine.errors import CurveproofError, NotFoundError

HERE = Path(__file__).parent
SHIPPED_ADAPTERS = {"c": "openssl"}  # where the name is not the language's
ALIASES = {"javascript": "node", "js": "node", "golang": "go"}


def languages() -> list[str]:
    return sorted(path.name for path in HERE.iterdir() if path.is_dir() and path.name.isalpha())


def _files(folder: Path, pattern: str) -> dict[Path, Path]:
    """The files that match, by their path inside the folder."""
    found = (f for f in folder.rglob(pattern) if f.is_file() and "__pycache__" not in f.parts)
    return {file.relative_to(folder): file for file in found}


def write_starter(language: str, folder: Path) -> list[Path]:
    """Copies a starter into `folder`, and returns the new files. It overwrites nothing."""
    name = ALIASES.get(language.lower(), language.lower())
    if name not in languages():
        raise NotFoundError(f"no starter for {language!r}; there are {', '.join(languages())}")
    shipped = ADAPTERS / SHIPPED_ADAPTERS.get(name, name)
    sources = _files(shipped, "[Pp]rotocol.*") | _files(shipped, CONFIG.name)
    sources |= _files(HERE / name, "*")
    files = {folder / relative: source for relative, source in sorted(sources.items())}
    for file in files:
        if file.exists():
            raise CurveproofError(f"{file} exists already; choose another folder with -o")
    for file, source in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(source.read_bytes())
    return list(files)
