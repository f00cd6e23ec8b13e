"""Key-value settings that all servers of a gradebook share, such as the hash of the instructor's password."""

from sqlalchemy import Connection, select

from grader.classroom.gradebook.schema import settings


def get_setting(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return value


def set_setting(connection: Connection, name: str, value: str) -> None:
    connection.execute(settings.delete().where(settings.c.name == name))
    connection.execute(settings.insert().values(name=name, value=value))
