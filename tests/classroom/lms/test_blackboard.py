"""Blackboard's file names and receipts."""

import pytest

from tests.support.downloads import (
    PREDICT_SOURCE,
    SIGMOID_SOURCE,
    get_paths_by_submitter,
    list_sources,
)


@pytest.mark.parametrize(("has_receipt", "expected_name"), [(True, "Ada Example"), (False, "a_example")])
def test_download_lists_each_attempt_under_its_username(read_files, has_receipt, expected_name):
    first_stem = "ex_2_a_example_attempt_2030-03-04-09-15-00"
    revised_source = SIGMOID_SOURCE + "# revised\n"
    files = {
        f"{first_stem}_sigmoid.py": SIGMOID_SOURCE,
        "ex_2_a_example_attempt_2030-03-05-10-00-00_sigmoid.py": revised_source,
        "ex_2_b_example_attempt_2030-03-04-09-15-00_predict.py": PREDICT_SOURCE,
    }
    if has_receipt:
        files[f"{first_stem}.txt"] = "Name: Ada Example (a_example)\nAssignment: ex_2\n"
    submissions, skip_messages = read_files(files)

    assert [
        (submission.lms_id, submission.submitted_at.day, list_sources(submission)) for submission in submissions
    ] == [
        ("a_example", 4, [SIGMOID_SOURCE]),
        ("a_example", 5, [revised_source]),
        ("b_example", 4, [PREDICT_SOURCE]),
    ]
    assert submissions[1].name == expected_name
    assert skip_messages == []


def test_receipt_restores_the_original_file_name(read_files):
    stem = "ex2_ada_attempt_2030-03-04-09-15-00"
    receipt = f"Name: Ada (ada)\r\nFiles:\r\n\tOriginal filename: sigmoid (1).py\r\n\tFilename: {stem}_sigmoid20.py\r\n"
    download = read_files({f"{stem}.txt": receipt, f"{stem}_sigmoid20.py": SIGMOID_SOURCE})

    assert get_paths_by_submitter(download) == {"ada": ["sigmoid (1).py"]}
