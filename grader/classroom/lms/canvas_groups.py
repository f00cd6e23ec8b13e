"""The CSV file that Canvas exports for a group set."""

from pathlib import Path
from typing import NamedTuple

from grader.classroom.gradebook.matching import normalize_name
from grader.classroom.roster.spreadsheets import normalize_cell
from grader.classroom.roster.table import read_table
from grader.errors import GraderError


class GroupMember(NamedTuple):
    user_id: str
    name: str
    identifiers: tuple[str, ...]  # The SIS id and the login.
    group_name: str


def read_group_members(path: Path) -> list[GroupMember]:
    """Return the students in `path` who are in a group."""
    table = read_table(path)
    headings = list(map(normalize_name, table.header))
    if not {"canvasuserid", "groupname"} <= set(headings):
        raise GraderError(
            f"{path} is not a Canvas group set: it needs the columns canvas_user_id and group_name. In People, open "
            "the group set's tab, choose Import, and download the course roster CSV."
        )
    records = [dict(zip(headings, map(normalize_cell, row))) for _, row in table.rows]
    return [
        GroupMember(
            user_id=record["canvasuserid"],
            name=record.get("name", ""),
            identifiers=(record.get("userid", ""), record.get("loginid", "")),
            group_name=record["groupname"],
        )
        for record in records
        if record["canvasuserid"] and record["groupname"]
    ]
