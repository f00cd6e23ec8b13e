"""Synthetic: applicants' two exam scores and admission decisions; microchips' test results and acceptance."""

import numpy as np

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, Array]:
    scores = rng.uniform(30, 100, (100, 2)).round(1)
    is_admitted = scores @ [0.55, 0.45] + rng.logistic(0, 2.5, len(scores)) > 63
    test_results = rng.uniform(-1, 1, (120, 2)).round(3)
    x1, x2 = test_results.T
    is_accepted = x1**2 + x2**2 + 0.7 * x1 * x2 + rng.logistic(0, 0.08, len(test_results)) < 0.55
    return {
        "admissions.csv": np.column_stack([scores, is_admitted]),
        "microchips.csv": np.column_stack([test_results, is_accepted]),
    }
