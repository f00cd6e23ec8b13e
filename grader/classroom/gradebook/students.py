"""Students: those on the roster, and placeholders for submitters who match no roster student."""

import json
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from grader.classroom.gradebook.schema import overrides, students, submitters
from grader.errors import GraderError

type Aliases = dict[str, list[str]]

_MAX_LISTED_MATCHES = 5


class Student(NamedTuple):
    id: int  # The primary key. `roster_id` is the id that the institution uses.
    roster_id: str
    name: str
    email: str
    section: str
    label: str | None  # The submitter key of a student who is not on the roster.
    encoded_aliases: str
    is_dropped: bool = False

    @property
    def on_roster(self) -> bool:
        return self.label is None

    @property
    def display_id(self) -> str:
        """The identifier that reports and commands show."""
        return self.label or self.roster_id or self.email or self.name

    @property
    def aliases(self) -> Aliases:
        """Additional ids, oldest first, by kind: canvas, moodle, sis, login, github or other."""
        aliases: Aliases = json.loads(self.encoded_aliases)
        return aliases


def normalize_identifier(text: str) -> str:
    """Return an id or email without differences of case, surrounding whitespace or Unicode composition."""
    return unicodedata.normalize("NFC", text.strip()).casefold()


def list_students(
    connection: Connection, *, include_withdrawn: bool = False, include_dropped: bool = False
) -> list[Student]:
    """Return the roster in import order, followed by the students who are not on it.

    A student is withdrawn if they are known only from imports that were undone.
    """
    conditions = [] if include_dropped else [~students.c.is_dropped]
    if include_withdrawn:
        return query_students(connection, *conditions)
    withdrawn_ids = select(submitters.c.student_id).where(submitters.c.is_withdrawn)
    current_ids = (
        select(submitters.c.student_id).where(~submitters.c.is_withdrawn).union(select(overrides.c.student_id))
    )
    is_current = students.c.label.is_(None) | students.c.id.not_in(withdrawn_ids) | students.c.id.in_(current_ids)
    return query_students(connection, is_current, *conditions)


def list_dropped_students(connection: Connection) -> list[Student]:
    return query_students(connection, students.c.is_dropped)


def list_roster_students(connection: Connection) -> list[Student]:
    """Dropped students are included, so that their submissions and roster rows still match them."""
    return query_students(connection, students.c.label.is_(None))


def query_students(connection: Connection, *conditions: ColumnElement[bool]) -> list[Student]:
    """Return the students that match `conditions`. For use inside this package only."""
    query = select(students).where(*conditions).order_by(students.c.label.is_not(None), students.c.id)
    return [
        Student(
            id=row.id,
            roster_id=row.roster_id,
            name=row.name,
            email=row.email,
            section=row.section,
            label=row.label,
            encoded_aliases=row.aliases,
            is_dropped=row.is_dropped,
        )
        for row in connection.execute(query).all()
    ]


def get_student(connection: Connection, student_id: int) -> Student | None:
    return next(iter(query_students(connection, students.c.id == student_id)), None)


def find_student(connection: Connection, identifier: str) -> Student:
    """Return the student whose id, email, alias or name is `identifier`. Raises GraderError unless exactly one is."""
    return StudentIndex(list_students(connection, include_dropped=True)).find_student(identifier)


class StudentIndex:
    """Finds each of many students in constant time."""

    def __init__(self, indexed_students: Iterable[Student]) -> None:
        self._students_by_display_id: dict[str, list[Student]] = {}
        self._indices: list[dict[str, list[Student]]] = [{}, {}, {}]  # In order of precedence.
        for student in indexed_students:
            self._students_by_display_id.setdefault(student.display_id, []).append(student)
            identifier_groups = (
                [student.display_id, student.email],
                [*values for values in student.aliases.values()],
                [student.name, " ".join(reversed(student.name.split(", ")))],
            )
            for index, identifiers in zip(self._indices, identifier_groups, strict=True):
                for key in set(map(normalize_identifier, identifiers)) - {""}:
                    index.setdefault(key, []).append(student)

    def find_student(self, identifier: str) -> Student:
        key = normalize_identifier(identifier)
        for matches in (self._students_by_display_id.get(identifier), *(index.get(key) for index in self._indices)):
            if matches and len(matches) > 1:
                display_ids = ", ".join(student.display_id for student in matches[:_MAX_LISTED_MATCHES])
                raise GraderError(
                    f"{identifier!r} matches {len(matches)} students ({display_ids}). Use an id or an email."
                )
            if matches:
                return matches[0]
        raise GraderError(f"There is no student {identifier!r}. `grader roster list` shows all students.")
