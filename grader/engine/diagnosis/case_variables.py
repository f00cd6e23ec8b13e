"""The scalar arguments and array sizes that vary between cases, labeled as a student would name them."""

from functools import lru_cache
from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.engine.answer_key.case_groups import CaseGroup


@lru_cache(64)
def compute_case_variables(group: CaseGroup) -> dict[str, Array]:
    """Return label -> its value in each case. Of several variables that are always equal, the first is kept."""
    cases = [case for case in group.cases if not case.raises]
    scalars, matrix_sizes, vector_lengths = {}, {}, {}
    arguments_by_case = [dict(zip(group.parameter_names, case.args)) | case.kwargs for case in cases]
    for name in arguments_by_case[0]:
        values: list[Any] = [arguments.get(name) for arguments in arguments_by_case]
        if all(isinstance(value, int | float | np.integer | np.floating) for value in values):
            scalars[name] = values
        elif all(isinstance(value, np.ndarray) and value.ndim == 2 for value in values):
            matrix_sizes["m (the rows of X)" if name == "X" else f"the rows of {name}"] = list(map(len, values))
            matrix_sizes[f"the columns of {name}"] = [value.shape[1] for value in values]
            matrix_sizes[f"{name}.size"] = [value.size for value in values]
        elif all(isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1 for value in values):
            vector_lengths[f"len({name})"] = list(map(len, values))
    labels_by_values: dict[tuple[float, ...], str] = {}
    for label, values in (scalars | matrix_sizes | vector_lengths).items():
        if len(set(values)) > 1:
            labels_by_values.setdefault(tuple(values), label)
    return {label: np.array(values, float) for values, label in labels_by_values.items()}
