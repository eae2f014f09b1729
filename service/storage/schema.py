"""The tables as they are now. Change them with a migration in migrations/versions."""

from sqlalchemy import Column, Float, Integer, MetaData, Table, Text

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("number", Integer, primary_key=True),  # in the order of submission
    Column("id", Text, nullable=False, unique=True),
    Column("status", Text, nullable=False, index=True),
    Column("created", Float, nullable=False),  # times are in seconds since 1970
    Column("finished", Float),
    Column("endpoint", Text, nullable=False),
    Column("plan", Text, nullable=False),
    Column("headers", Text),  # JSON; secret, and erased when the run ends
    Column("attempt", Integer, nullable=False),
    Column("lease_until", Float, nullable=False),  # see queue.py
    Column("done", Integer, nullable=False),  # the progress is `done` of `total`
    Column("total", Integer, nullable=False),
    Column("verdict", Text),
    Column("error", Text),
    Column("report", Text),
    sqlite_autoincrement=True,
)
