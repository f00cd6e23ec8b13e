"""Reading of Moodle's grading worksheet, in several languages and with its optional columns."""

from datetime import datetime

import pytest

from grader.classroom.lms.worksheet import Worksheet
from grader.errors import GraderError


def read_worksheet(tmp_path, row):
    """Read a worksheet with one `row`, under headings that are in no known language."""
    path = tmp_path / "worksheet.csv"
    header = ";".join(f"kop{index}" for index in range(row.count(";") + 1))
    path.write_text(f"{header}\n{row}\n", encoding="utf-8")
    return Worksheet(path)


def parse_time(tmp_path, text):
    worksheet = read_worksheet(tmp_path, f"Deelnemer 12;Ada;a@example.org;Ingestuurd;;10,00;Ja;{text};-;")
    return worksheet.parse_submission_time(worksheet.participants[0])


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 4 March 2030, 9:15 PM",
        "maandag, 4 maart 2030, 21:15",
        "Montag, 4. März 2030, 21:15",
        "lunes, 4 de marzo de 2030, 21:15",
        "понедельник, 4 марта 2030, 21:15",
        "maanantaina 4. maaliskuuta 2030, 21.15",
        "2030年 03月 4日(月曜日) 21:15",
        "2030-03-04 21:15",
    ],
)
def test_submission_time_is_read_in_any_language(tmp_path, text):
    assert parse_time(tmp_path, text) == datetime(2030, 3, 4, 21, 15)


@pytest.mark.parametrize("text", ["04/03/2030 21:15", "4 March 2573, 21:15", "4 Xyz 2030, 21:15"])
def test_ambiguous_or_invalid_time_is_refused_with_its_row(tmp_path, text):
    with pytest.raises(GraderError, match=f"row 2: the submission time '{text}'"):
        parse_time(tmp_path, text)


def test_rearranged_worksheet_in_an_unknown_language_is_refused(tmp_path):
    with pytest.raises(GraderError, match="the order of its columns"):
        read_worksheet(tmp_path, "Ada;Deelnemer 12;Ingestuurd;10,00;;Ja;-;-;")


def test_email_address_is_not_taken_for_a_missing_name(tmp_path):
    [participant] = read_worksheet(tmp_path, "Deelnemer 12;a@example.org;Ingestuurd -  - ;;10;Ja;-;-;").participants

    assert (participant.entry.name, participant.entry.email) == ("", "a@example.org")


@pytest.mark.parametrize(
    ("row", "name", "group_name"),
    [
        ("Deelnemer 12;Ada;a@example.org;Concept (niet ingestuurd);;10,00;Nee;-;-;", "Ada", ""),
        (
            "Deelnemer 12;Ada;0042;a@example.org;ICT;Concept (niet) -  - ;Rood;7,5;10;Nee;-;tekst;-;",
            "Ada",
            "Rood",
        ),
        ("Deelnemer 12;Concept (niet) -  - ;;4 maart 2030, 23:59;;Rood;Bo;;10,000;Klaar;Nee;-;-;", "", "Rood"),
        ("参加者12;Ada;下書き（未提出）;;10.00;いいえ;-;-;", "Ada", ""),
    ],
    ids=["plain", "identity fields and online text", "anonymous with workflow", "no email"],
)
def test_columns_are_found_without_their_headings(tmp_path, row, name, group_name):
    worksheet = read_worksheet(tmp_path, row)

    [participant] = worksheet.participants
    assert (participant.number, participant.entry.name, participant.group_name) == ("12", name, group_name)
    assert participant.is_draft and participant.is_locked
    assert participant.cells[worksheet.columns.max_grade].startswith("10")
    assert worksheet.columns.comment == row.count(";")
