"""The check for oneVsAll, whose optimiser may stop near the minimum rather than exactly on it."""

import numpy as np

from grader.course.authoring import Array, Case

WEIGHT_TOLERANCE = 0.02


def check_near_minimum(case: Case, actual: dict[str, Array]) -> str | None:
    all_theta = actual["all_theta"]
    for c, (theta, expected_theta) in enumerate(zip(all_theta, case.expected["all_theta"])):
        # True only when comparing with a known mistake: without positive examples, the intercept diverges to -inf.
        if expected_theta[0] < -20 and theta[0] < -4:
            continue
        j = np.abs(theta - expected_theta).argmax()
        if abs(theta[j] - expected_theta[j]) > WEIGHT_TOLERANCE:
            message = (
                f"Classifier {c} is not at the minimum of its cost: expected all_theta[{c}, {j}] within "
                f"{WEIGHT_TOLERANCE} of {expected_theta[j]:.4g}, got {theta[j]:.4g}."
            )
            if all_theta.any() and (all_theta == theta).all():
                message += " All the rows are equal, so no class is trained on its own labels."
            return message
    return None
