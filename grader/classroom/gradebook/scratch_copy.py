"""A temporary copy of a gradebook, so that a dry run executes the same code as a real run."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.classroom.gradebook.schema import metadata
from grader.errors import DatabaseError, GradebookNotFoundError

_ROWS_PER_BATCH = 500


def copy_gradebook(database_url: str, output_path: Path) -> None:
    """Copy the gradebook at `database_url`, if there is one, to the new SQLite file `output_path`."""
    sqlite_path = get_sqlite_path(database_url)
    if sqlite_path is None:
        _copy_rows(database_url, output_path)
    elif sqlite_path.exists():
        # Opening it as a Gradebook would upgrade the schema of the original.
        try:
            with closing(sqlite3.connect(sqlite_path)) as source, closing(sqlite3.connect(output_path)) as destination:
                source.backup(destination)
        except sqlite3.Error as error:
            raise DatabaseError(f"The gradebook {database_url} cannot be used: {error}. Check --db.") from error


def _copy_rows(database_url: str, output_path: Path) -> None:
    try:
        original = Gradebook(database_url)
    except GradebookNotFoundError:
        return
    with original, original.read() as source, Gradebook(output_path, create=True) as copy, copy.write() as destination:
        for table in metadata.sorted_tables:
            for rows in source.execute(select(table).execution_options(yield_per=_ROWS_PER_BATCH)).partitions():
                destination.execute(table.insert(), [dict(zip(table.c.keys(), row)) for row in rows])
