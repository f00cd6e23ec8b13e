"""Alembic's entry point. It runs inside the transaction of the connection passed to `run_migrations`."""

from alembic import context

from grader.classroom.gradebook.schema import VERSION_TABLE, metadata

context.configure(
    connection=context.config.attributes["connection"], version_table=VERSION_TABLE, target_metadata=metadata
)
context.run_migrations()
