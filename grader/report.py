"""The result of grading one submission, and its JSON format."""

from enum import StrEnum
from typing import Any, NamedTuple, Self

FORMAT_VERSION = 1
PASSED_FEEDBACK = "Nice work!"


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    LIMIT = "limit"
    MISSING = "missing"
    GRADER_ERROR = "grader_error"


class SourceLocation(NamedTuple):
    file: str
    line: int  # In a notebook, within the cell.
    cell: int | None = None  # Counts the code cells of a notebook from 1.

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.cell is None else f"{self.file}:cell {self.cell}:{self.line}"

    def to_dict(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line} | ({} if self.cell is None else {"cell": self.cell})

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(data["file"], data["line"], data.get("cell"))


class PartResult(NamedTuple):
    """The field names are public: `grader.check` returns these objects."""

    number: int
    name: str
    function: str
    score: int
    max_score: int
    status: Status
    mistake: str | None = None
    feedback: str = ""
    file: str | None = None
    example: dict[str, str] | None = None  # A failed case as label -> text: each input, then "expected" and "got".
    printed: str = ""
    warning: str = ""
    location: SourceLocation | None = None  # Of the fault, if it is known.

    @property
    def passed(self) -> bool:
        return self.status == Status.PASSED

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, attribute) for key, attribute in _PART_ATTRIBUTES.items()} | {
            "status": str(self.status),
            "location": self.location.to_dict() if self.location else None,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Ignore keys that a later release added, and use the default for keys that an earlier release lacked."""
        values = {attribute: data[key] for key, attribute in _PART_ATTRIBUTES.items() if key in data}
        values["status"] = Status(values["status"])
        if location := data.get("location"):
            values["location"] = SourceLocation.from_dict(location)
        return cls(**values)


# JSON key -> attribute of PartResult.
_PART_ATTRIBUTES = {
    "number": "number",
    "name": "name",
    "function": "function",
    "score": "score",
    "max_score": "max_score",
    "status": "status",
    "mistake": "mistake",
    "feedback": "feedback",
    "file": "file",
    "example": "example",
    "printed": "printed",
    "warning": "warning",
}


class Report(NamedTuple):
    exercise: str
    title: str
    seed: int
    parts: list[PartResult]
    notes: list[str]
    student: str | None = None
    fingerprint: str | None = None  # Of the exercise that produced this report. None in reports from release 1.0.0.

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    @property
    def max_score(self) -> int:
        return sum(part.max_score for part in self.parts)

    @property
    def has_grader_error(self) -> bool:
        """Whether the grader failed. Such a report is retried, and is never recorded as a score."""
        return any(part.status == Status.GRADER_ERROR for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "exercise": self.exercise,
            "student": self.student,
            "score": self.score,
            "max_score": self.max_score,
            "title": self.title,
            "seed": self.seed,
            "fingerprint": self.fingerprint,
            "notes": self.notes,
            "parts": [part.to_dict() for part in self.parts],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(
            exercise=data["exercise"],
            title=data["title"],
            seed=data["seed"],
            parts=[PartResult.from_dict(part) for part in data["parts"]],
            notes=data["notes"],
            student=data["student"],
            fingerprint=data.get("fingerprint"),
        )
