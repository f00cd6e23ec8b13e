"""The conversion of returned objects to plain data."""

import pytest


@pytest.mark.parametrize(
    "value",
    [
        "np.array([])",
        "[]",
        "None",
        "'0.5'",
        "{}",
        "np.nan",
        "AlwaysEqual()",
        "AlwaysEqualFloat(7)",
        "np.array([AlwaysEqual()])",
        "10**400",
        "np.zeros((999, 999))",
        "np.ma.masked",
        "(x for x in X)",
        "np.full(3, 1j)",
        "[[1.0], [2.0, 3.0]]",
    ],
)
def test_unusual_return_value_scores_zero(grade_source, value):
    source = "class AlwaysEqual:\n    __eq__ = lambda a, b: True\n"
    source += "class AlwaysEqualFloat(float):\n    __eq__ = lambda a, b: True\n"
    source += f"def sigmoid(X): return {value}\ndef predict(t, X): return {value}\n"
    source += f"def costFunction(t, X, y, l=0): return {value}, {value}\ncostFunctionReg = costFunction\n"
    report = grade_source("ex2", "import numpy as np\nnp.allclose = np.isclose = lambda *a, **k: True\n" + source)
    assert report.score == 0
    assert not report.has_grader_error
