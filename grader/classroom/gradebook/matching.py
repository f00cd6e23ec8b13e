"""Matching of submitters to roster students.

An ambiguous submitter stays unmatched: staff are told about that, whereas a wrong match would go unnoticed.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from grader.classroom.gradebook.students import Student, normalize_identifier


class Submitter(NamedTuple):
    """The author of an exercise's submissions, as a download identifies them."""

    submitter_key: str
    name: str
    lms: str | None = None
    lms_id: str | None = None
    feedback_filename_prefix: str = ""
    id: int = 0  # `id` and `student_id` are 0 until the submitter is stored.
    student_id: int = 0
    linked: bool = False  # Whether staff chose the student, with `grader roster link`.
    error_message: str | None = None  # Why the latest submission has no score.
    error_kind: str | None = None
    is_withdrawn: bool = False  # Whether every import that listed the submitter was undone.

    @property
    def group_key(self) -> str:
        """The key of the group whose submission this member shares, or ""."""
        return self.submitter_key.rpartition("/")[0] if self.lms and self.lms_id else ""


class _IndexKind(StrEnum):
    EXACT_ID = auto()
    NORMALIZED_ID = auto()
    EMAIL_LOCAL_PART = auto()
    CANVAS_ID = auto()
    MOODLE_ID = auto()
    ACCENTED_NAME = auto()
    UNACCENTED_NAME = auto()


class _Match(NamedTuple):
    submitter: Submitter
    student_id: int
    is_certain: bool


def build_member_key(group_key: str, member_key: str) -> str:
    return f"{group_key}/{member_key.replace('/', ' ')}"


def get_directory_name(submitter_key: str) -> str:
    """Return `submitter_key` without the path that distinguishes it from a namesake's."""
    return submitter_key.rpartition("/")[2]


def split_words(text: str, *, keep_accents: bool = False) -> list[str]:
    if not keep_accents and not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", normalize_identifier(text))


def normalize_name(text: str, *, keep_accents: bool = False) -> str:
    return "".join(split_words(text, keep_accents=keep_accents))


def list_name_spellings(name: str, *, keep_accents: bool = False) -> set[str]:
    """Return each rotation of the words of `name`, concatenated. One of them is Canvas's surname-first form."""
    words = split_words(name, keep_accents=keep_accents)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def parse_participant_number(identifier: str) -> str:
    """Return "4021" for Moodle's `Participant 4021` in any language, or "" if `identifier` has no number."""
    numbers: list[str] = re.findall(r"\d+", identifier)
    return numbers[-1] if numbers else ""


def is_participant(submitter: Submitter, name: str, identifiers: list[str]) -> bool:
    """Whether the submitter's Moodle number belongs to the person with `name` and `identifiers`.

    The number alone is not enough: it may identify a group, or a different person in another assignment.
    """
    if _contains_name(submitter.name, name):
        return True
    return normalize_name(get_directory_name(submitter.submitter_key)) in map(normalize_name, identifiers)


def may_be_group(submitter: Submitter, student: Student) -> bool:
    """Whether a Canvas entry has the id of `student` and another name, which is how Canvas names a group's."""
    if submitter.lms != "canvas" or submitter.group_key or submitter.linked or not student.on_roster:
        return False
    words = [word for word in split_words(student.name) if not word.isdigit()]
    return bool(words) and not any(word in normalize_name(submitter.name) for word in words if word.isalpha())


class Matcher:
    """An index of the roster by each identifier that a download may use."""

    def __init__(self, roster: Iterable[Student]) -> None:
        self._index: dict[tuple[_IndexKind, str], set[Student]] = defaultdict(set)
        for student in roster:
            aliases = student.aliases
            alias_ids = [*aliases.get(kind, ()) for kind in ("sis", "login", "github", "other")]
            identifiers = [student.roster_id, student.email, *alias_ids]
            values_by_kind: dict[_IndexKind, Iterable[str]] = {
                _IndexKind.EXACT_ID: identifiers,
                _IndexKind.NORMALIZED_ID: map(normalize_identifier, identifiers),
                _IndexKind.EMAIL_LOCAL_PART: [normalize_identifier(student.email).partition("@")[0]],
                _IndexKind.CANVAS_ID: aliases.get("canvas", []),
                _IndexKind.MOODLE_ID: map(parse_participant_number, aliases.get("moodle", [])),
                _IndexKind.ACCENTED_NAME: list_name_spellings(student.name, keep_accents=True),
                _IndexKind.UNACCENTED_NAME: list_name_spellings(student.name),
            }
            for kind, values in values_by_kind.items():
                for value in filter(None, values):
                    self._index[kind, value].add(student)

    def is_roster_id(self, directory_name: str) -> bool:
        """Whether `directory_name` is an id, email or login of exactly one student."""
        return self.find_student([directory_name]) is not None

    def find_student(self, identifiers: Iterable[str]) -> Student | None:
        """Return the student who has the first of `identifiers` that is exactly one student's id, email or login."""
        for identifier in identifiers:
            if len(students := self._get_students(_IndexKind.NORMALIZED_ID, normalize_identifier(identifier))) == 1:
                return next(iter(students))
        return None

    def match_submitters(self, submitters: Collection[Submitter], exercise_name: str) -> dict[str, int]:
        """Return student ids by submitter key, omitting unmatched submitters."""
        match_groups = defaultdict(list)
        shared_prefixes = _find_shared_prefixes(submitters)
        for submitter in submitters:
            match = self._find_match(submitter, exercise_name)
            if match := match or self._find_match_after_prefix(submitter, exercise_name, shared_prefixes):
                match_groups[match.student_id, submitter.lms, submitter.is_withdrawn].append(match)
        # Two inexact matches to one student may be two people, so only one that is already stored is kept.
        return {
            match.submitter.submitter_key: match.student_id
            for matches in match_groups.values()
            for match in matches
            if match.is_certain or len(matches) == 1 or match.submitter.student_id == match.student_id
        }

    def _find_match(self, submitter: Submitter, exercise_name: str) -> _Match | None:
        if submitter.linked:
            return _Match(submitter, submitter.student_id, is_certain=True)
        candidates = self._find_by_id(submitter)
        is_certain = len(candidates) == 1
        if not is_certain:
            candidates = next(filter(None, self._iter_inexact_candidates(submitter, exercise_name)), set())
        if len(candidates) != 1:
            return None
        [student] = candidates
        return _Match(submitter, student.id, is_certain)

    def _find_match_after_prefix(
        self, submitter: Submitter, exercise_name: str, shared_prefixes: set[str]
    ) -> _Match | None:
        """Match the end of a name such as cs101-ex2-ada, after a prefix that is shared or ends in `exercise_name`."""
        for prefix in _list_prefixes(submitter):
            if prefix in shared_prefixes or split_words(prefix)[-1:] == [normalize_identifier(exercise_name)]:
                name = submitter.name.removeprefix(prefix)
                if match := self._find_match(Submitter(name, name), exercise_name):
                    return _Match(submitter, match.student_id, is_certain=False)
        return None

    def _get_students(self, kind: _IndexKind, value: str | None) -> set[Student]:
        return self._index.get((kind, value or ""), set())

    def _find_by_id(self, submitter: Submitter) -> set[Student]:
        lms_id = submitter.lms_id
        if submitter.lms in (None, "blackboard"):
            return self._get_students(_IndexKind.EXACT_ID, lms_id or get_directory_name(submitter.submitter_key))
        if submitter.lms == "moodle":
            return {
                student
                for student in self._get_students(_IndexKind.MOODLE_ID, lms_id)
                if is_participant(submitter, student.name, student.aliases["moodle"])
            }
        if submitter.lms == "canvas" and (students := self._get_students(_IndexKind.CANVAS_ID, lms_id)):
            return students
        # An LMS's internal id may equal another student's roster id by chance, so the name must match too.
        return {
            student
            for student in self._get_students(_IndexKind.EXACT_ID, lms_id)
            if not student.name or _contains_name(submitter.name, student.name)
        }

    def _iter_inexact_candidates(self, submitter: Submitter, exercise_name: str) -> Iterator[set[Student]]:
        """Yield sets of candidates, in decreasing order of reliability."""
        name, login = submitter.name, ""
        if submitter.lms is None:
            exercise_pattern = re.escape(exercise_name)
            name = re.sub(rf"(?i)^{exercise_pattern}[ _-]+|[ _-]+{exercise_pattern}$", "", name)
            login = normalize_identifier(name)
        elif submitter.lms == "blackboard":
            login = normalize_identifier(submitter.lms_id or "")
        yield self._get_students(_IndexKind.NORMALIZED_ID, login)

        email_matches = self._get_students(_IndexKind.EMAIL_LOCAL_PART, login)
        for kind, keep_accents in ((_IndexKind.ACCENTED_NAME, True), (_IndexKind.UNACCENTED_NAME, False)):
            students = self._get_students(kind, normalize_name(name, keep_accents=keep_accents)) | email_matches
            # A student whose Canvas id is known would have matched by that id.
            yield {student for student in students if not (submitter.lms == "canvas" and "canvas" in student.aliases)}

        # An id together with its student's name, as in S001_Ada_Example.
        tokens = {*re.split(r"[\s_,()]+", name), *re.split(r"[\s_,()-]+", name)}
        yield {
            student
            for token in tokens
            for student in self._get_students(_IndexKind.NORMALIZED_ID, normalize_identifier(token))
            if _contains_name(name.replace(token, "", 1), student.name)
        }


def _list_prefixes(submitter: Submitter) -> list[str]:
    """Return the prefixes of a directory's name that end in a separator, shortest first."""
    name = "" if submitter.lms else submitter.name
    return [name[: separator.end()] for separator in re.finditer(r"[ _-]+", name)]


def _find_shared_prefixes(submitters: Iterable[Submitter]) -> set[str]:
    """Return the prefixes that most directories have. A stray directory does not hide them."""
    directories = [submitter for submitter in submitters if not submitter.lms and not submitter.is_withdrawn]
    prefix_counts = Counter(*_list_prefixes(submitter) for submitter in directories)
    return {prefix for prefix, count in prefix_counts.items() if count > max(1, len(directories) / 2)}


def _contains_name(text: str, name: str) -> bool:
    normalized_text = normalize_name(text)
    return any(spelling in normalized_text for spelling in list_name_spellings(name))
