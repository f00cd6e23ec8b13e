"""The course that a gradebook remembers."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from grader.classroom import course_record
from grader.classroom.gradebook.driver import peek_setting
from grader.course import catalog
from grader.errors import GraderError
from tests.support.gradebook import parse_score_column
from tests.support.programs import run_python


@pytest.fixture
def copy_course(course, tmp_path):
    """A function that copies the built-in ex2 to a course called `name`, and appends `edit` to its parts.py."""

    def copy_course(name, edit=""):
        shutil.copytree(course.directory, tmp_path / name, ignore=shutil.ignore_patterns("ex[!2]*", "__pycache__"))
        with (tmp_path / name / "ex2/parts.py").open("a") as parts_file:
            parts_file.write(f"\n{edit}\n")
        return tmp_path / name

    return copy_course


@pytest.fixture
def private_course(copy_course, invoke_command):
    directory = copy_course("private", "PARTS = PARTS[:1]")
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC", "--course", directory)
    return directory


def execute_sql(*statements):
    with closing(sqlite3.connect("gradebook.db")) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def test_course_is_needed_once(private_course, invoke_command, run_grader, tmp_path):
    (tmp_path / "class").mkdir()
    shutil.copy(private_course / "ex2/reference.py", tmp_path / "class/ada.py")

    assert "5 / 5" in run_grader("grade", "ex2", "class").stdout
    assert ",5,5," in invoke_command("export", "ex2").stdout


@pytest.mark.parametrize("command", ["grade ex2 .", "regrade ex2", "serve", "deadline ex2 --clear", "export"])
def test_different_course_is_refused_before_any_write(private_course, invoke_command, course, tmp_path, command):
    original_contents = (tmp_path / "gradebook.db").read_bytes()
    with pytest.raises(GraderError, match="belongs to the course at .*grader course set --built-in"):
        invoke_command(*command.split(), "--course", course.directory)
    assert (tmp_path / "gradebook.db").read_bytes() == original_contents


def test_moved_course_is_pointed_to_once(private_course, invoke_command, tmp_path):
    private_course.rename(tmp_path / "moved")
    with pytest.raises(GraderError, match="no longer at"):
        invoke_command("stats")

    invoke_command("stats", "--course", "moved")
    assert str(tmp_path / "moved") in invoke_command("course", "show").stdout


def test_course_is_found_after_it_moves_with_the_gradebook(private_course, invoke_command, tmp_path):
    (tmp_path / "term").mkdir()
    for name in ("private", "gradebook.db"):
        shutil.move(name, "term")

    invoke_command("stats", "--db", "term/gradebook.db")
    assert str(tmp_path / "term/private") in invoke_command("course", "show", "--db", "term/gradebook.db").stdout


def test_edited_course_that_was_copied_with_the_gradebook_needs_course_set(private_course, invoke_command, tmp_path):
    shutil.copytree(private_course, "term/private")
    shutil.copy("gradebook.db", "term")
    invoke_command("stats", "--db", "term/gradebook.db")
    with (tmp_path / "term/private/ex2/parts.py").open("a") as parts_file:
        parts_file.write("PARTS = [PARTS[0]._replace(rtol=0.1)]\n")

    with pytest.raises(GraderError, match="differ in ex2.*grader course set .*term/private"):
        invoke_command("stats", "--db", "term/gradebook.db")
    invoke_command("course", "set", "term/private", "--db", "term/gradebook.db")
    assert "Due 2030-03-05" in invoke_command("deadline", "ex2", "--db", "term/gradebook.db").stdout


def test_moved_and_edited_course_needs_course_set(private_course, copy_course, invoke_command):
    shutil.rmtree(private_course)
    copy_course("edited", "PARTS = PARTS[:2]")
    with pytest.raises(GraderError, match="differ in ex2"):
        invoke_command("stats", "--course", "edited")

    assert f"{private_course} -> " in invoke_command("course", "set", "edited").stdout
    assert "Due 2030-03-05" in invoke_command("deadline", "ex2").stdout


def test_identical_copy_does_not_replace_the_remembered_course(private_course, invoke_command):
    shutil.copytree(private_course, "copy")
    invoke_command("stats", "--course", "copy")
    assert str(private_course) in invoke_command("course", "show").stdout


def test_default_course_does_not_bind_a_gradebook_without_grades(copy_course, invoke_command):
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC")
    invoke_command("stats", "--course", copy_course("private", "PARTS = PARTS[:1]"))
    assert "private" in invoke_command("course", "show").stdout


def test_builtin_course_is_found_in_another_installation(graded_class, copy_course, invoke_command, monkeypatch):
    directory = copy_course("reinstalled")
    for module in (catalog, course_record):
        monkeypatch.setattr(module, "get_builtin_course_directory", lambda: directory)
    assert parse_score_column(invoke_command("export", "ex2").stdout)[0] == "100"


@pytest.mark.parametrize(
    ("json_path", "value", "expected_message"),
    [("$.title", "Other", "graded as 'Other'"), ("$.parts[0].function", "other", "other functions")],
)
def test_gradebook_without_a_course_is_checked_by_its_reports(
    graded_class, invoke_command, json_path, value, expected_message
):
    execute_sql("DELETE FROM settings", f"UPDATE contents SET report = json_set(report, '{json_path}', '{value}')")
    with pytest.raises(GraderError, match=expected_message):
        invoke_command("regrade", "ex2")
    assert invoke_command("course", "show").stdout == "Course: none.\n"


def test_course_replaced_in_its_directory_is_refused(graded_class, copy_course, invoke_command):
    invoke_command("course", "set", copy_course("private"))
    shutil.rmtree("private")
    copy_course("private", "TITLE = 'Other'\nPARTS = [PARTS[0]._replace(function='other')]")
    with pytest.raises(GraderError, match="not 'Other'"):
        invoke_command("export")


@pytest.mark.parametrize("command", ["export", "export ex2 --format canvas", "feedback ex2", "stats"])
def test_score_is_not_published_against_another_maximum(graded_class, copy_course, invoke_command, command):
    invoke_command("course", "set", copy_course("edited", "PARTS = PARTS[:-1]"))
    with pytest.raises(GraderError, match="now out of 85, but 007 was graded out of 100"):
        invoke_command(*command.split())


def test_override_is_not_published_against_another_maximum(graded_class, copy_course, invoke_command):
    invoke_command("override", "ex2", "007", "50", "--reason", "appeal")
    invoke_command("course", "set", copy_course("edited", "PARTS = PARTS[:-1]"))
    with pytest.raises(GraderError, match="override for 007"):
        invoke_command("export")


def test_remembered_course_is_selected_without_sqlalchemy(private_course, tmp_path):
    source = (
        "import sys; from grader.classroom.course_binding import select_course\n"
        "print(select_course('gradebook.db', None).directory.name, 'sqlalchemy' in sys.modules)"
    )
    assert run_python("-c", source, cwd=tmp_path).stdout == "private False\n"


def test_postgresql_gradebook_remembers_its_course(copy_course, invoke_command, postgres_url):
    invoke_command("deadline", "ex2", "--count", "latest", "--course", copy_course("private"), "--db", postgres_url)
    assert "private" in peek_setting(postgres_url, course_record.COURSE_SETTING)
    with pytest.raises(GraderError, match="The course has ex2\\."):
        invoke_command("deadline", "ex1", "--db", postgres_url)
