"""A check for a result that depends on the student's own random choices."""

from typing import Any

import numpy as np

from grader.course.authoring import Case


def check_dropout_gradient(case: Case, actual: dict[str, Any]) -> str | None:
    x, dout, *_ = case.args
    out, dx = actual["out"], actual["dx"]
    if out.all() or not out.any():
        return "dropout_forward must keep some elements and drop others, or its gradient cannot be checked."
    if not np.allclose(dx * x, dout * out, rtol=1e-5):
        return "dx is not the gradient of your own forward pass. Drop and scale the same elements in both passes."
    return None
