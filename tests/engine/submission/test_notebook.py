"""The extraction of code from a notebook."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.engine.submission.notebook import extract_notebook_code
from grader.errors import GraderError
from grader.learner.workspace import read_solutions
from tests.support.samples import CORRECT_CELLS, build_notebook

JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "x = 1", "\ud800"]),
    lambda children: (
        st.lists(children) | st.dictionaries(st.sampled_from(["cells", "cell_type", "source", "worksheets"]), children)
    ),
)


@given(JSON_VALUES)
@settings(derandomize=True, deadline=None)
def test_any_json_is_extracted_idempotently_or_rejected(value):
    try:
        code = extract_notebook_code(json.dumps(value))
    except GraderError as error:
        assert "not a valid notebook" in str(error)
    else:
        assert extract_notebook_code(code) == code


def test_unrelated_cells_do_not_run_and_outputs_are_dropped(tmp_path, course, grade_files):
    marker_path = tmp_path / "ran"
    files = {
        "work.ipynb": build_notebook(
            *CORRECT_CELLS, f"open({str(marker_path)!r}, 'w')", f"log = open({str(marker_path)!r}, 'w')"
        )
    }
    assert grade_files(files).score == 100
    assert not marker_path.exists()
    assert "SavedToken123" not in json.dumps(read_solutions(tmp_path, course.find_exercise("ex2")))


def test_error_location_has_cell_and_line(grade_files):
    report = grade_files({"a.ipynb": build_notebook(*CORRECT_CELLS, "x = 1\ndef predict(theta, X):\n    return X(1)")})
    assert "a.ipynb, code cell 6, line 3: `return X(1)`" in report.parts[3].feedback
