"""Keeps runs in an SQLite database, which is also their queue."""
