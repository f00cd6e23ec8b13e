import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from xml.etree import ElementTree

from grader.errors import GraderError
from tests.support.gradebook import SIGMOID_SOURCE, load_stored_attempts, parse_csv, parse_score_column
from tests.support.samples import write_files


def parse_json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_grade_reports_every_submission_with_one_seed(graded_download):
    assert graded_download.result.returncode == 0, graded_download.result.stderr
    reports = parse_json_lines(graded_download.result.stdout)
    assert {report["student"]: (report["score"], report["graded"]) for report in reports} == {
        "exampleada_101": (100, True),
        "11_102": (5, True),
        "brokendi_104": (0, False),
        "strangered_105": (100, True),
    }
    assert len({report["seed"] for report in reports}) == 1
    assert len(ElementTree.parse(graded_download.directory / "junit.xml").getroot()) == 4


def test_grade_warns_about_skipped_and_unreadable_files(graded_download):
    assert "readme.txt" in graded_download.result.stderr
    assert "brokendi_104 has no score" in graded_download.result.stderr


def test_grade_stores_the_lms_late_flag(graded_download):
    stored_attempts = load_stored_attempts(graded_download.directory / "gradebook.db")
    late_files = [submission.files for attempt, submission in stored_attempts if attempt.lms_late]
    assert late_files == [{"sigmoid-1.py": SIGMOID_SOURCE}]


def test_grading_the_same_download_again_adds_no_attempt(graded_download, graded_class, run_grader, tmp_path):
    original_attempts = load_stored_attempts(tmp_path / "gradebook.db")
    original_reports = parse_json_lines(graded_download.result.stdout)

    result = run_grader("grade", "ex2", "submissions.zip", "--json")

    reports = parse_json_lines(result.stdout)
    assert [report["score"] for report in reports] == [report["score"] for report in original_reports]
    assert {report["student"] for report in reports} == {"007", "S2", "S4", "strangered_105"}
    assert "strangered_105 matches no single student" in result.stderr
    assert load_stored_attempts(tmp_path / "gradebook.db") == original_attempts


def test_grade_resumes_after_being_killed(run_grader, tmp_path):
    slow_source = f"import time\ntime.sleep(0.1)\n{SIGMOID_SOURCE}"
    write_files(tmp_path / "class", {f"s{index}/sigmoid.py": slow_source for index in range(24)})
    arguments = ["grade", "ex2", "class", "--jobs", "2"]
    with subprocess.Popen([sys.executable, "-m", "grader", *arguments], cwd=tmp_path) as process:
        committed_attempts = []
        while not committed_attempts and process.poll() is None:
            time.sleep(0.02)
            with suppress(GraderError):
                committed_attempts = load_stored_attempts(tmp_path / "gradebook.db")
        process.kill()
    assert 0 < len(committed_attempts) < 24

    assert run_grader(*arguments).stdout.count("5 / 100") == 24

    final_attempts = load_stored_attempts(tmp_path / "gradebook.db")
    assert final_attempts[: len(committed_attempts)] == committed_attempts
    assert len(final_attempts) == 24


def test_download_with_no_source_for_the_exercise_records_nothing(graded_class, invoke_command, run_grader, tmp_path):
    original_attempts = load_stored_attempts(tmp_path / "gradebook.db")
    invoke_command("feedback", "ex2", "-o", "feedback.zip")

    result = run_grader("grade", "ex2", "feedback.zip")

    assert result.returncode == 2
    assert "None of the 4 submissions contains source for ex2" in result.stderr
    assert load_stored_attempts(tmp_path / "gradebook.db") == original_attempts


def test_regrade_shows_changes_and_saves_them_unless_dry_run(
    graded_class, invoke_command, run_grader, course, tmp_path
):
    shutil.copytree(course.directory, tmp_path / "changed", ignore=shutil.ignore_patterns("ex[!2]*", "__pycache__"))
    with (tmp_path / "changed/ex2/parts.py").open("a") as parts_file:
        parts_file.write("\nPARTS = PARTS[:-1]\n")
    invoke_command("course", "set", "changed")
    original_attempts = load_stored_attempts(tmp_path / "gradebook.db")

    assert "1 would change" in run_grader("regrade", "ex2", "007", "--course", "changed", "--dry-run").stdout
    assert load_stored_attempts(tmp_path / "gradebook.db") == original_attempts

    assert "100 -> 85 (part 6: passed 15 -> absent)" in run_grader("regrade", "ex2", "--course", "changed").stdout
    assert parse_csv(invoke_command("export", "ex2", "--course", "changed").stdout)[1][3:5] == ["85", "85"]


def test_staff_commands_work_on_postgresql(graded_class, invoke_command, run_grader, postgres_url):
    database_option = ["--db", postgres_url]
    assert run_grader("grade", "ex2", "submissions.zip", *database_option).returncode == 0
    invoke_command("roster", "import", "canvas.csv", *database_option)
    assert parse_score_column(invoke_command("export", *database_option).stdout) == ["100", "5", "", "", "100"]
    assert len(parse_csv(invoke_command("roster", "tokens", *database_option).stdout)) == 5
