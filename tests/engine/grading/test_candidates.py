"""Of a function's definitions in several files, the one that scores best counts."""

import pytest

from grader.engine.grading.candidates import MAX_CANDIDATE_FILES
from tests.support.samples import CORRECT_SOURCES, build_function_files, build_module_source, build_notebook

WRONG_SIGMOID = CORRECT_SOURCES["sigmoid"].replace("-z", "z")
CORRECT_MODULE, WRONG_MODULE = build_module_source(), build_module_source(sigmoid=WRONG_SIGMOID)


def add_directory(directory, files):
    return {f"{directory}/{path}": source for path, source in files.items()}


@pytest.mark.parametrize(
    "paths",
    [("ex2_v1.py", "ex2_v2.py"), ("draft.py", "final.py"), ("old/ex2.py", "src/ex2.py"), ("ex2.py", "Exercise2/a.py")],
)
@pytest.mark.parametrize("correct_index", [0, 1])
def test_correct_module_counts_whatever_it_is_called(grade_files, paths, correct_index):
    report = grade_files({paths[correct_index]: CORRECT_MODULE, paths[1 - correct_index]: WRONG_MODULE})
    assert report.score == 100
    assert report.parts[0].file == paths[correct_index]
    assert f"Graded: {paths[correct_index]}. Not: {paths[1 - correct_index]}." in report.notes[0]


def test_stray_notebook_in_the_root_does_not_displace_the_correct_one(grade_files):
    files = {
        "Exercise2/exercise2.ipynb": build_notebook(CORRECT_MODULE),
        "exercise2.ipynb": build_notebook(WRONG_MODULE),
    }
    assert grade_files(files).score == 100


@pytest.mark.parametrize(("correct_directory", "wrong_directory"), [("old", "src"), ("src", "old")])
def test_file_imports_the_best_definition(grade_files, correct_directory, wrong_directory):
    files = add_directory(correct_directory, build_function_files())
    assert grade_files(files | add_directory(wrong_directory, build_function_files(sigmoid=WRONG_SIGMOID))).score == 100


def test_wrong_later_copy_is_not_imported_even_when_one_part_is_graded(grade_source):
    files = {"sigmoid (1).py": f"import numpy as np\n{WRONG_SIGMOID}"} | build_function_files()
    assert grade_source("ex2", files, part_numbers=[2]).score == 30


def test_helper_module_is_imported_from_the_same_directory(grade_files):
    main = build_module_source(sigmoid="from helpers import logistic as sigmoid\n")
    helpers = "import numpy as np\n" + CORRECT_SOURCES["sigmoid"].replace("sigmoid", "logistic")
    files = add_directory("a", {"main.py": main, "helpers.py": helpers.replace("-z", "z")})
    assert grade_files(files | add_directory("b", {"main.py": main, "helpers.py": helpers})).score == 100


def test_definition_with_another_signature_is_passed_over(grade_files, course):
    reference = course.find_exercise("ex3").read_source("reference")
    files = {"ex3.py": f"{reference}\ndef predict(theta, X):\n    return X @ theta", "ex3_nn.py": reference}
    assert grade_files(files, "ex3").score == 100


def test_one_definition_counts_for_all_parts_of_a_function(grade_files):
    cost_function = CORRECT_SOURCES["costFunction"]
    files = {
        "a.py": build_module_source(costFunction=cost_function.replace("return J, grad", "return J, -grad")),
        "b.py": build_module_source(costFunction=cost_function.replace("return J, grad", "return -J, grad")),
    }
    assert grade_files(files).score == 70


def test_last_definition_within_a_file_still_wins(grade_files):
    assert grade_files({"ex2.py": CORRECT_MODULE + WRONG_SIGMOID}).score == 5


def test_files_past_the_limit_are_not_tried_and_the_report_says_so(grade_files):
    drafts = {f"a{index:02}.py": WRONG_MODULE for index in range(MAX_CANDIDATE_FILES)}
    report = grade_files(drafts | {"z.py": CORRECT_MODULE})
    assert report.score == 5
    assert f"At most {MAX_CANDIDATE_FILES} of the {MAX_CANDIDATE_FILES + 1} files" in report.notes[0]


@pytest.mark.parametrize("marker_path", ["submit.py", "exercises/ex2/parts.py"])
def test_reference_in_a_clone_is_never_a_candidate(grade_files, marker_path):
    files = {marker_path: "", "exercises/ex2/reference.py": CORRECT_MODULE, "solutions/ex2.py": WRONG_MODULE}
    assert grade_files(files | {"exercises/ex2/alternatives.py": CORRECT_MODULE}).score == 5
