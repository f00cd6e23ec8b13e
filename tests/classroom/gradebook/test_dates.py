from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.gradebook.dates import parse_time, parse_timezone
from grader.errors import GraderError

DATE_FRAGMENTS = [*"0139-/.:+ TZ", "2030", "03", "99", "mar", "pm", "UTC", "\0"]


@pytest.mark.parametrize(
    ("text", "expected_utc"),
    [
        ("2030-03-25", "2030-03-25 22:59:59"),
        ("25.3.2030 23:59", "2030-03-25 22:59:59"),
        ("3/25/2030 11:59 pm", "2030-03-25 22:59:59"),
        ("July 5 2030 5pm", "2030-07-05 15:00:00"),
        ("5-jul-2030 00:00", "2030-07-04 22:00:00"),
        ("2030-07-05T17:00-04:00", "2030-07-05 21:00:00"),
        ("2030-10-27 02:30", "2030-10-27 01:30:00"),
    ],
)
def test_date_is_parsed_in_the_given_timezone(text, expected_utc):
    expected_timestamp = datetime.fromisoformat(f"{expected_utc}+00:00").timestamp()
    assert parse_time(text, parse_timezone("europe/berlin")) == expected_timestamp


@pytest.mark.parametrize("text", ["3/5/2030", "March 5", "friday", "2030-13-05", "2030-03-05 9:00 EST", "30-03-25", ""])
def test_ambiguous_or_incomplete_date_is_rejected(text):
    with pytest.raises(GraderError):
        parse_time(text, "UTC")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(DATE_FRAGMENTS), max_size=14).map("".join))
def test_any_text_gives_a_timestamp_or_an_error_that_quotes_it(text):
    try:
        assert 0 < parse_time(text, "UTC") < 4e10
    except GraderError as error:
        assert repr(text) in str(error)
