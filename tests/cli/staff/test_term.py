"""`assign`, `policy`, `adjust`, `excuse`, `requests`, and the exports of a term.

In `graded_class`, 007 has 100 in ex2, S2 has 5 from a late upload, S3 has nothing, and S4 has an unreadable upload.
"""

import csv
import io
import json
import time
from pathlib import Path

import pytest

from grader.classroom.gradebook.attempts import list_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.regrade_requests import request_regrade
from grader.classroom.roster.spreadsheets import to_xlsx
from grader.errors import GraderError
from tests.support.gradebook import parse_csv
from tests.support.samples import build_module_source, write_files

pytestmark = pytest.mark.usefixtures("graded_class")


@pytest.fixture
def export_column(invoke_command):
    def export_column(column, *arguments):
        rows = csv.DictReader(io.StringIO(invoke_command("export", *arguments).stdout))
        return [row[column] for row in rows][:3]

    return export_column


@pytest.fixture
def two_assignments(invoke_command):
    invoke_command("assign", "ex1")
    invoke_command("assign", "ex2", "--weight", 3)
    invoke_command("override", "ex1", "007", 60, "--reason", "paper")


def test_percent_without_assignments_is_the_share_of_points(export_column):
    assert export_column("percent") == ["100", "5", ""]


def test_total_is_weighted_drops_the_lowest_and_skips_excused_work(invoke_command, export_column, two_assignments):
    assert export_column("percent") == ["90", "3.75", "0"]
    assert "3.75% -> 5%" in invoke_command("excuse", "ex1", "S2").stdout
    invoke_command("policy", "--drop-lowest", 1)

    assert export_column("percent") == ["100", "5", "0"]
    assert export_column("ex1") == ["60", "EX", ""]


@pytest.mark.parametrize("arguments", [("assign", "ex3", "--opens", "2999-01-01"), ("deadline", "ex3", "2999-01-01")])
def test_assignment_that_is_not_open_or_not_due_is_no_zero(invoke_command, export_column, two_assignments, arguments):
    invoke_command("assign", "ex3")
    assert export_column("percent")[0] == "72"
    invoke_command(*arguments)
    assert export_column("percent")[0] == "90"


def test_opening_date_is_the_start_of_the_day_and_other_values_are_kept(invoke_command):
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "Europe/Berlin")
    invoke_command("assign", "ex2", "--max-attempts", 3, "--feedback", "after-due")

    output = invoke_command("assign", "ex2", "--opens", "2030-03-01").stdout

    assert output == "ex2: Opens 2030-03-01 00:00 CET, weight 1, 3 attempts, results after the deadline.\n"
    with pytest.raises(GraderError, match="after its deadline"):
        invoke_command("assign", "ex2", "--opens", "2030-03-06")
    assert invoke_command("assign", "ex2", "--clear").stdout.startswith("Nothing is assigned")


def test_graded_exercise_outside_the_term_gives_a_warning(invoke_command):
    assert "ex2 has submissions but is not assigned" in invoke_command("assign", "ex1").stdout
    assert "ex2 has submissions but is not assigned" in invoke_command("export").stderr


def test_slip_day_cancels_a_late_penalty(invoke_command, export_column):
    invoke_command("deadline", "ex2", "2020-03-05", "--tz", "UTC")
    assert export_column("score", "ex2")[1] == "0"

    invoke_command("policy", "--slip-days", 1)

    assert (export_column("score", "ex2")[1], export_column("slip_days", "ex2")) == ("5", ["0", "1", ""])


def test_adjustments_add_up_and_a_repeat_replaces(invoke_command, export_column):
    for points in (4, 5, 5):
        invoke_command("adjust", "ex2", "007", "--points", points, "--comment", "Bonus")
    invoke_command("adjust", "ex2", "007", "--points", "-2,5", "--part", 2, "--comment", "Style")
    assert (export_column("score", "ex2")[0], export_column("percent")[0]) == ("102.5", "100")
    invoke_command("feedback", "ex2", "-o", "feedback")
    assert "Part 2 adjusted by -2.5: Style" in next(Path("feedback").glob("exampleada*")).read_text()

    invoke_command("adjust", "ex2", "007", "--clear", "--part", 2)

    assert invoke_command("adjust", "ex2").stdout == "007: Adjusted by +5: Bonus\n"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("nobody,1,Good,", "Row 3: There is no student 'nobody'"),
        ("S2,nan,Good,", "Row 3: The points must be a number"),
        ("S2,,Good,", "Row 3: The points must be a number"),
        ("S2,500,Good,", "from -100 to 100"),
        ("S2,1,,", "Row 3: The comment is empty"),
        ("S2,1,Good,9", "has no part 9"),
        ("S2,1,5,Good,1", "more cells than the header"),
        ('S2,1,"Good,\nS3,2,Late,', "unclosed quotation mark"),
        ("007,2,Bonus,", "Row 2 has the same student"),
        ("007,1,Good,1", "Row 3, 007: Part 1 would have more than its 5 points: it scored 5 in attempt"),
        ("S2,-1,Bad,2", "less than 0 points"),
        ("S3,-1,Bad,", "No attempt at ex2 has a score"),
    ],
)
def test_invalid_row_changes_nothing(invoke_command, row, message):
    Path("points.csv").write_text(f"student,points,comment,part\n007,1,Bonus,\n{row}\n")

    with pytest.raises(GraderError, match=message):
        invoke_command("adjust", "ex2", "--from", "points.csv")

    assert invoke_command("adjust", "ex2").stdout == "ex2 has no adjustments.\n"


@pytest.mark.parametrize(
    "data",
    [
        b"student,points,comment,part\n007,-2.5,Style,\nS2,10,Close,2\nS3,,,\n",
        "Week 2\r\n\r\nPart;Comment;Points;ID\r\n;Style;\N{MINUS SIGN}2,5;007\r\n2;Close;+10;S2\r\n".encode("utf-16"),
        to_xlsx("TA", [["id", "points", "comment", "part"], ["007", -2.5, "Style", None], ["S2", 10, "Close", 2]]),
    ],
    ids=["csv", "localized", "xlsx"],
)
def test_spreadsheet_applies_once_and_can_be_cleared(invoke_command, export_column, data):
    Path("points").write_bytes(data)
    for _ in range(2):
        invoke_command("adjust", "ex2", "--from", "points")
        assert export_column("score", "ex2") == ["97.5", "15", ""]

    invoke_command("adjust", "ex2", "--from", "points", "--clear")

    assert export_column("score", "ex2") == ["100", "5", ""]


def test_roster_link_moves_adjustments_and_excusals(invoke_command, export_column):
    invoke_command("adjust", "ex2", "strangered_105", "--points", -7, "--comment", "Style")
    invoke_command("adjust", "ex2", "S3", "--points", 2, "--comment", "Bonus")
    invoke_command("excuse", "ex1", "strangered_105")
    invoke_command("assign", "ex1")

    invoke_command("roster", "link", "strangered_105", "S3")

    assert (export_column("score", "ex2")[2], export_column("ex1")[2]) == ("95", "EX")
    assert "strangered_105" not in invoke_command("roster", "list").stdout


def test_canvas_file_has_every_assignment_and_the_total(invoke_command, two_assignments):
    invoke_command("excuse", "ex1", "S2")
    for _ in range(2):  # An earlier export may be replaced.
        result = invoke_command("export", "--format", "canvas", "--column", "ex1=Week 1", "-o", "upload.csv")

    assert [row[5:] for row in parse_csv(Path("upload.csv").read_text())][:5] == [
        ["Week 1", "ex2", "Term total"],
        ["100", "100", "100"],
        ["60", "100", "90"],
        ["EX", "5", "5"],
        ["", "", "0"],
    ]
    assert "can erase a grade" in result.stderr


def test_canvas_template_keeps_the_cells_that_have_no_grade(invoke_command, two_assignments):
    rows = parse_csv(invoke_command("export", "--format", "canvas", "--template", "canvas.csv").stdout)

    assert rows[0][5:] == ["ex1 (554)", "Homework ex2 (555)", "Term total"]
    cells_by_id = {row[2]: row[5:] for row in rows}
    assert (cells_by_id["007"], cells_by_id["S3"]) == (["60.00", "20.00", "90.00"], ["3.00", "17.00", "0.00"])


def test_moodle_file_has_every_assignment_and_the_total(invoke_command, two_assignments):
    rows = parse_csv(invoke_command("export", "--format", "moodle").stdout)

    assert [row[1:] for row in rows[:2]] == [["ex1", "ex2", "Term total"], ["60", "100", "90"]]


def test_lms_file_of_one_exercise_omits_excused_students_and_warns_of_withheld_results(invoke_command):
    invoke_command("assign", "ex2", "--feedback", "after-due")
    invoke_command("excuse", "ex2", "007")

    result = invoke_command("export", "ex2", "--format", "canvas")

    assert [row[1] for row in parse_csv(result.stdout)] == ["ID", "102", "105"]
    assert "left out: 007" in result.stderr and "3 withheld results" in result.stderr


def test_term_file_has_no_total_for_undecided_work_until_it_is_dismissed(invoke_command):
    invoke_command("assign", "ex2")
    invoke_command("assign", "ex1")
    invoke_command("override", "ex1", "S4", 100, "--reason", "paper")

    def export_totals():
        result = invoke_command("export", "--format", "canvas")
        return {row[1]: row[-1] for row in parse_csv(result.stdout)}, result.stderr

    totals, warnings = export_totals()
    assert "no total until their open items are resolved: S4" in warnings
    [student_key] = [key for key, total in totals.items() if total == ""]
    for line in invoke_command("status", "--json").stdout.splitlines():
        if (item := json.loads(line))["student"] == "S4":
            invoke_command("dismiss", item["id"])
    assert export_totals()[0][student_key] == "50"


def test_subdirectory_named_after_an_absent_student_is_not_merged(invoke_command, run_grader, tmp_path):
    write_files(tmp_path / "late", dict.fromkeys(["S2/ex2.py", "S2/S3/ex2.py", "007/ex2.py"], build_module_source()))

    run_grader("grade", "ex2", "late")

    assert "Its directory S3 is named after S3" in invoke_command("status").stdout


def test_excused_student_is_not_listed_as_missing(invoke_command):
    assert "S3" in json.loads(invoke_command("stats", "ex2", "--json").stdout)["not_submitted"]
    invoke_command("excuse", "ex2", "S3")
    assert "S3" not in json.loads(invoke_command("stats", "ex2", "--json").stdout)["not_submitted"]


def test_regrade_request_is_an_open_item_until_it_is_answered(invoke_command):
    with Gradebook("gradebook.db") as gradebook, gradebook.write() as connection:
        request_regrade(connection, list_attempts(connection)[0], "Part 2\nis \x1b right", time.time())

    def list_request_items():
        items = map(json.loads, invoke_command("status", "--json").stdout.splitlines())
        return [item for item in items if item["kind"] == "regrade_request"]

    [item] = list_request_items()
    assert item["command"] == "grader requests answer 1 TEXT" and "\x1b" not in item["message"]
    with pytest.raises(GraderError, match="waiting for an answer"):
        invoke_command("dismiss", item["id"])

    assert "An answer changes no grade." in invoke_command("requests", "answer", 1, "It is not.").stdout

    assert (list_request_items(), invoke_command("requests", "list").stdout) == ([], "")
    assert json.loads(invoke_command("requests", "list", "--all", "--json").stdout)["answer"] == "It is not."


def test_each_change_is_logged_once_with_its_reason(invoke_command):
    commands = [
        ("assign", "ex2"),
        ("policy", "--slip-days", 2),
        ("adjust", "ex2", "007", "--points", 1, "--comment", "Bonus"),
        ("excuse", "ex2", "S2"),
    ]
    for command in commands * 2:
        invoke_command(*command, "--reason", "syllabus")

    events = map(json.loads, invoke_command("log", "--json").stdout.splitlines())

    assert [event["action"] for event in events if event["reason"] == "syllabus"] == [name for name, *_ in commands]


def test_timezone_of_an_opening_date_applies_to_the_first_deadline(invoke_command):
    assert (
        "2030-03-01 00:00 JST" in invoke_command("assign", "ex2", "--opens", "2030-03-01", "--tz", "Asia/Tokyo").stdout
    )
    assert "Due 2030-03-05 23:59 JST" in invoke_command("deadline", "ex2", "2030-03-05").stdout


def test_sync_reports_the_drops_that_it_applied(invoke_command):
    Path("class.csv").write_text("id\n007\nS2\nS3\n")
    assert "1 dropped and 0 restored." in invoke_command("roster", "import", "class.csv", "--sync", "--yes").stdout
