"""An open item, and the command that resolves it."""

import hashlib
import shlex
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple

from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.students import Student
from grader.course.catalog import Exercise


class ItemKind(StrEnum):
    UNREADABLE = auto()
    UNATTEMPTED = auto()
    GRADER_ERROR = auto()
    INTERRUPTED = auto()
    DRAFT = auto()
    AMBIGUOUS = auto()
    GROUP = auto()
    UNMATCHED = auto()
    LATE_UNKNOWN = auto()
    BEFORE_OPENING = auto()
    STALE = auto()
    STUCK = auto()
    REGRADE_REQUEST = auto()
    LTI_GRADES = auto()
    LTI_ROSTER = auto()
    LTI_USER = auto()


class Command(NamedTuple):
    """A `grader` command. An argument in capitals, such as STUDENT, is for staff to replace."""

    name: str
    arguments: Sequence[str]
    options: Sequence[str] = ()

    def format_for_shell(self, shared_options: Sequence[str] = ()) -> str:
        words = [*self.arguments, *self.options, *shared_options]
        if any(argument.startswith("-") for argument in self.arguments):  # A directory's name may look like an option.
            words = [*self.options, *shared_options, "--", *self.arguments]
        return f"grader {self.name} {shlex.join(words)}"


class OpenItem(NamedTuple):
    kind: ItemKind
    exercise: str  # "" if the item concerns the roster.
    student: Student | None  # None if the item concerns the whole class.
    subject: str  # Identifies what was decided, so that a dismissal does not hide a later problem.
    message: str
    command: Command | None  # None if there is nothing to do but to dismiss the item.

    @property
    def id(self) -> str:
        return f"{self.kind}-{hashlib.sha256(f'{self.exercise} {self.subject}'.encode()).hexdigest()[:10]}"

    @property
    def dismiss_command(self) -> Command:
        if self.kind is ItemKind.REGRADE_REQUEST:
            return Command("requests answer", [self.subject, "The grade is unchanged."])
        return Command("dismiss", [self.id])

    def to_dict(self, shared_options: Sequence[str] = ()) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": str(self.kind),
            "exercise": self.exercise,
            "student": self.student.display_id if self.student else None,
            "message": self.message,
            "command": (self.command or self.dismiss_command).format_for_shell(shared_options),
            "dismiss_command": self.dismiss_command.format_for_shell(shared_options),
        }


class ExerciseRecords(NamedTuple):
    """What the finders share. `students` and `grades` are keyed by student id."""

    exercise: Exercise
    students: dict[int, Student]
    grades: dict[int, Grade]
    submitters: list[Submitter]  # Without the withdrawn ones.

    def has_override(self, student_id: int) -> bool:
        return student_id in self.grades and self.grades[student_id].override is not None
