import pytest

from grader.errors import GraderError
from tests.support.gradebook import SIGMOID_SOURCE, parse_score_column
from tests.support.samples import write_files


def test_deadline_extension_and_override_change_exported_scores(graded_class, invoke_command):
    def export_scores():
        return parse_score_column(invoke_command("export", "ex2").stdout)[:3]

    result = invoke_command("deadline", "ex2", "2030-03-05", "--tz", "Europe/Berlin", "--penalty", "10%")
    assert "2030-03-05 23:59 CET" in result.stdout
    assert export_scores() == ["100", "4.5", ""]

    assert "2030-03-06 17:00 CET" in invoke_command("deadline", "ex2", "2030-03-06", "17:00").stdout
    assert export_scores() == ["100", "4.5", ""]

    invoke_command("extend", "ex2", "BO@example.org", "2d", "--reason", "ill")
    assert "no grade -> 62.5" in invoke_command("override", "ex2", "Cy Absent", "62.5", "--reason", "on paper").stdout
    assert export_scores() == ["100", "5", "62.5"]
    assert "S2 has until 2030-03-08 17:00 CET. ill" in invoke_command("deadline", "ex2").stdout


def test_late_days_and_count_options_update_the_policy(invoke_command):
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC", "--penalty", "10")
    result = invoke_command("deadline", "ex2", "--late-days", "2", "--count", "latest")
    assert "loses 10% a day; after day 2 it earns nothing. The latest attempt counts." in result.stdout
    assert "loses 10% a day. The latest" in invoke_command("deadline", "ex2", "--late-days", "any").stdout
    assert "No deadline" in invoke_command("deadline", "ex2", "--clear").stdout


def test_deadline_applies_to_each_attempts_lms_timestamp(invoke_command, run_grader, course, tmp_path):
    files = {
        "ex2_aex_attempt_2030-03-05-23-30-00_ex2.py": SIGMOID_SOURCE,
        "ex2_aex_attempt_2030-03-06-00-30-00_ex2.py": course.find_exercise("ex2").read_source("reference"),
        "ex2_bo_attempt_2030-03-01-09-00-00_essay.pdf": "words",
    }
    write_files(tmp_path / "blackboard", files)
    write_files(tmp_path, {"roster.csv": "Student ID,Username\n007,aex\n008,bo\n"})
    invoke_command("roster", "import", "roster.csv")
    assert "bo has no score: No .py" in run_grader("grade", "ex2", "blackboard", "--json").stderr

    for options, expected_score in (([], "5"), (["--penalty", "25"], "75"), (["--grace", "45"], "100")):
        invoke_command("deadline", "ex2", "2030-03-05", "--tz", "Asia/Tokyo", *options)
        assert parse_score_column(invoke_command("export", "ex2").stdout) == [expected_score, ""]


def test_replaced_deadline_extension_and_override_are_printed(graded_class, invoke_command):
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC")
    assert "Previously: Due 2030-03-05" in invoke_command("deadline", "ex2", "2030-03-06").stdout
    invoke_command("extend", "ex2", "S2", "1d")
    assert "Previously: until 2030-03-07" in invoke_command("extend", "ex2", "S2", "2d").stdout
    invoke_command("override", "ex2", "S2", "50", "--reason", "appeal")
    assert "50 -> 60" in invoke_command("override", "ex2", "S2", "60", "--reason", "second appeal").stdout


def test_extension_is_shortened_only_after_it_is_cleared(graded_class, invoke_command):
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC")
    invoke_command("extend", "ex2", "S2", "2d")
    with pytest.raises(GraderError, match="already has until 2030-03-07"):
        invoke_command("extend", "ex2", "S2", "1d")

    invoke_command("extend", "ex2", "S2", "--clear")
    assert "has until 2030-03-06" in invoke_command("extend", "ex2", "S2", "1d").stdout


@pytest.mark.parametrize("score_text", ["+5", "-5", "-0", " +5", "\N{FULLWIDTH PLUS SIGN}5"])
def test_signed_override_is_refused(graded_class, invoke_command, score_text):
    with pytest.raises(GraderError, match="without a sign"):
        invoke_command("override", "ex2", "007", score_text, "--reason", "bonus")
    assert parse_score_column(invoke_command("export", "ex2").stdout)[0] == "100"


@pytest.mark.parametrize(
    ("deadline", "duration", "expected_time"),
    [
        ("2030-10-26", "2d", "2030-10-28 23:59 CET"),
        ("2030-03-30", "1w", "2030-04-06 23:59 CEST"),
        ("2030-10-26", "48h", "2030-10-28 22:59 CET"),
    ],
)
def test_extension_across_daylight_saving_change(graded_class, invoke_command, deadline, duration, expected_time):
    invoke_command("deadline", "ex2", deadline, "--tz", "Europe/Berlin")
    invoke_command("extend", "ex2", "S2", duration)
    assert f"S2 has until {expected_time}" in invoke_command("deadline", "ex2").stdout
