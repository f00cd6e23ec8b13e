"""An error in one top-level statement does not affect the others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.engine.submission.notebook import extract_notebook_code
from grader.engine.worker.loader.statements import parse_statements
from tests.support.samples import CORRECT_SOURCES, build_module_source, build_notebook


@given(st.lists(st.text("ab=():'\"[ \n%!?@\\#", max_size=25), max_size=5))
@settings(derandomize=True, deadline=None, max_examples=300)
@pytest.mark.filterwarnings("ignore")
def test_arbitrary_cells_do_not_hide_a_definition(other_cells):
    source = extract_notebook_code(build_notebook(*other_cells, CORRECT_SOURCES["predict"], *other_cells))
    [definition] = [
        statement for statement in parse_statements("a.ipynb", source) if "predict" in statement.bound_names
    ]
    namespace = {}
    exec(definition.code, namespace)
    assert source.split("\n")[namespace["predict"].__code__.co_firstlineno - 1].startswith("def predict")


@pytest.mark.parametrize(
    "invalid_source",
    [
        "def predict(theta, X)\n    return 1\n",
        'def predict(theta, X):\n    """open\n',
        "def predict(theta, X):\n    return (1\n",
        "def predict(theta, X):\n  a = 1\n    return a\n",
    ],
)
def test_syntax_error_fails_only_its_own_function(grade_source, invalid_source):
    documented_source = CORRECT_SOURCES["costFunctionReg"].replace("    m =", '    """Cost."""\n    m =')
    report = grade_source("ex2", build_module_source(predict=invalid_source, costFunctionReg=documented_source))
    assert (report.score, report.parts[3].status) == (95, "error")
    assert "ex2.py, line 1" in report.parts[3].feedback


@pytest.mark.parametrize("last_line", ["import sys; sys.exit()", "while True: pass", "input()", "open('data.txt')"])
def test_script_code_after_the_functions_is_not_run(grade_source, last_line):
    assert grade_source("ex2", f"{build_module_source()}\n{last_line}\n").score == 100


def test_failing_line_before_the_functions_is_skipped_with_a_note(grade_source):
    report = grade_source("ex2", "import os\nos._exit(0)\n" + build_module_source())
    assert report.score == 100
    assert "os._exit, at ex2.py, line 2" in report.notes[0]
