"""What a gradebook remembers about its course. It imports no database library."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from grader.common.paths import get_builtin_course_directory
from grader.course.catalog import Course
from grader.course.fingerprint import get_fingerprint
from grader.errors import GraderError

COURSE_SETTING = "course"


class CourseRecord(NamedTuple):
    directory: str | None  # None for the built-in course, wherever it is installed.
    relative_directory: str | None  # From a SQLite gradebook's directory, in case both are moved together.
    fingerprints: dict[str, str]  # By exercise name, as of the last command.

    @classmethod
    def from_course(cls, course: Course, sqlite_path: Path | None) -> Self:
        fingerprints = compute_fingerprints(course)
        if is_builtin_course(course):
            return cls(None, None, fingerprints)
        relative_directory = None
        if sqlite_path and sqlite_path.drive == course.directory.drive:
            relative_directory = os.path.relpath(course.directory, sqlite_path.parent)
        return cls(str(course.directory), relative_directory, fingerprints)

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(data["directory"], data["relative_directory"], data["fingerprints"])

    def to_json(self) -> str:
        return json.dumps(
            {
                "directory": self.directory,
                "relative_directory": self.relative_directory,
                "fingerprints": self.fingerprints,
            }
        )

    def has_directory_of(self, course: Course) -> bool:
        return is_builtin_course(course) if self.directory is None else Path(self.directory) == course.directory

    def find_course(self) -> Course | None:
        """Return the course at `directory`, or None if there is no longer one."""
        try:
            return Course(self.directory)
        except GraderError:
            return None

    def format_location(self) -> str:
        return "the built-in course" if self.directory is None else f"the course at {self.directory}"


def is_builtin_course(course: Course) -> bool:
    return course.directory == get_builtin_course_directory().resolve()


def compute_fingerprints(course: Course) -> dict[str, str]:
    """Return the fingerprint of each exercise that parses. No code of the course runs."""
    fingerprints = {}
    for exercise in course.exercises:
        with suppress(SyntaxError, ValueError, OSError):  # A half-written exercise must not block the others.
            fingerprints[exercise.name] = get_fingerprint(exercise.directory)
    return fingerprints
