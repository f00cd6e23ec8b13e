"""Helpers for tests that use an exercise's case generators."""

import numpy as np


def draw_cases(*case_generators, seeds=(0,)):
    """Return the cases of each generator for each seed. There is at least one, so a loop over them checks something."""
    cases = [*generate_cases(np.random.default_rng(seed)) for seed in seeds for generate_cases in case_generators]
    assert cases
    return cases


def draw_arguments(*case_generators, seeds=(0,)):
    return [case.args for case in draw_cases(*case_generators, seeds=seeds)]
