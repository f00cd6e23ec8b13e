"""The example course: it passes `verify`, and every interface gives a submission the same scores."""

import inspect
import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.serving import ServerProcess, enroll_students, load_attempts
from grader.author.verify import verify_exercise
from grader.course import checks
from grader.course.authoring import Case, Mistake, Part
from grader.course.catalog import Course
from grader.course.stubs import generate_stubs
from grader.distribution.bundle import write_zip
from grader.distribution.gradescope import generate_autograder_files
from grader.engine.grading import grade_submission
from grader.engine.grading.sandboxed_grader import SandboxedGrader
from grader.engine.submission.collector import Submission
from grader.learner.demo import Demo
from grader.report import Status
from tests.support.packaging import Autograder, create_workspace
from tests.support.programs import requires_sandbox, run_python
from tests.support.samples import build_notebook, write_files

COURSE_DIRECTORY = Path(__file__).parents[2] / "examples"
MANUAL = (COURSE_DIRECTORY.parent / "docs/authoring.md").read_text(encoding="utf-8")
COURSE_OPTION = ("--course", COURSE_DIRECTORY)


def edit_source(relative_path, replacements):
    source = (COURSE_DIRECTORY / relative_path).read_text(encoding="utf-8")
    for old_text, new_text in replacements.items():
        assert old_text in source
        source = source.replace(old_text, new_text)
    return source


CLASSIFIERS_SOURCE = edit_source(
    "classifiers/alternatives.py",
    {
        "(X**2).sum(1, keepdims=True)": "np.array([[row @ row] for row in X])",  # Correct, but it is a loop.
        "x / keep_probability": "x",
        ' / cache["probability"]': "",  # Consistent with the forward pass.
    },
)
SUBMISSIONS = {
    "classifiers": {"homework.ipynb": build_notebook("%matplotlib inline", *CLASSIFIERS_SOURCE.split("\n\n\n"))},
    "descent": {"homework.py": edit_source("descent/alternatives.py", {"w_in.copy()": "w_in"})},
    "numerics": {
        "homework.py": edit_source(
            "numerics/alternatives.py",
            {"raise ValueError": "return None", "[row[-1] for row in rows]": "np.linalg.solve(A, b)"},
        )
    },
}
EXPECTED_SCORES = {"classifiers": [0, 20, 10, 20, 0, 15], "descent": [15, 20, 25, 0], "numerics": [0, 30, 0]}


@pytest.fixture(scope="module")
def example_course():
    return Course(COURSE_DIRECTORY)


def list_scores(report):
    return [part["score"] for part in report["parts"]]


def run_successfully(*arguments, cwd):
    result = run_python(*arguments, cwd=cwd)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write_submissions(directory):
    for name, files in SUBMISSIONS.items():
        write_files(directory / "solutions" / name, files)


def score_with_submit_script(directory, env=None):
    reports = {name: run_python("submit.py", name, "--json", cwd=directory, env=env).stdout for name in SUBMISSIONS}
    return {name: list_scores(json.loads(report)) for name, report in reports.items()}


def score_in_workspace(directory, course):
    write_submissions(create_workspace(directory, course))
    return score_with_submit_script(directory)


def create_kit(directory, *options):
    run_successfully("-m", "grader", "release", "kit", *COURSE_OPTION, *options, cwd=directory)
    assert not list(directory.rglob("reference.py"))
    write_submissions(directory / "kit")
    return directory / "kit"


def score_in_kit(directory, course):
    return score_with_submit_script(create_kit(directory))


def score_with_pytest(directory, course):
    stdout = run_python("-m", "pytest", "-v", cwd=create_kit(directory)).stdout
    results = dict(re.findall(r"test_part\[(\w+-\d+)-\w+\] (PASSED|FAILED)", stdout))
    return {
        exercise.name: [
            part.points if results[f"{exercise.name}-{part.number}"] == "PASSED" else 0 for part in exercise.parts
        ]
        for exercise in course.exercises
    }


def score_with_grade_command(directory, course):
    scores = {}
    for name, files in SUBMISSIONS.items():
        write_files(directory / name / "ada", files)
        stdout = run_successfully("-m", "grader", "grade", name, name, "--json", *COURSE_OPTION, cwd=directory)
        scores[name] = list_scores(json.loads(stdout))
    return scores


def score_on_server(directory, course):
    [credentials] = enroll_students(directory / "gradebook.db", 1)
    environment = {"GRADER_EMAIL": credentials.email, "GRADER_TOKEN": credentials.token, "XDG_CONFIG_HOME": directory}
    with ServerProcess(directory, *COURSE_OPTION, "--jobs", 1) as server:
        scores = score_with_submit_script(create_kit(directory, "--server", server.url), environment)
    assert [attempt.score for attempt in load_attempts(directory / "gradebook.db")] == list(map(sum, scores.values()))
    return scores


def score_on_gradescope(directory, course):
    scores = {}
    for name, files in SUBMISSIONS.items():
        write_zip(generate_autograder_files(course.find_exercise(name)), directory / f"{name}.zip")
        autograder = Autograder(directory / f"{name}.zip", directory / name)
        autograder.link_current_environment()
        scores[name] = [test["score"] for test in autograder.grade_files(files)["tests"]]
    return scores


@requires_sandbox
def test_every_interface_gives_the_same_scores(tmp_path_factory, example_course):
    scorers = [
        *(score_in_workspace, score_in_kit, score_with_pytest),
        *(score_with_grade_command, score_on_server, score_on_gradescope),
    ]
    scores = {score.__name__: score(tmp_path_factory.mktemp("interface"), example_course) for score in scorers}
    assert scores == dict.fromkeys(scores, EXPECTED_SCORES)


def test_examples_pass_verification(run_grader):
    result = run_grader("verify", *COURSE_OPTION, "--seeds", 2, "--no-mutants")
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.findall(r"^(\w+): ok", result.stdout, re.M) == list(SUBMISSIONS)


def test_backward_pass_is_missing_until_written_and_then_waits_for_its_forward_pass(example_course, launcher):
    exercise = example_course.find_exercise("classifiers")
    stubs = generate_stubs(exercise)
    files = stubs | {"dropout_backward.py": "def dropout_backward(dout, cache):\n    return dout * cache\n"}

    affine, dropout = grade_submission(exercise, Submission(files), 1, launcher, [4, 6]).parts

    assert affine.status == Status.MISSING
    assert (dropout.status, dropout.mistake) == (Status.ERROR, "prerequisite")


@pytest.mark.parametrize(("statement", "expected_mistake"), [("pass", "none-used"), ("return w, b", "unpack-count")])
def test_result_that_a_driver_cannot_unpack_is_the_students_error(
    example_course, launcher, statement, expected_mistake
):
    submission = Submission({"work.py": edit_source("descent/reference.py", {"return w, b, J_history": statement})})
    [part] = grade_submission(example_course.find_exercise("descent"), submission, 1, launcher, [4]).parts
    assert (part.status, part.mistake) == (Status.ERROR, expected_mistake)


@requires_sandbox
def test_dry_run_shows_pass_rates_and_causes_without_a_gradebook(tmp_path, run_grader):
    correct_files = {"work.py": edit_source("numerics/reference.py", {})}
    for student, files in {"ada": SUBMISSIONS["numerics"], "bo": SUBMISSIONS["numerics"], "cy": correct_files}.items():
        write_files(tmp_path / "class" / student, files)

    stdout = run_grader("grade", "numerics", "class", "--dry-run", *COURSE_OPTION).stdout

    assert [" ".join(line.split()) for line in stdout.splitlines()[-3:]] == [
        "1 Bisection 1/3 33% exception-missing (2)",
        "2 Runge-Kutta Step 3/3 100%",
        "3 Elimination 1/3 33% forbidden-name (2)",
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["class"]


@requires_sandbox
def test_sandbox_hides_the_examples_while_it_grades_another_course(course):
    source = f"def sigmoid(z):\n    open({str(COURSE_DIRECTORY / 'numerics/reference.py')!r})\n"
    with closing(SandboxedGrader(course)) as sandboxed_grader:
        report = sandboxed_grader.grade("ex2", Submission({"sigmoid.py": source}), 1)
    assert "PermissionError" in report.parts[0].feedback


def test_demo_fits_the_data_file(tmp_path, example_course):
    write_files(tmp_path / "solutions/descent", {"work.py": edit_source("descent/reference.py", {})})
    create_workspace(tmp_path, example_course)
    stdout = run_successfully("submit.py", "descent", "--demo", "--out", "plots", cwd=tmp_path)
    assert re.search(r"minutes = 2\.\d \* distance", stdout)
    assert (tmp_path / "plots/cost.png").exists()


def test_verification_grades_a_further_alternative_of_a_class(tmp_path, launcher):
    directory = shutil.copytree(COURSE_DIRECTORY / "classifiers", tmp_path / "classifiers")
    (directory / "mistakes.py").unlink()
    with (directory / "parts.py").open("a") as file:
        file.write("del PARTS[2:]\n")  # Only the class's parts are needed.
    with (directory / "alternatives.py").open("a") as file:
        file.write("class KNearestNeighbors_wrong(KNearestNeighbors):\n    def _vote(self, distances): return 0\n")
    [problem] = verify_exercise(Course(tmp_path).find_exercise("classifiers"), launcher, range(1))
    assert problem.startswith("KNearestNeighbors_wrong should pass part 2")


def test_code_in_the_manual_is_from_the_examples():
    excerpts = re.findall(r"```python\n# examples/(\S+)\n(.*?)```", MANUAL, re.S)
    assert len(excerpts) == MANUAL.count("```python") > 0
    for relative_path, excerpt in excerpts:
        source_lines = (COURSE_DIRECTORY / relative_path).read_text(encoding="utf-8").splitlines()
        assert {line for line in excerpt.splitlines() if line.strip() != "..."} - set(source_lines) == set()


def test_manual_names_every_field_check_and_demo_method():
    names = {*Part._fields, *Mistake._fields, *inspect.signature(Case).parameters, *checks.__all__}
    names |= {f"demo.{name}" for name in vars(Demo) if not name.startswith("_")}
    assert {name for name in names if not re.search(rf"`\*?{name}\b", MANUAL)} == set()
