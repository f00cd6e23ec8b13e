"""Checks for the parts of ex1 that have more than one correct answer."""

import numpy as np

from grader.course.authoring import Array, Case

DESCENT_TOLERANCES = {"rtol": 1e-5, "atol": 2e-6}
NORMALIZATION_TOLERANCES = {"rtol": 5e-5, "atol": 1e-5}  # Allows float32, and a guard of 1e-6 added to sigma.


def check_descent(case: Case, actual: dict[str, Array]) -> str | None:
    """Accept costs that are recorded after each step or before it. `case.facts` is the initial cost."""
    costs_before_steps = np.append(case.facts, case.expected["J_history"][:-1])
    if _describe_mismatch(actual, case.expected | {"J_history": costs_before_steps}, **DESCENT_TOLERANCES) is None:
        return None
    return _describe_mismatch(actual, case.expected, **DESCENT_TOLERANCES)


def check_normalization(case: Case, actual: dict[str, Array]) -> str | None:
    """Accept a standard deviation with divisor m or m - 1, comparing with the one closer to the actual sigma."""
    m = len(case.args[0])
    bessel_factor = np.sqrt(m / (m - 1))
    population_outputs = case.expected
    sample_outputs = population_outputs | {
        "X_norm": population_outputs["X_norm"] / bessel_factor,
        "sigma": population_outputs["sigma"] * bessel_factor,
    }
    expected = min(
        population_outputs, sample_outputs, key=lambda outputs: abs(outputs["sigma"] - actual["sigma"]).max()
    )
    return _describe_mismatch(actual, expected, **NORMALIZATION_TOLERANCES)


def _describe_mismatch(actual: dict[str, Array], expected: dict[str, Array], *, rtol: float, atol: float) -> str | None:
    for name, values in expected.items():
        mismatch_mask = abs(actual[name] - values) > atol + rtol * abs(values)
        if mismatch_mask.any():
            index = np.argwhere(mismatch_mask)[0].tolist()
            return f"Expected {name}{index or ''} = {values[tuple(index)]:.6g}, got {actual[name][tuple(index)]:.6g}."
    return None
