"""Moodle's file names, grading worksheet and stored comments."""

import pytest

from grader.classroom.lms import moodle
from grader.errors import GraderError
from tests.support.downloads import (
    PREDICT_SOURCE,
    SIGMOID_SOURCE,
    list_paths,
)
from tests.support.gradebook import parse_csv
from tests.support.results import build_results, create_grade

# Comments as release 1.0.0 wrote them. Moodle still stores these, so they must not be edited.
RELEASED_COMMENTS = [
    "Score: 100 / 100.",
    "Score: 5 / 100. Parts not passed: 2, 3, 4, 5, 6.",
    "Score: 76.5 / 100. It was 1 day late, which cost 8.5 points. Parts not passed: 6.",
    "Score: 90 / 100. Your instructor set this score.",
]


def fill_worksheet(tmp_path, existing_comment):
    """Return the row of a student who scored 85, from a worksheet in which they had `existing_comment`."""
    template = tmp_path / "worksheet.csv"
    template.write_text(
        "Identifier,Full name,Email address,Grade,Maximum Grade,Feedback comments\n"
        f'Participant 1,Ada,ada@example.org,,10.00,"{existing_comment}"\n'
    )
    _, row = parse_csv(moodle.fill_template(build_results(template, {"Ada": 85}), template, None).text)
    return row


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_download_is_grouped_by_participant(read_files, separator):
    download = read_files(
        {
            f"Ada Example_4021_assignsubmission_file{separator}sigmoid.py": SIGMOID_SOURCE,
            f"Ada Example_4021_assignsubmission_onlinetext{separator}onlinetext.html": "",
            f"Ada Example_4022_assignsubmission_file{separator}predict.py": PREDICT_SOURCE,
            f". Bo_4023_assignsubmission_file{separator}sigmoid.py": SIGMOID_SOURCE,
            f"Default group_assignsubmission_file{separator}sigmoid.py": SIGMOID_SOURCE,
        }
    )

    assert [(submission.name, submission.lms_id, list_paths(submission)) for submission in download.submissions] == [
        (". Bo", "4023", ["sigmoid.py"]),
        ("Ada Example", "4021", ["sigmoid.py"]),
        ("Ada Example", "4022", ["predict.py"]),
        ("Default group", None, ["sigmoid.py"]),
    ]
    assert download.submissions[1].feedback_filename_prefix == f"Ada Example_4021_assignsubmission_file{separator[0]}"


@pytest.mark.parametrize("existing_comment", ["", " ", *RELEASED_COMMENTS])
def test_empty_or_generated_comment_is_replaced(tmp_path, existing_comment):
    assert fill_worksheet(tmp_path, existing_comment)[3:] == ["8.50", "10.00", "Score: 85 / 100."]


@pytest.mark.parametrize("existing_comment", ["Well done", "Score: excellent", "See me. Score: 5 / 100."])
def test_instructor_comment_is_kept(tmp_path, existing_comment):
    assert fill_worksheet(tmp_path, existing_comment)[3:] == ["8.50", "10.00", existing_comment]


@pytest.mark.parametrize("grade", [create_grade(0), create_grade(100), create_grade(76.55, days_late=2, penalty=8.5)])
def test_formatted_comment_is_recognized_as_generated(grade):
    assert moodle.is_generated_comment(moodle.format_comment(grade, 100))


def test_template_without_participant_ids_is_rejected(tmp_path):
    template = tmp_path / "roster.csv"
    template.write_text("id,name\n1,Ada\n")

    with pytest.raises(GraderError, match="is not a Moodle grading worksheet"):
        moodle.fill_template(build_results(template, {"Ada": 85}), template, None)
