"""Moodle's grading worksheet, which has what a download lacks: group members, submission times and draft status."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

lazy from dateparser.date import DateDataParser

from grader.classroom.gradebook.matching import Submitter, is_participant, normalize_name, parse_participant_number
from grader.classroom.gradebook.merge import RosterEntry
from grader.classroom.lms.grade_file import read_template
from grader.classroom.roster.reader import parse_entry
from grader.classroom.roster.spreadsheets import normalize_cell
from grader.classroom.roster.table import MissingHeaderError, RosterField
from grader.classroom.roster.worksheet_columns import STATUS_SEPARATOR, find_columns
from grader.errors import GraderError

# Of the statuses, only a draft's has a remark in parentheses: "Draft (not submitted)", "Entwurf (nicht abgegeben)".
_DRAFT_PATTERN = re.compile(r"^Draft\b|[(（].+[)）]")
_NO_PATTERN = re.compile(r"(?i)n[oe]|non|não|ne[eijm]|nein|nie|nu|ei|hayır|нет|ні|не|όχι|否|いいえ|아니[오요]|لا|לא")
# A download omits these characters from a group's name.
_REMOVED_CHARACTER_PATTERN = re.compile(r"""&?(?:amp|lt|gt|quot);|[&<>"`|':\\/]""")
_NUMERIC_DATE_PATTERN = re.compile(r"(?<![\d./-])\d\d?([./-]) ?\d\d?\1 ?\d{2,4}")
_YEAR_RANGE = range(2000, 2200)  # Excludes the years of other calendars.


class Participant(NamedTuple):
    """A row of a worksheet."""

    cells: list[str]
    entry: RosterEntry
    identifier: str  # Such as "Participant 12".
    group_name: str
    is_draft: bool
    is_locked: bool  # Whether Moodle ignores an uploaded grade.
    has_grade_record: bool  # Whether Moodle already has a grade or feedback.

    @property
    def number(self) -> str:
        return parse_participant_number(self.identifier)

    @property
    def display_name(self) -> str:
        return self.entry.name or self.identifier


class Worksheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.table = read_template(path, RosterField.MOODLE_ID, "Moodle grading worksheet")
        except MissingHeaderError:
            raise GraderError(
                f"{path} is not a Moodle grading worksheet, or its identifiers or the order of its columns were "
                "changed. Download it again."
            ) from None
        rows = [(number, row) for number, row in self.table.rows if parse_participant_number(self._get_identifier(row))]
        self.columns = find_columns(self.table.header, [row for _, row in rows])
        self.participants = [self._parse_row(row_number, row) for row_number, row in rows]
        self._participants_by_number = {participant.number: participant for participant in self.participants}
        self._date_parser: DateDataParser | None = None

    def is_group_assignment(self, submitters: Sequence[Submitter]) -> bool:
        """Whether the numbers in the names of the download that `submitters` came from are groups' ids."""
        if self.columns.group is None or self.columns.has_group_heading:
            return self.columns.has_group_heading
        return not any(self._find_participant(submitter) for submitter in submitters if not submitter.group_key)

    def match_submitters(self, submitters: Sequence[Submitter]) -> dict[str, list[Participant]]:
        """Return, by submitter key, the participant or the group's members. An unmatched submitter is omitted."""
        groups, individuals = [], submitters
        if self.is_group_assignment(submitters):  # A group's id may equal the participant number of anyone.
            groups = [submitter for submitter in submitters if not submitter.group_key]
            individuals = [submitter for submitter in submitters if submitter.group_key]
        return self._match_groups(groups) | {
            submitter.submitter_key: [participant]
            for submitter in individuals
            if (participant := self._find_participant(submitter, trust_number=True))
        }

    def parse_submission_time(self, participant: Participant) -> datetime | None:
        """Return a naive time, in the time zone of the user who downloaded the worksheet."""
        text = _get_cell(participant.cells, self.columns.submitted_at)
        if text in ("", "-"):
            return None
        # One parser serves all rows, because it tries the languages that it has seen first.
        self._date_parser = self._date_parser or DateDataParser(
            settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        )
        # In 04/03/2030, either number could be the month.
        time: datetime | None = (
            None if _NUMERIC_DATE_PATTERN.search(text) else self._date_parser.get_date_data(text).date_obj
        )
        if time is None or time.year not in _YEAR_RANGE or time.tzinfo:
            raise GraderError(
                f"{self.path}, row {participant.entry.row_number}: the submission time {text!r} is ambiguous or "
                "invalid. Use the worksheet as Moodle wrote it, or download it again with Moodle's language set to "
                "English."
            )
        return time

    def _find_participant(self, submitter: Submitter, *, trust_number: bool = False) -> Participant | None:
        """With `trust_number`, a row that has no name matches by its number alone."""
        participant = self._participants_by_number.get(submitter.lms_id or "")
        if participant is None or (trust_number and not participant.entry.name):
            return participant
        return participant if is_participant(submitter, participant.entry.name, [participant.identifier]) else None

    def _match_groups(self, groups: list[Submitter]) -> dict[str, list[Participant]]:
        members_by_name = defaultdict(list)
        for participant in self.participants:
            members_by_name[_normalize_group_name(participant.group_name)].append(participant)
        keys_by_name = defaultdict(list)
        for group in groups:
            keys_by_name[_normalize_group_name(group.name)].append(group.submitter_key)
        return {
            keys[0]: members_by_name[name]
            for name, keys in keys_by_name.items()
            if len(keys) == 1 and len({member.group_name for member in members_by_name[name]}) == 1
        }

    def _get_identifier(self, row: list[str]) -> str:
        return self.table.get_cell(row, RosterField.MOODLE_ID)

    def _parse_row(self, row_number: int, row: list[str]) -> Participant:
        status = _get_cell(row, self.columns.status).partition(STATUS_SEPARATOR)[0]
        return Participant(
            cells=row,
            entry=parse_entry(self.table, row_number, row),
            identifier=self._get_identifier(row),
            group_name=_get_cell(row, self.columns.group),
            is_draft=bool(_DRAFT_PATTERN.search(status)),
            is_locked=bool(_NO_PATTERN.fullmatch(_get_cell(row, self.columns.editable))),
            has_grade_record=bool(normalize_name(_get_cell(row, self.columns.graded_at))),
        )


def _get_cell(row: list[str], index: int | None) -> str:
    return "" if index is None else normalize_cell(row[index])


def _normalize_group_name(name: str) -> str:
    """Return the same text for a group's name in the worksheet and in a download, where `R&D_1` is `Ramp;D 1`."""
    return " ".join(_REMOVED_CHARACTER_PATTERN.sub("", html.unescape(name)).replace("_", " ").casefold().split())
