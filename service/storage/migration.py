"""Brings a database up to this release's format."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from curveproof.engine.errors import CurveproofError
from curveproof.service.storage.database import Database


def _stored_format(path: Path) -> str | None:
    """None for a database that has no tables yet. It only reads, so it changes nothing."""
    if not path.exists():
        return None
    url = URL.create("sqlite", database=path.absolute().as_uri(), query={"mode": "ro", "uri": "1"})
    with create_engine(url, poolclass=NullPool).connect() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def migrate(path: Path) -> None:
    """Creates the database if need be. One from a later release is refused, and left as it is."""
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    try:
        stored = _stored_format(path)
        if stored is not None and stored not in known:
            raise CurveproofError(
                f"{path} has format {stored}, from a newer release of curveproof; "
                "upgrade curveproof, or use another data folder"
            )
        path.touch(mode=0o600)  # it will hold the secret headers of runs
        database = Database(path)
        with database.write() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        database.enable_shrinking()
        database.close()
    except DBAPIError as error:
        raise CurveproofError(f"cannot open the database {path}: {error.orig}") from error
