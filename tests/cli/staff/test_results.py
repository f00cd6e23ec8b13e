import csv
import json
import zipfile

import openpyxl
import pytest

from grader.errors import GraderError
from tests.support.gradebook import CANVAS_EXPORT, SIGMOID_SOURCE, parse_csv
from tests.support.samples import write_files

EXPORT_CANVAS = ["export", "ex2", "--format", "canvas"]
EXPORT_MOODLE = ["export", "ex2", "--format", "moodle"]


def test_csv_export_lists_every_student_and_escapes_formulas(graded_class, invoke_command):
    assert [row[:4] for row in parse_csv(invoke_command("export", "ex2").stdout)] == [
        ["id", "name", "email", "score"],
        ["007", "Example, Ada", "ada@example.org", "100"],
        ["S2", "'=1+1", "bo@example.org", "5"],
        ["S3", "Absent, Cy", "cy@example.org", ""],
        ["S4", "Broken, Di", "di@example.org", ""],
        ["strangered_105", "strangered", "", "100"],
    ]


@pytest.mark.parametrize("command", [["export", "ex2"], ["export"]])
def test_json_and_xlsx_exports_have_equal_scores_and_string_cells(graded_class, invoke_command, tmp_path, command):
    records = json.loads(invoke_command(*command, "--format", "json").stdout)
    invoke_command(*command, "-o", "grades.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "grades.xlsx").active

    expected_scores = [100, 5, None, None, 100]
    assert [record["score"] for record in records] == expected_scores
    assert [cell.value for cell in sheet["D"][1:]] == expected_scores
    assert (sheet["A2"].value, sheet["B3"].value, sheet["B3"].data_type) == ("007", "=1+1", "s")


def test_canvas_export_omits_ungraded_students(graded_class, invoke_command):
    assert parse_csv(invoke_command(*EXPORT_CANVAS).stdout) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "ex2"],
        ["Example, Ada", "101", "007", "ada@example.org", "A", "100"],
        ["'=1+1", "102", "S2", "bo@example.org", "A", "5"],
        ["strangered", "105", "", "", "", "100"],
    ]


def test_canvas_template_gets_scaled_scores_in_any_column_order(graded_class, invoke_command, tmp_path):
    result = invoke_command(*EXPORT_CANVAS, "--template", "canvas.csv")
    assert [(row[0], *row[5:]) for row in parse_csv(result.stdout)] == [
        ("Student", "Homework ex2 (555)"),
        ("    Points Possible", "20.00"),
        ("Example, Ada", "20.00"),
        ("'=1+1", "1.00"),
    ]
    assert "strangered_105 has a grade but is left out" in result.stderr
    assert "in 'Homework ex2 (555)'" in result.stderr

    with (tmp_path / "reversed.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row[::-1] for row in parse_csv(CANVAS_EXPORT))
    assert invoke_command(*EXPORT_CANVAS, "--template", "reversed.csv").stdout == result.stdout


@pytest.mark.parametrize(("options", "expected_score"), [([], "100"), (["--template", "canvas.csv"], "20.00")])
def test_linked_submission_is_exported_with_the_students_canvas_id(
    graded_class, invoke_command, options, expected_score
):
    invoke_command("roster", "link", "strangered_105", "S3")
    rows = parse_csv(invoke_command(*EXPORT_CANVAS, *options).stdout)
    assert ["Absent, Cy", "103", "S3", "cy@example.org", "A", expected_score] in rows


def test_moodle_export_identifies_students_by_email(graded_class, invoke_command):
    assert [row[:2] for row in parse_csv(invoke_command(*EXPORT_MOODLE).stdout)] == [
        ["Email address", "ex2"],
        ["ada@example.org", "100"],
        ["bo@example.org", "5"],
    ]


def test_moodle_template_keeps_its_number_format_and_manual_comments(graded_class, invoke_command, tmp_path):
    header = "Identifier;Email address;Grade;Maximum Grade;Last modified (grade);Feedback comments\n"
    worksheet = (
        f"\ufeff{header}Participant 1;ada@example.org;;10,00;-;Well done\n"
        "Participant 2;bo@example.org;;10,00;-;\n"
        "Participant 3;cy@example.org;7;10,00;-;\n"
    )
    write_files(tmp_path, {"worksheet.csv": worksheet})
    assert invoke_command(*EXPORT_MOODLE, "--template", "worksheet.csv").stdout == (
        f"{header}Participant 1;ada@example.org;10,00;10,00;-;Well done\n"
        "Participant 2;bo@example.org;0,50;10,00;-;Score: 5 / 100. Parts not passed: 2, 3, 4, 5, 6.\n"
    )


def test_moodle_grades_and_feedback_need_no_roster(invoke_command, run_grader, course, tmp_path):
    files = {
        "Li Wei_1_assignsubmission_file/ex2.py": course.find_exercise("ex2").read_source("reference"),
        "Li Wei_2_assignsubmission_file/ex2.py": SIGMOID_SOURCE,
    }
    write_files(tmp_path / "moodle", files)
    worksheets = {
        "matching.csv": "Identifier,Grade,Maximum grade\nParticipant 2,,100.00\nParticipant 1,,100.00\n",
        "other.csv": "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Someone Else,,100.00\n",
    }
    write_files(tmp_path, worksheets)
    assert run_grader("grade", "ex2", "moodle").returncode == 0

    _, *rows = parse_csv(invoke_command(*EXPORT_MOODLE, "--template", "matching.csv").stdout)
    assert [row[:2] for row in rows] == [["Participant 2", "5.00"], ["Participant 1", "100.00"]]
    with pytest.raises(GraderError, match="use --template"):  # The numbers may be groups' ids.
        invoke_command("export", "--format", "moodle")
    with pytest.raises(GraderError, match="no row for them"):
        invoke_command(*EXPORT_MOODLE, "--template", "other.csv")

    invoke_command("feedback", "ex2", "-o", "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == [name.replace("ex2.py", "feedback.txt") for name in files]


@pytest.mark.parametrize(
    ("command", "filename", "expected_message"),
    [
        (["export"], "gradebook.db", "the gradebook itself"),
        (["feedback", "ex2"], "submissions.zip", "would be lost"),
        ([*EXPORT_CANVAS, "--template", "canvas.csv"], "canvas.csv", "is an input"),
    ],
)
def test_output_does_not_overwrite_an_input(
    graded_class, invoke_command, tmp_path, command, filename, expected_message
):
    original_contents = (tmp_path / filename).read_bytes()
    with pytest.raises(GraderError, match=expected_message):
        invoke_command(*command, "-o", filename)
    assert (tmp_path / filename).read_bytes() == original_contents


def test_feedback_overwrites_an_earlier_feedback_archive(graded_class, invoke_command):
    for _ in range(2):
        assert "Wrote 4" in invoke_command("feedback", "ex2", "-o", "feedback.zip").stdout


def test_feedback_shows_final_scores_and_omits_override_reasons(graded_class, invoke_command, tmp_path):
    invoke_command("override", "ex2", "007", "90", "--reason", "private remark")
    invoke_command("feedback", "ex2")
    files = {path.name: path.read_text() for path in (tmp_path / "feedback-ex2").iterdir()}
    assert len(files) == 4
    assert "private remark" not in str(files)
    assert "Score: 90 / 100" in files["exampleada_101_1_feedback.txt"]
    assert "was not graded" in files["brokendi_104_3_feedback.txt"]


def test_stats_report_pass_counts_and_missing_students(graded_class, invoke_command):
    invoke_command("override", "ex2", "007", "90", "--reason", "appeal")
    stats = json.loads(invoke_command("stats", "ex2", "--json").stdout)
    assert [part["passed"] for part in stats["parts"]] == [3, 2, 2, 2, 2, 2]
    assert (stats["mean"], stats["not_submitted"], stats["not_on_roster"]) == (65, ["S3"], ["strangered_105"])
    assert "S3  Absent, Cy" in invoke_command("stats").stdout


def test_override_clears_the_not_graded_warning(graded_class, invoke_command):
    assert "S4: Not graded" in invoke_command("stats", "ex2").stderr
    invoke_command("override", "ex2", "S4", "85", "--reason", "graded manually")
    assert "Not graded" not in invoke_command("stats", "ex2").stderr
