"""`grade`, `imports`, `attempts`, `status` and `dismiss`, used together as staff use them."""

import shlex
import shutil
import time
from pathlib import Path

import pytest

from grader.classroom.gradebook import queue
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.students import find_student
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import Status
from tests.support.gradebook import add_graded_attempt, load_stored_attempts

RELEASED_GRADEBOOK = Path(__file__).parents[2] / "released/fixtures/gradebook.sqlite3"


@pytest.mark.parametrize("uses_postgresql", [False, True], ids=["sqlite", "postgresql"])
def test_undone_import_leaves_no_grade_and_can_be_imported_again(staff, request, monkeypatch, uses_postgresql):
    database_url = request.getfixturevalue("postgres_url") if uses_postgresql else "gradebook.db"
    monkeypatch.setenv("GRADER_DB", database_url)
    staff.write({"class/ada/ex2.py": 5})
    staff.grade("class", database_url=database_url)
    staff.write({"class/ada/ex2.py": 100, "class/bo/ex2.py": 100, "class/cy.zip": "not a zip"})
    staff.grade("class", database_url=database_url)

    assert "2 attempts voided" in staff.run("imports", "undo", 2).stdout

    assert staff.get_scores() == {"ada": 5}
    assert staff.list_items() == []
    assert "bo" not in staff.run("roster", "list").stdout
    assert [row["undone"] for row in staff.list_rows("imports", "list")] == [False, True]
    assert [row["voided"] for row in staff.list_rows("attempts", "list")] == [False, True, True]
    with pytest.raises(GraderError, match="already undone"):
        staff.run("imports", "undo", 2)

    staff.grade("class", database_url=database_url)
    assert staff.get_scores() == {"ada": 100, "bo": 100, "cy": None}
    assert [item["kind"] for item in staff.list_items()] == ["unreadable"]


def test_latest_is_the_work_imported_last_until_that_import_is_undone(staff):
    staff.run("deadline", "ex2", "--count", "latest")
    for score in (5, 100, 5):
        staff.write({"class/ada/ex2.py": score})
        staff.grade("class")
        assert staff.get_scores() == {"ada": score}

    staff.run("imports", "undo", 3)

    assert staff.get_scores() == {"ada": 100}


def test_voided_attempt_stays_voided_through_an_import_until_restored(staff):
    for score in (5, 100):
        staff.write({"class/ada/ex2.py": score})
        staff.grade("class")

    assert "100 -> 5" in staff.run("attempts", "void", 2, "--reason", "copied").stdout
    assert staff.grade("class") == ["voided"]
    assert staff.list_rows("stats", "ex2")[0]["mean"] == 5
    assert "voided: copied" in staff.run("attempts", "list", "ex2", "ada").stdout
    assert "5 -> 100" in staff.run("attempts", "restore", 2).stdout


def test_namesakes_in_separate_imports_are_two_students_until_linked(staff):
    staff.write({"sec A/alex/ex2.py": 100, "sec B/alex/ex2.py": 5})
    for paths in (["sec A"], ["sec B"], ["sec A", "sec B"], ["sec B/alex"]):
        staff.grade(*paths)
    assert staff.get_scores() == {"alex": 100, "sec B/alex": 5}

    [item] = staff.list_items()
    staff.run_printed(item["command"])
    assert (staff.get_scores(), staff.list_items()) == ({"alex": 100}, [])

    staff.import_roster("alex,Alex Example")
    assert staff.get_scores() == {"alex": 100}
    assert {row["student"] for row in staff.list_rows("attempts", "list")} == {"alex"}


def test_roster_id_or_moved_download_is_the_same_student(staff):
    staff.import_roster("007,Ada Example")
    staff.write({"first/007/ex2.py": 5, "first/bo/ex2.py": 5, "second/007/ex2.py": 100, "second/bo/ex2.py": 5})
    staff.grade("first")
    staff.grade("second")
    assert staff.get_scores() == {"007": 100, "bo": 5}


def test_canvas_upload_numbers_give_the_order(staff):
    staff.run("deadline", "ex2", "--count", "latest")
    staff.write({"new/ada_101_9500_ex2.py": 5, "old/ada_101_9001_ex2.py": 100})
    staff.grade("new")
    staff.grade("old")
    assert staff.get_scores() == {"ada_101": 5}


def test_upload_that_becomes_late_is_listed_until_its_time_is_supplied(staff):
    staff.run("deadline", "ex2", "2030-03-05 12:00", "--tz", "Europe/Berlin", "--penalty", 10, "--late-days", 3)
    staff.write({"first/ada_101_9001_ex2.py": 100, "second/ada_LATE_101_9001_ex2.py": 100})
    staff.grade("first")
    assert staff.grade("second") == ["duplicate"]
    assert staff.get_scores() == {"ada_101": 90}
    staff.run("extend", "ex2", "ada_101", "1h")
    assert staff.get_scores() == {"ada_101": 90}

    [item] = staff.list_items()
    staff.run_printed(item["command"].replace("TIME", "'2030-03-07 12:30'"))

    assert (staff.get_scores(), staff.list_items()) == ({"ada_101": 80}, [])


def test_unattempted_work_has_no_score_and_each_item_is_resolvable(staff, course):
    other_source = course.find_exercise("ex1").read_source("reference")
    staff.write({"class/ada/ex2.py": 100, "class/-b o/ex2.py": "", "class/cy/ex1.py": other_source})
    staff.grade("class")
    assert staff.get_scores() == {"ada": 100, "-b o": None, "cy": None}
    assert "2 open items" in staff.run("export", "ex2").stderr

    items = {item["student"]: item for item in staff.list_items()}
    staff.run_printed(items["-b o"]["command"])
    staff.run_printed(items["cy"]["dismiss_command"])

    assert (staff.get_scores(), staff.list_items()) == ({"ada": 100, "-b o": 0, "cy": None}, [])
    staff.run("dismiss", items["cy"]["id"], "--clear")
    assert staff.list_items() == [items["cy"]]


@pytest.mark.parametrize("selection", ["best", "latest"])
def test_empty_server_attempt_never_displaces_a_real_one(staff, selection):
    staff.import_roster("007,Ada Example")
    staff.run("deadline", "ex2", "--count", selection)
    with Gradebook("gradebook.db") as gradebook, gradebook.write() as connection:
        student_id = find_student(connection, "007").id
        real_attempt_id = add_graded_attempt(connection, student_id, 0, status=Status.WRONG)
        add_graded_attempt(connection, student_id, 0, status=Status.MISSING)
    assert [row["attempt"] for row in staff.list_rows("attempts", "list") if row["counts"]] == [real_attempt_id]


def test_voided_attempt_leaves_the_queue_and_returns_when_restored(staff):
    staff.import_roster("007,Ada Example")
    with Gradebook("gradebook.db") as gradebook:
        with gradebook.write() as connection:
            student_id = find_student(connection, "007").id
            attempt = NewAttempt(student_id, "ex2", "key", AttemptSource.CLIENT, 1, 1000, Submission({}))
            attempt_id = queue.enqueue_attempt(connection, attempt)
        for action, expected_kinds in (("void", []), ("restore", ["stuck"])):
            staff.run("attempts", action, attempt_id)
            assert [item["kind"] for item in staff.list_items()] == expected_kinds
            with gradebook.write() as connection:
                job = queue.acquire_job(connection, "server", ["ex2"], time.time())
            assert (job is None) == (action == "void")


def test_printed_commands_resolve_stale_and_stuck_attempts_of_a_released_gradebook(staff, run_grader):
    shutil.copyfile(RELEASED_GRADEBOOK, "old book.db")
    items = staff.list_rows("status", "ex2", "--db", "old book.db")
    other_kinds = ["unreadable", "unmatched", "unmatched", "unmatched", "late_unknown", "late_unknown"]
    assert [item["kind"] for item in items] == [*other_kinds, "stale", "stuck"]

    for item in items[-2:]:
        assert run_grader(*shlex.split(item["command"])[1:]).returncode == 0

    remaining_kinds = [item["kind"] for item in staff.list_rows("status", "ex2", "--db", "old book.db")]
    assert remaining_kinds == other_kinds[:-1]  # The queued attempt replaces Canvas's late one. Moodle's have no time.


def test_dry_run_creates_and_changes_nothing(staff, run_grader):
    staff.write({"class/007/ex2.py": 5})
    assert "1 would be recorded" in run_grader("grade", "ex2", "class", "--dry-run").stderr
    assert [path.name for path in Path().iterdir()] == ["class"]

    shutil.copyfile(RELEASED_GRADEBOOK, "gradebook.db")
    assert "the grade is 100, from attempt 4" in run_grader("grade", "ex2", "class", "--dry-run").stdout
    assert Path("gradebook.db").read_bytes() == RELEASED_GRADEBOOK.read_bytes()


def test_dry_run_on_postgresql_sees_the_stored_attempts(staff, run_grader, postgres_url):
    staff.write({"class/ada/ex2.py": 5})
    staff.grade("class", database_url=postgres_url)
    staff.write({"class/bo/ex2.py": 5})
    result = run_grader("grade", "ex2", "class", "--dry-run", "--db", postgres_url)
    assert "1 would be recorded" in result.stderr and "1 already there" in result.stderr
    assert len(load_stored_attempts(postgres_url)) == 1


@pytest.mark.parametrize("exercise_name", ["ex1", "ex3"])
def test_files_of_another_exercise_record_nothing(staff, run_grader, exercise_name):
    staff.write({"class/ada/ex2.py": 100, "class/bo/sigmoid.py": 5})
    result = run_grader("grade", exercise_name, "class")
    assert (result.returncode, Path("gradebook.db").exists()) == (2, False)
    assert "nothing was recorded" in result.stderr


def test_error_in_the_exercise_stops_grade_once(staff, run_grader, course):
    shutil.copytree(course.directory, "course", ignore=shutil.ignore_patterns("ex[!2]*", "__pycache__"))
    with Path("course/ex2/reference.py").open("a") as reference_file:
        reference_file.write("\ndef predict(theta, X):\n    raise KeyError('broken')\n")
    staff.write({"class/ada/ex2.py": 5, "class/bo/ex2.py": 5})
    result = run_grader("grade", "ex2", "class", "--course", "course")
    assert (result.returncode, result.stderr.count("reference.py"), Path("gradebook.db").exists()) == (2, 1, False)


def test_download_of_an_earlier_term_is_an_open_item(staff):
    staff.run("assign", "ex2", "--opens", "2030-03-01", "--tz", "Pacific/Honolulu")
    staff.write({"class/ex2_ada_attempt_2030-03-01-00-30-00_ex2.py": 5})
    staff.grade("class")
    assert staff.list_items() == []

    staff.write({"old/ex2_ada_attempt_2029-03-04-09-00-00_ex2.py": 100})
    staff.grade("old")
    [item] = staff.list_items()
    assert item["kind"] == "before_opening"

    staff.run_printed(item["command"])
    assert (staff.list_items(), staff.get_scores()) == ([], {"ada": 5})


def test_result_line_accounts_for_slip_days_and_adjustments(staff, run_grader):
    staff.run("deadline", "ex2", "2030-03-01", "--penalty", 10)
    staff.run("policy", "--slip-days", 1)
    staff.write({"class/ex2_ada_attempt_2030-03-04-09-00-00_ex2.py": 100})
    staff.grade("class")
    staff.run("adjust", "ex2", "ada", "--points", -5, "--comment", "Style")

    output = run_grader("grade", "ex2", "class").stdout

    assert "(the grade is 75, from attempt 1, 3 days late, less 1 slip day, adjusted by -5)" in output
