"""Brightspace's file names and timestamps."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.lms.detection import parse_lms_filenames
from tests.support.downloads import (
    ALL_FUNCTIONS_SOURCE,
    DETERMINISTIC_SETTINGS,
    PREDICT_SOURCE,
    SIGMOID_SOURCE,
    list_paths,
)

TIMESTAMP_FORMATS = [
    "%b {day}, %Y {hour}%M %p",
    "{day} %B %Y %H%M",
    "%B {day}, %Y {hour}_%M\u202f%p",
    "%Y-%m-%d {hour}%M %p",
]


@pytest.mark.parametrize("separator", ["/", " - "])
@pytest.mark.parametrize("id_template", ["{}-40222", "40222-{}"])
def test_later_attempt_inherits_missing_functions(read_files, separator, id_template):
    ada_prefix = f"{id_template.format(1)} - Ada Lee-Example"
    bo_prefix = f"{id_template.format(2)} - Bo"
    submissions, skip_messages = read_files(
        {
            f"{ada_prefix} - Mar 4, 2030 915 AM{separator}sigmoid.py": SIGMOID_SOURCE,
            f"{ada_prefix} - Mar 4, 2030 915 AM{separator}old - a.py": PREDICT_SOURCE + "# old\n",
            f"{ada_prefix} - Mar 4, 2030 105 PM{separator}predict.py": PREDICT_SOURCE,
            f"{bo_prefix} - Mar 4, 2030 1205 AM{separator}sigmoid.py": SIGMOID_SOURCE,
            "index.html": "",
        }
    )

    assert [
        (submission.submitter_key, f"{submission.submitted_at:%H:%M}", list_paths(submission))
        for submission in submissions
    ] == [
        ("Ada Lee-Example_1", "09:15", ["old - a.py", "sigmoid.py"]),
        ("Ada Lee-Example_1", "13:05", ["predict.py", "sigmoid.py"]),
        ("Bo_2", "00:05", ["sigmoid.py"]),
    ]
    assert submissions[1].read_submission().notes == ("sigmoid.py is from an earlier attempt.",)
    assert skip_messages == []


def test_unparsable_date_is_reported(read_files):
    paths = ["1-2 - Ada - 4 mars 2030 915/a.py", "3-2 - Bo - 4 août 2030 915/a.py"]
    submissions, (message,) = read_files(dict.fromkeys(paths, ALL_FUNCTIONS_SOURCE))

    assert [submission.submitted_at for submission in submissions] == [datetime(2030, 3, 4, 9, 15), None]
    assert "Bo - 4 août" in message


@DETERMINISTIC_SETTINGS
@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), st.sampled_from(TIMESTAMP_FORMATS))
def test_timestamp_round_trips(submitted_at, timestamp_format):
    timestamp = submitted_at.strftime(timestamp_format).format(day=submitted_at.day, hour=submitted_at.hour % 12 or 12)
    (filename,) = parse_lms_filenames([f"1-2 - Ada - {timestamp} - a.py"])

    assert filename.submitted_at == submitted_at.replace(second=0, microsecond=0)
    assert filename.original_name == "a.py"
