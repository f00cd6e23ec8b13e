"""The check for selectThreshold, whose threshold depends on the grid that it searches."""

from grader.course.authoring import Array, Case

F1_TOLERANCE = 1e-4  # Allows a small constant in a denominator that prevents division by 0.


def check_f1_score(case: Case, actual: dict[str, Array]) -> str | None:
    """Check that bestEpsilon has the highest F1, and that bestF1 is that F1.

    `case.facts[k]` is the F1 of flagging the k lowest densities.
    """
    epsilon, reported_f1 = float(actual["bestEpsilon"]), float(actual["bestF1"])
    expected_f1 = float(case.expected["bestF1"])
    _, pval = case.args
    actual_f1 = case.facts[(pval < epsilon).sum()]
    message_prefix = f"Flagging the densities below bestEpsilon = {epsilon:.4g} gives an F1 of {actual_f1:.4g}"
    if actual_f1 < expected_f1 - F1_TOLERANCE:
        return f"{message_prefix}, but another threshold gives {expected_f1:.4g}."
    if abs(reported_f1 - actual_f1) > F1_TOLERANCE:
        return f"{message_prefix}, but bestF1 is {reported_f1:.4g}."
    return None
