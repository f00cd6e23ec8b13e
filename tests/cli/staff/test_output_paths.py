"""Options that write a file replace nothing but an earlier output."""

import errno
import os
import shutil
import zipfile

import pytest

from grader.errors import GraderError
from tests.support.gradebook import CANVAS_EXPORT, SIGMOID_SOURCE, parse_score_column
from tests.support.samples import write_files

WRITING_COMMANDS = [
    "grade ex2 class --junit",
    "submit ex2 --solutions class/ada --junit",
    "submit ex2 --solutions class/ada --demo --out",
    "export ex2 -o",
    "feedback ex2 -o",
    "similar ex2 --html",
    "gradescope ex2 -o",
    "release",
]
WORKSHEET = "Identifier,Email address,Grade,Maximum Grade\nParticipant 1,ada@example.org,,10.00\n"


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", WRITING_COMMANDS)
def test_no_option_overwrites_a_gradebook_an_input_or_an_unrelated_file(
    graded_class, invoke_command, tmp_path, command
):
    write_files(tmp_path, {"class/ada/ex2.py": SIGMOID_SOURCE, "notes.txt": "mine", "worksheet.csv": WORKSHEET})
    shutil.copy("gradebook.db", "other.db")
    os.symlink("gradebook.db-wal", "symlink")
    os.link("gradebook.db", "hardlink")
    original_files = read_files(tmp_path)

    database_paths = "gradebook.db class/../gradebook.db-wal gradebook.db-shm symlink hardlink other.db other.db-wal"
    for path in [
        *database_paths.split(),
        *["submissions.zip", "canvas.csv", "worksheet.csv", "notes.txt", "class/ada/ex2.py"],
    ]:
        with pytest.raises(GraderError, match="another (path|name)"):
            invoke_command(*command.split(), path)

    assert read_files(tmp_path) == original_files


@pytest.mark.parametrize(
    ("path", "expected_message"),
    [("new.db", "gradebook itself"), ("missing/a.xml", "does not exist"), ("class/ada/junit.xml", "is an input")],
)
def test_junit_path_is_checked_before_grading(graded_class, invoke_command, tmp_path, path, expected_message):
    write_files(tmp_path, {"class/ada/junit.xml": (tmp_path / "junit.xml").read_text()})
    with pytest.raises(GraderError, match=expected_message):
        invoke_command("grade", "ex2", "class", "--db", "new.db", "--junit", path)
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    "command",
    [
        *(f"export ex2 --format {name} -o out" for name in ("csv", "json", "xlsx", "canvas", "moodle")),
        "export --format json -o out",
        "export ex2 --format canvas --template canvas.csv -o out",
        "export ex2 --format moodle --template worksheet.csv -o out",
        "feedback ex2 -o out",
        "similar ex2 --html out",
        "gradescope ex2 -o out",
    ],
)
def test_earlier_output_is_replaced(graded_class, invoke_command, tmp_path, command):
    write_files(tmp_path, {"worksheet.csv": WORKSHEET})
    invoke_command(*command.split())
    assert "out" in invoke_command(*command.split()).output


def test_feedback_keeps_someone_elses_file_of_the_same_name(graded_class, invoke_command, tmp_path):
    write_files(tmp_path, {"out/strangered_105_4_feedback.txt": "See me after class."})
    with pytest.raises(GraderError, match="not a feedback file"):
        invoke_command("feedback", "ex2", "-o", "out")
    assert list(read_files(tmp_path / "out").values()) == [b"See me after class."]


def test_full_disk_leaves_no_truncated_feedback_archive(graded_class, invoke_command, tmp_path, monkeypatch):
    def raise_disk_full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    original_paths = set(tmp_path.iterdir())
    monkeypatch.setattr(zipfile.ZipFile, "writestr", raise_disk_full)
    with pytest.raises(OSError, match="feedback.zip"):
        invoke_command("feedback", "ex2", "-o", "feedback.zip")
    assert set(tmp_path.iterdir()) == original_paths


def test_read_only_gradebook_is_read_and_not_written(graded_class, invoke_command, tmp_path, monkeypatch):
    original_files = read_files(tmp_path)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Permissions do not restrict root.

    assert parse_score_column(invoke_command("export", "ex2").stdout)[:2] == ["100", "5"]
    assert "No deadline" in invoke_command("deadline", "ex2").stdout
    with pytest.raises(GraderError, match="read-only"):
        invoke_command("override", "ex2", "007", "50", "--reason", "appeal")
    assert read_files(tmp_path) == original_files


def test_canvas_template_without_points_is_refused(graded_class, invoke_command, tmp_path):
    lines = [line for line in CANVAS_EXPORT.splitlines() if "Points Possible" not in line]
    write_files(tmp_path, {"template.csv": "\n".join(lines)})
    with pytest.raises(GraderError, match='no "Points Possible" row'):
        invoke_command("export", "ex2", "--format", "canvas", "--template", "template.csv")
