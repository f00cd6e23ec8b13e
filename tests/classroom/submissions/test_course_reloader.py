"""The choice of which version of each exercise a server grades with."""

import shutil

import pytest

from grader.author.scaffold import scaffold_exercise
from grader.classroom.submissions.course_reloader import CourseReloader
from grader.classroom.submissions.version_checks import CheckOptions, check_snapshots
from grader.course.catalog import Course
from grader.errors import GraderError


def append_source(path, source):
    path.write_text(f"{path.read_text()}\n{source}\n")


def get_fingerprints(course):
    return {exercise.name: exercise.fingerprint for exercise in course.exercises}


def test_each_kind_of_broken_exercise_is_rejected_with_its_cause(tmp_path):
    edits = {
        "a": ("reference.py", "import os; os._exit(1)", "crashed the process"),
        "b": ("reference.py", "def rowMeans(X", "b/reference.py does not load"),
        "c": ("reference.py", "def rowMeans(X): return np.random.rand(len(X))", "does not pass part 1"),
        "d": ("mistakes.py", "raise SystemExit", "d/mistakes.py does not load"),
        "e": ("reference.py", "def rowMeans(X): return undefined", "(e/reference.py, line"),
    }
    for name in [*edits, "good"]:
        scaffold_exercise(tmp_path, name)
    for name, (filename, source, _) in edits.items():
        append_source(tmp_path / name / filename, source)
    course = Course(tmp_path)
    reloader = CourseReloader(course, CheckOptions())

    reloader.load_course()

    assert course.exercise_names == ("good",)
    for problem, (name, (_, _, cause)) in zip(reloader.list_problems(), edits.items(), strict=True):
        assert problem.startswith(f"{name} is left out")
        assert cause in problem


def test_infinite_loop_is_rejected_after_the_timeout(tmp_path):
    scaffold_exercise(tmp_path, "lab")
    append_source(tmp_path / "lab/parts.py", "while True: pass")

    [(_, problem)] = check_snapshots(
        tmp_path, [Course(tmp_path).exercises[0].snapshot], CheckOptions(timeout_seconds=0.2)
    )

    assert "did not finish in 0.2 s" in problem


def test_course_without_a_working_exercise_is_refused(tmp_path):
    scaffold_exercise(tmp_path, "lab")
    (tmp_path / "lab/parts.py").write_text("")

    with pytest.raises(GraderError, match="lab/parts.py must set TITLE"):
        CourseReloader(Course(tmp_path), CheckOptions()).load_course()


def test_stable_correction_is_applied_while_a_removed_exercise_keeps_its_version(tmp_path):
    for name in ("corrected", "removed"):
        scaffold_exercise(tmp_path, name)
    course = Course(tmp_path)
    reloader = CourseReloader(course, CheckOptions())
    reloader.load_course()
    original_fingerprints = get_fingerprints(course)
    append_source(tmp_path / "corrected/reference.py", "CORRECTED = True")
    shutil.move(tmp_path / "removed", tmp_path / ".removed/removed")

    reloader.reload_changes()
    assert get_fingerprints(course) == original_fingerprints
    reloader.reload_changes()

    assert (
        get_fingerprints(course) == original_fingerprints | get_fingerprints(Course(tmp_path)) != original_fingerprints
    )
    [problem] = reloader.list_problems()
    assert "removed/parts.py is missing" in problem

    shutil.move(tmp_path / ".removed/removed", tmp_path / "removed")
    reloader.reload_changes()
    assert reloader.list_problems() == []
