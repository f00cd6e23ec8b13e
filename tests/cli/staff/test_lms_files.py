"""The round trip of an LMS's files: download, `grade`, and the grade file and feedback archive to upload."""

import csv
import zipfile
from pathlib import Path

import pytest

from grader.classroom.similarity.selection import select_submissions
from grader.errors import GraderError
from tests.support.gradebook import parse_csv

ON_TIME = "Monday, 4 March 2030, 11:59 PM"
TWO_DAYS_LATE = "Wednesday, 6 March 2030, 9:15 AM"
SUBMITTED, DRAFT = "Submitted for grading -  - ", "Draft (not submitted) -  - "
ENGLISH_HEADER = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
DUTCH_HEADER = (
    "Identificatie,Volledige naam,E-mailadres,Toestand,Groep,Cijfer,Maximumcijfer,Wijzigbaar,"
    "Gewijzigd (inzending),Gewijzigd (cijfer),Opmerkingen"
)
CANVAS_GRADES = """Student,ID,SIS User ID,SIS Login ID,Section,ex2 (5)
    Points Possible,,,,,100
"Example, Ada",101,S1,ada,A,
"Sample, Bo",102,S2,bo,A,
"Mock, Cy",103,S3,cy,A,
"""
CANVAS_GROUPS = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
Ada Example,101,S1,ada,A,Red Pandas,7,
Bo Sample,102,S2,bo,A,Red Pandas,7,
Cy Mock,103,S3,cy,A,,,
"""


def build_row(number, name, group=None, time=ON_TIME, status=SUBMITTED, editable="Yes", graded_at="-"):
    return [number, name, f"u{number}@example.org", status, group, "", "100.000", editable, time, graded_at, ""]


def write_worksheet(*rows, header=ENGLISH_HEADER, word="Participant"):
    """Write worksheet.csv, which has a group column if the first row has a group."""
    table = [header.split(","), *([f"{word} {number}", *cells] for number, *cells in rows)]
    if rows[0][4] is None:
        table = [row[:4] + row[5:] for row in table]
    with open("worksheet.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(table)


def write_download(staff, scores_by_name):
    staff.write({f"download/{name}_assignsubmission_file/ex2.py": score for name, score in scores_by_name.items()})


def export_worksheet(staff):
    """Return the grades by participant number, and the warnings."""
    result = staff.run("export", "ex2", "--format", "moodle", "--template", "worksheet.csv")
    _, *rows = parse_csv(result.stdout)
    return {int(row[0].split()[-1]): float(row[-6]) for row in rows}, result.stderr


def export_feedback(staff):
    """Return the archive's texts by path, and the warnings."""
    warnings = staff.run("feedback", "ex2", "-o", "feedback.zip").stderr
    with zipfile.ZipFile("feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, warnings


def set_deadline(staff):
    staff.run("deadline", "ex2", "2030-03-04 23:59", "--tz", "Europe/Amsterdam", "--penalty", 10)


def get_line(text, phrase):
    [line] = [line for line in text.splitlines() if phrase in line]
    return line


@pytest.fixture(params=[{}, {"header": DUTCH_HEADER, "word": "Deelnemer"}], ids=["english", "dutch"])
def moodle_groups(staff, request):
    """Participant 7 is not in group 7, and two students have the same name."""
    write_download(staff, {"Red Pandas_7": 100, "Ramp;D_8": 5})
    rows = [build_row(7, "Al Kim", "R&D"), build_row(8, "Al Kim", "Red_Pandas"), build_row(9, "Cy Mock", "Red_Pandas")]
    write_worksheet(*rows, build_row(10, "Di Stub", "Idle", time="-"), **request.param)
    staff.run("roster", "import", "worksheet.csv")


@pytest.mark.parametrize("worksheet", [None, "worksheet.csv"])
def test_every_member_of_a_moodle_group_gets_its_grade(staff, moodle_groups, worksheet):
    staff.grade("download", worksheet=worksheet)

    assert export_worksheet(staff)[0] == {7: 5, 8: 100, 9: 100}


@pytest.mark.parametrize("worksheet", [None, "worksheet.csv"])
def test_excused_member_does_not_get_the_groups_grade(staff, moodle_groups, worksheet):
    staff.grade("download", worksheet=worksheet)
    staff.run("excuse", "ex2", "u9@example.org", "--reason", "ill")

    assert export_worksheet(staff)[0] == {7: 5, 8: 100}


def test_group_id_is_never_exported_as_a_participant_number(staff):
    write_download(staff, {"Red Pandas_7": 100})
    staff.grade("download")

    with pytest.raises(GraderError, match="use --template"):
        staff.run("export", "ex2", "--format", "moodle")


def test_members_have_their_own_grades_and_share_one_feedback_file(staff, moodle_groups):
    staff.grade("download", worksheet="worksheet.csv")
    staff.run("override", "ex2", "u8@example.org", 40, "--reason", "absent")

    assert export_worksheet(staff)[0] == {7: 5, 8: 40, 9: 100}
    texts, _ = export_feedback(staff)
    assert sorted(texts) == [f"{name}_assignsubmission_file/feedback.txt" for name in ("Ramp;D_8", "Red Pandas_7")]
    assert "Score: 100 / 100." in texts["Red Pandas_7_assignsubmission_file/feedback.txt"]
    assert staff.list_items() == []
    with select_submissions(staff.exercise, [], "gradebook.db") as selection:
        assert sorted(selection.loaders) == ["Ramp;D_8", "Red Pandas_7"]


def test_group_is_never_recorded_both_with_and_without_its_members(staff, moodle_groups):
    staff.grade("download")
    with pytest.raises(GraderError, match="grader imports undo 1"):
        staff.grade("download", worksheet="worksheet.csv")

    staff.run("imports", "undo", 1)
    assert staff.grade("download", worksheet="worksheet.csv") == ["recorded"] * 3
    with pytest.raises(GraderError, match="Pass --worksheet again"):
        staff.grade("download")


@pytest.mark.parametrize(
    ("scores_by_name", "row"),
    [
        ({"Ada Example_1": 5}, build_row(1, "Bo Sample")),
        ({"Team A_1": 5, "Team A_2": 5}, build_row(1, "Bo Sample", "Team A")),
    ],
    ids=["other assignment", "ambiguous group"],
)
def test_submission_without_a_single_match_in_the_worksheet_is_refused(staff, scores_by_name, row):
    write_download(staff, scores_by_name)
    write_worksheet(row)

    with pytest.raises(GraderError, match="no single participant or group for"):
        staff.grade("download", worksheet="worksheet.csv")


@pytest.fixture
def late_and_draft(staff):
    write_download(staff, {"Ada_1": 100, "Bo_2": 100, "Cy_3": 100})
    write_worksheet(build_row(1, "Ada"), build_row(2, "Bo", time=TWO_DAYS_LATE), build_row(3, "Cy", status=DRAFT))
    set_deadline(staff)


def test_worksheet_makes_a_submission_late_and_leaves_a_draft_ungraded(staff, late_and_draft, run_grader):
    assert run_grader("grade", "ex2", "download", "--worksheet", "worksheet.csv").returncode == 0

    assert export_worksheet(staff)[0] == {1: 100, 2: 80}
    assert [(item["kind"], item["student"]) for item in staff.list_items()] == [("draft", "Cy_3")]

    staff.grade("download", worksheet="worksheet.csv", include_drafts=True)
    assert export_worksheet(staff)[0] == {1: 100, 2: 80, 3: 100}
    assert staff.list_items() == []


def test_later_worksheet_gives_stored_attempts_their_times_until_it_is_undone(staff, late_and_draft):
    staff.grade("download")
    assert [item["kind"] for item in staff.list_items()] == ["late_unknown"]
    with pytest.raises(GraderError, match=r"shows that Bo submitted after the deadline.*--worksheet"):
        export_worksheet(staff)

    assert staff.grade("download", worksheet="worksheet.csv") == ["duplicate", "duplicate", "draft"]
    grades, warnings = export_worksheet(staff)
    assert grades == {1: 100, 2: 80}
    assert get_line(warnings, "These drafts").endswith(": Cy.")

    staff.run("imports", "undo", 2)
    assert staff.get_scores()["Bo_2"] == 100


def test_same_files_submitted_again_late_keep_their_earlier_time(staff):
    write_download(staff, {"Ada_1": 100})
    set_deadline(staff)
    statuses = []
    for time in (ON_TIME, TWO_DAYS_LATE, TWO_DAYS_LATE):
        write_worksheet(build_row(1, "Ada", time=time))
        statuses += staff.grade("download", worksheet="worksheet.csv")

    assert statuses == ["recorded", "recorded", "duplicate"]
    assert staff.get_scores() == {"Ada_1": 100}


def test_export_names_the_students_whose_grades_moodle_may_ignore(staff):
    write_download(staff, {"Ada_1": 5, "Bo_2": 5, "Cy_3": 5})
    write_worksheet(build_row(1, "Ada", graded_at=ON_TIME), build_row(2, "Bo", editable="No"), build_row(3, "Cy"))
    staff.grade("download")
    staff.run("override", "ex2", "Cy_3", 0, "--reason", "copied")

    grades, warnings = export_worksheet(staff)

    assert grades == {1: 5, 2: 5, 3: 0}
    assert 'tick "Allow updating records' in warnings
    assert get_line(warnings, "Without that option").endswith(": Ada.")
    assert get_line(warnings, "locked or overridden").endswith(": Bo.")
    assert get_line(warnings, "a grade of 0").endswith(": Cy.")


def test_feedback_for_moodles_default_group_is_reported_as_undeliverable(staff):
    write_download(staff, {"Default group": 5, "Team A_1": 5})
    write_worksheet(build_row(1, "Ada", "Default group"), build_row(2, "Bo", "Team A"))
    staff.run("roster", "import", "worksheet.csv")
    staff.grade("download", worksheet="worksheet.csv")

    assert "will not deliver the feedback files of u1@example.org:" in export_feedback(staff)[1]


@pytest.fixture
def canvas_roster(staff):
    Path("canvas.csv").write_text(CANVAS_GRADES)
    Path("groups.csv").write_text(CANVAS_GROUPS)
    staff.run("roster", "import", "canvas.csv")


def test_every_member_of_a_canvas_group_gets_its_latest_grade(staff, canvas_roster, run_grader):
    staff.write({"new/redpandas_102_9002_ex2.py": 5, "old/redpandas_102_9001_ex2.py": 100})
    staff.write({"old/mockcy_103_9000_ex2.py": 100})
    staff.run("deadline", "ex2", "2030-03-04", "--count", "latest")

    assert run_grader("grade", "ex2", "new", "--groups", "groups.csv").returncode == 0
    staff.grade("old", groups="groups.csv")

    assert staff.get_scores() == {"S1": 5, "S2": 5, "S3": 100}
    assert staff.list_items() == []
    assert sorted(export_feedback(staff)[0]) == ["mockcy_103_9000_feedback.txt", "redpandas_102_9002_feedback.txt"]


def test_canvas_members_with_their_own_entries_keep_their_own_grades(staff, canvas_roster):
    staff.write({"download/exampleada_101_1_ex2.py": 100, "download/samplebo_102_2_ex2.py": 5})
    staff.grade("download", groups="groups.csv")

    assert staff.get_scores() == {"S1": 100, "S2": 5, "S3": None}


@pytest.mark.parametrize("options", [[], ["--template", "canvas.csv"]])
def test_canvas_group_without_its_member_list_is_reported(staff, canvas_roster, options):
    staff.write({"download/redpandas_102_9002_ex2.py": 5, "download/mockcy_103_9000_ex2.py": 5})
    staff.grade("download")

    warnings = staff.run("export", "ex2", "--format", "canvas", *options).stderr

    assert get_line(warnings, "redpandas_102").endswith("These students have none: S1.")
    assert [item["kind"] for item in staff.list_items()] == ["group"]


def test_canvas_feedback_has_two_ids_first_or_is_reported_as_undeliverable(staff, canvas_roster):
    staff.write({"download/exampleada_101_text.html": "<p>Hello</p>", "download/team_1_102_9002_ex2.py": 5})
    staff.grade("download")

    texts, warnings = export_feedback(staff)

    assert "team1_102_9002_feedback.txt" in texts
    assert "Canvas will not deliver the feedback files of S1:" in warnings


def test_canvas_export_names_a_directory_that_is_not_on_the_roster(staff, canvas_roster):
    staff.write({"class/ada/ex2.py": 5, "class/zed/ex2.py": 5})
    staff.grade("class")

    warnings = staff.run("export", "ex2", "--format", "canvas").stderr

    assert get_line(warnings, "Canvas will ignore").endswith(": zed.")


@pytest.mark.parametrize(
    ("names", "expected_ids"),
    [
        (["cs101-ex2-ada"], ["ada"]),
        (["cs101-logistic-ada", "cs101-logistic-mary-bo", "zed"], ["ada", "mary-bo", "zed"]),
        (["cs101-ex2-mary-bo", "cs101-ex2-mary-ann"], ["mary-ann", "mary-bo"]),
        (["ada", "zed-bo"], ["ada", "zed-bo"]),
    ],
)
def test_shared_prefix_of_directories_is_ignored(staff, names, expected_ids):
    staff.import_roster("ada,A A\nbo,B B\nmary-bo,M B\nmary-ann,M A\n")
    staff.write({f"class/{name}/ex2.py": 5 for name in names})
    staff.grade("class")

    assert sorted(student_id for student_id, score in staff.get_scores().items() if score) == expected_ids
