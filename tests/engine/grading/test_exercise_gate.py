"""The refusal of an exercise whose reference fails, or whose stub or a constant passes."""

import sys
from contextlib import nullcontext

import pytest

from grader.author.scaffold import scaffold_exercise
from grader.course.catalog import Course
from grader.engine.grading import exercise_gate
from grader.engine.grading.exercise_gate import validate_exercise
from grader.errors import GraderError
from tests.support.samples import replace_text, write_files

SOLUTION = "    return X.mean(axis=1)\n"
TINY_ANSWERS = ("parts.py", "rng.normal(size=(m, n)).round(2)", "rng.normal(size=(2, n)) * 1e-12")


@pytest.fixture
def course_directory(tmp_path):
    scaffold_exercise(tmp_path / "course", "lab")
    return tmp_path / "course"


@pytest.fixture
def count_launchers(course_directory, launcher):
    """A function that validates the exercise as it is on disk, and returns how many launchers that opened."""

    def count_launchers():
        launchers = []
        exercise = Course(course_directory).find_exercise("lab")
        validate_exercise(exercise, 5, lambda: launchers.append(launcher) or nullcontext(launcher))
        return len(launchers)

    return count_launchers


@pytest.mark.parametrize(
    ("filename", "old_text", "new_text", "expected_message"),
    [
        (*TINY_ANSWERS, "a constant passes part 1"),
        ("reference.py", "X.mean(axis=1)", "np.random.rand(len(X))", "reference.py does not pass part 1"),
        ("reference.py", SOLUTION, f"{SOLUTION}    # YOUR CODE HERE\n    pass\n", "the untouched stub passes part 1"),
    ],
)
def test_unfit_version_is_refused_every_time_although_the_previous_one_passed(
    course_directory, count_launchers, filename, old_text, new_text, expected_message
):
    count_launchers()
    replace_text(course_directory / "lab" / filename, old_text, new_text)
    for _ in range(2):
        with pytest.raises(GraderError, match=f"lab cannot grade: .*{expected_message}.*`grader verify lab`"):
            count_launchers()


def test_zero_is_tried_when_no_answer_is_close_to_the_others(course_directory, count_launchers):
    inputs = "np.full((2, 2), -9e-7 if max_size == 8 else 9e-7)"
    replace_text(course_directory / "lab/parts.py", TINY_ANSWERS[1], inputs)
    replace_text(course_directory / "lab/parts.py", "from grader", "import numpy as np\nfrom grader")
    with pytest.raises(GraderError, match="a constant passes part 1"):
        count_launchers()


def test_success_is_remembered_until_the_grader_version_changes(count_launchers, monkeypatch):
    assert [count_launchers(), count_launchers()] == [1, 0]
    monkeypatch.setattr(exercise_gate, "__version__", "99")
    assert [count_launchers(), count_launchers()] == [1, 0]


@pytest.mark.parametrize(
    "arguments",
    [
        ("release", "kit"),
        ("gradescope", "lab", "-o", "lab.zip"),
        pytest.param(("grade", "lab", "."), marks=pytest.mark.skipif(sys.platform != "linux", reason="sandbox")),
        pytest.param(("serve", "--port", "0"), marks=pytest.mark.skipif(sys.platform != "linux", reason="sandbox")),
    ],
)
def test_command_refuses_an_exercise_that_a_constant_passes(course_directory, run_grader, tmp_path, arguments):
    replace_text(course_directory / "lab" / TINY_ANSWERS[0], *TINY_ANSWERS[1:])
    result = run_grader(*arguments, "--course", course_directory)
    assert result.returncode != 0
    assert "lab cannot grade: a constant passes part 1" in result.stderr
    assert not (tmp_path / "kit").exists() and not (tmp_path / "lab.zip").exists()


def test_release_leaves_out_unfinished_exercises_and_names_them(course_directory, run_grader, tmp_path):
    scaffold_exercise(course_directory, "typo")
    replace_text(course_directory / "typo/mistakes.py", '"axis=1":', '"axis=2":')
    write_files(course_directory, {"draft/parts.py": "PARTS = [", "draft/utils.py": "def (", "idea/utils.py": ""})

    result = run_grader("release", "kit", "--course", course_directory)

    assert result.returncode == 0, result.stderr
    assert "Wrote kit, without draft, typo." in result.stdout
    assert "SyntaxError" in result.stderr and "not in the body of rowMeans" in result.stderr
    assert [path.name for path in (tmp_path / "kit/exercises").iterdir()] == ["lab"]
