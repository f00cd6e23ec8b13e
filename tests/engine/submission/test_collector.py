"""Which files of a submission are read and graded."""

from grader.course.stubs import generate_stubs
from tests.support.reports import get_statuses
from tests.support.samples import (
    CORRECT_CELLS,
    IMPORT_CELL,
    ZERO_STUBS,
    build_function_files,
    build_module_source,
    build_notebook,
)


def test_edited_copy_is_preferred_to_starter_notebook_with_a_note(grade_files):
    report = grade_files(
        {
            "exercise2.ipynb": build_notebook(IMPORT_CELL, *ZERO_STUBS),
            "spare/mine.ipynb": build_notebook(*CORRECT_CELLS),
        }
    )
    assert report.score == 100
    assert {part.file for part in report.parts} == {"spare/mine.ipynb"}
    assert "Graded: spare/mine.ipynb. Not: exercise2.ipynb" in report.notes[0]


def test_notebooks_of_other_exercises_are_ignored(grade_files):
    other_notebook = build_notebook(IMPORT_CELL, "def predict(Theta1, Theta2, X): return 1")
    files = {"Exercise2/exercise2.ipynb": build_notebook(*CORRECT_CELLS), "Exercise3/exercise3.ipynb": other_notebook}
    files |= {"Exercise2/utils.py": "from submission import SubmissionBase", "Exercise2/token.pkl": "secret"}
    report = grade_files(files)
    assert (report.score, report.notes) == (100, [])


def test_references_in_a_repository_clone_are_not_graded(grade_files, course):
    files = {
        "submit.py": "",
        "exercises/ex2/reference.py": build_module_source(),
        "tests/ex2.py": build_module_source(),
    }
    files |= {
        f"solutions_template/ex2/{name}": text for name, text in generate_stubs(course.find_exercise("ex2")).items()
    }
    assert grade_files(files).score == 0
    assert grade_files({f"solutions/ex2/{name}": text for name, text in build_function_files().items()}).score == 100


def test_renamed_and_reencoded_files_are_read(grade_files, course):
    files = build_function_files()
    saved_files = {
        "Sigmoid (1).PY": "\ufeff" + files["sigmoid.py"].replace("\n", "\r\n"),
        "sigmoid.py": generate_stubs(course.find_exercise("ex2"))["sigmoid.py"],
        "costFunction-1.py": "# caf\xe9\n".encode("cp1252") + files["costFunction.py"].encode(),
        "predict.py.txt": files["predict.py"].replace("    ", "\t"),
        "costfunctionreg.py": files["costFunctionReg.py"].replace("\n", "\r").replace(" ", "\xa0"),
        "__MACOSX/._predict.py": b"\0\5",
    }
    assert grade_files(saved_files).score == 100


def test_single_file_is_graded_with_the_siblings_it_imports(grade_files):
    report = grade_files(build_function_files(), path="costFunction.py")
    assert get_statuses(report) == ["passed"] * 3 + ["missing"] * 3


def test_other_ports_of_the_course_get_a_note(grade_files):
    assert "Octave" in grade_files({"sigmoid.m": "function g = sigmoid(z)"}).notes[0]
    files = build_function_files(costFunctionReg="def costFunctionReg(theta, X, y, Lambda): return 1.0")
    assert (
        "file-per-function"
        in grade_files(files | {"gradientFunction.py": "def gradientFunction(theta, X, y): 1"}).notes[-1]
    )


def test_unreadable_files_and_misspelled_names_are_reported(grade_files):
    report = grade_files(
        {"a.ipynb": "{", "b.py": build_module_source().encode("utf-16"), "c.py": "def cost_function(theta, X, y): 1"}
    )
    assert "a.ipynb was not read" in report.notes[0]
    assert "UTF-8" in report.notes[1]
    assert "defines cost_function" in report.parts[1].feedback
