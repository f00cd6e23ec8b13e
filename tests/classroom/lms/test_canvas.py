"""Canvas's file names and gradebook import."""

import pytest

from grader.classroom.lms import canvas
from grader.classroom.lms.filename import Lms
from grader.errors import GraderError
from tests.support.downloads import (
    ALL_FUNCTIONS_SOURCE,
    NOTEBOOK_JSON,
    PREDICT_SOURCE,
    SIGMOID_SOURCE,
    create_zip,
    get_paths_by_submitter,
    list_paths,
)
from tests.support.gradebook import parse_csv
from tests.support.results import build_results

GRADEBOOK_EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz ex2 (554),Homework ex2 (555)
    Points Possible,,,,,10.00,20.00
Ada,101,S1,ada@example.org,A,1.00,
Bo,102,S2,bo@example.org,A,2.00,EX
Cy,103,S3,cy@example.org,A,3.00,17.00
"""


@pytest.fixture
def template(tmp_path):
    template_path = tmp_path / "canvas.csv"
    template_path.write_text(GRADEBOOK_EXPORT)
    return template_path


@pytest.mark.parametrize("wrapper", ["", "spring/"])
def test_download_is_grouped_by_user(read_files, wrapper):
    files = {
        "exampleada_101_9001_sigmoid-1.py": SIGMOID_SOURCE,
        "exampleada_101_9002_2_predict.py": PREDICT_SOURCE,
        "exampleada_LATE_102_9003_ex2.zip": create_zip({"sigmoid.py": SIGMOID_SOURCE}),
        "team_1_103_9004_x_1_assignsubmission_file_a.py": ALL_FUNCTIONS_SOURCE,
        "LATE_anon_Pq2Rs_9005_a.py": ALL_FUNCTIONS_SOURCE,
        "müllerzoë_104_text.html": "",
        "notes.txt": "",
    }
    download = read_files({wrapper + path: contents for path, contents in files.items()})

    assert [
        (
            submission.submitter_key,
            submission.lms_id,
            submission.is_late,
            submission.feedback_filename_prefix,
            list_paths(submission),
        )
        for submission in download.submissions
    ] == [
        ("anon_Pq2Rs", None, True, "LATE_anon_Pq2Rs_9005_", ["a.py"]),
        ("exampleada_101", "101", False, "exampleada_101_9001_", ["2_predict.py", "sigmoid-1.py"]),
        ("exampleada_102", "102", True, "exampleada_LATE_102_9003_", ["ex2.zip/sigmoid.py"]),
        ("müllerzoë_104", "104", False, "müllerzoë_104_", []),
        ("team_1_103", "103", False, "team_1_103_9004_", ["x_1_assignsubmission_file_a.py"]),
    ]
    assert {submission.lms for submission in download.submissions} == {Lms.CANVAS}
    assert download.skip_messages == [f"{wrapper}notes.txt was skipped: its name does not match Canvas's file names."]


@pytest.mark.parametrize(
    ("name", "user_id", "original_name"),
    [
        ("exampleada_42_9001_20231234_ex2.py", "42", "20231234_ex2.py"),
        ("exampleada_7_9001_555_ex2.py", "7", "555_ex2.py"),
        ("exampleada_LATE_42_9001_2024_ex2.py", "42", "2024_ex2.py"),
        ("group_12_101_9001_ex2.py", "101", "ex2.py"),
        ("pandas_1_LATE_101_9001_ex2.py", "101", "ex2.py"),
    ],
)
def test_ids_are_the_first_two_numbers_after_the_name(name, user_id, original_name):
    filename = canvas.parse_filename(name)

    assert (filename.user_id, filename.original_name) == (user_id, original_name)


def test_notebook_and_its_exported_script_are_one_submission(read_files):
    download = read_files({"ada_101_9001_mine.ipynb": NOTEBOOK_JSON, "ada_101_9002_mine-1.py": SIGMOID_SOURCE})

    assert get_paths_by_submitter(download) == {"ada_101": ["mine-1.py", "mine.ipynb"]}


def test_filled_template_scales_scores_and_omits_excused_and_ungraded_students(template):
    results = build_results(template, {"Ada": 85, "Bo": 100})

    assert parse_csv(canvas.fill_template(results, template, "homework").text) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework ex2 (555)"],
        ["    Points Possible", "", "", "", "", "20.00"],
        ["Ada", "101", "S1", "ada@example.org", "A", "17.00"],
    ]


def test_tab_separated_template_gives_a_comma_separated_file(template):
    results = build_results(template, {"Ada": 85})
    expected_text = canvas.fill_template(results, template, "homework").text
    template.write_text(GRADEBOOK_EXPORT.replace(",", "\t"))

    assert canvas.fill_template(results, template, "homework").text == expected_text


@pytest.mark.parametrize("column", [None, "Exam"])
def test_ambiguous_or_unknown_assignment_is_rejected_with_the_choices(template, column):
    results = build_results(template, {"Ada": 85})

    with pytest.raises(GraderError, match=r"--column.*'Quiz ex2 \(554\)', 'Homework ex2 \(555\)'"):
        canvas.fill_template(results, template, column)


def test_assignment_without_points_is_rejected(template):
    template.write_text(GRADEBOOK_EXPORT.replace("20.00", "0.00"))
    results = build_results(template, {"Ada": 85})

    with pytest.raises(GraderError, match="'0.00', not a positive number"):
        canvas.fill_template(results, template, "homework")
