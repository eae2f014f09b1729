"""Turns the name of a shipped adapter into a command, and compiles it first if it needs that."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import NamedTuple

from curveproof.conformance import adapters
from curveproof.conformance.run.cache import cache_folder
from curveproof.conformance.run.options import CONFIG, Options, read_config
from curveproof.engine.errors import CurveproofError, NotFoundError

ADAPTERS = Path(adapters.__file__).parent
# Each package has an adapter of its name. The values are the names under which they are imported.
OPTIONAL_PACKAGES = {
    "coincurve": "coincurve",
    "cryptography": "cryptography",
    "ecdsa": "ecdsa",
    "pycryptodome": "Crypto",
}
# An adapter with one of these files is built with the code of its language that all of them
# share: by where it goes in the build's folder, where it is in ADAPTERS.
SHARED_FILES = {
    "Cargo.toml": {"src/protocol.rs": "rust/src/protocol.rs"},
    "adapter.c": {"protocol.h": "openssl/protocol.h", "helpers.h": "support/helpers.h"},
    "Adapter.java": {"Protocol.java": "java/Protocol.java"},
}
# With these, a user has an adapter built against another copy of its library.
BUILD_VARIABLES = ("CPATH", "LIBRARY_PATH", "LD_RUN_PATH", "PKG_CONFIG_PATH", "CLASSPATH")


class Program(NamedTuple):
    command: list[str]
    folder: Path | None = None


def adapter_names() -> list[str]:
    folders = (config.parent.name for config in ADAPTERS.glob(f"*/{CONFIG}"))
    modules = (module.name for module in iter_modules([str(ADAPTERS)]) if not module.ispkg)
    return sorted([*folders, *modules])


def build(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=2, check=False)
    except OSError as error:
        raise CurveproofError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise CurveproofError(f"the adapter's build failed: {' '.join(command)}")


def _build_folder(name: str, cleanup: ExitStack) -> Path:
    """In the cache if that can be written, else in a folder that lasts for this run."""
    folder = cache_folder() / "adapters" / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "lock").touch()
    except OSError:
        return Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    return folder


def _shared_files(source: Path) -> dict[str, Path]:
    wanted = (files for marker, files in SHARED_FILES.items() if (source / marker).exists())
    return {name: ADAPTERS / path for files in wanted for name, path in files.items()}


def _built(source: Path, options: Options, cleanup: ExitStack) -> Path:
    """A folder in which the adapter is built. The build is skipped if nothing has changed."""
    tool = shutil.which(options.build[0])
    if not tool:
        raise CurveproofError(f"the {source.name} adapter needs {options.build[0]} on the PATH")
    # The compiler counts too: Go's is the library under test.
    digest = sha256(f"{os.path.realpath(tool)} {Path(tool).stat().st_mtime}".encode())
    digest.update(repr([os.environ.get(name) for name in BUILD_VARIABLES]).encode())
    shared = _shared_files(source)
    for file in [*sorted(filter(Path.is_file, source.rglob("*"))), *shared.values()]:
        digest.update(file.read_bytes())
    folder = _build_folder(source.name, cleanup)
    # The lock keeps two runs from building at once, and holds the digest of the last good build.
    with (folder / "lock").open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        lock.seek(0)
        if lock.read() != digest.hexdigest():
            lock.truncate(0)
            shutil.copytree(source, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for name, file in shared.items():
                shutil.copyfile(file, folder / name)
            build(options.build, folder)
            lock.write(digest.hexdigest())
    return folder


def prepare_adapter(spec: str, cleanup: ExitStack) -> Program:
    """`spec` is NAME, or NAME:ARGUMENT. Compiles the adapter if it needs that."""
    name, *arguments = spec.split(":", 1)
    name = name.strip().lower()
    if name not in adapter_names():
        raise NotFoundError(f"unknown adapter {name!r}; there are {', '.join(adapter_names())}")
    source = ADAPTERS / name
    if name == "noble":  # it runs in its own folder, and takes the library from the user's
        arguments = [str(Path(*arguments).absolute())]
    if name in OPTIONAL_PACKAGES and not find_spec(OPTIONAL_PACKAGES[name]):
        raise CurveproofError(f"the {name} adapter needs the Python package {name}")
    if not source.is_dir():
        # -P: the user's own folder may have a module named after the library.
        return Program([sys.executable, "-P", "-m", f"{adapters.__name__}.{name}", *arguments])
    options = Options.model_validate(read_config(source / CONFIG))
    folder = _built(source, options, cleanup) if options.build else source
    return Program([*options.command, *arguments], folder)
