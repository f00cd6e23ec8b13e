"""Generic wrong answers of each type. Each must get a verdict and a diagnosis, and never an internal error."""

import ast
from collections.abc import Iterator

from grader.author.reference_mutants import list_definitions
from grader.course.catalog import Exercise
from grader.engine.grading import grade_submission
from grader.engine.grading.diagnosis_guard import propagate_diagnosis_errors
from grader.engine.runner.process import Launcher
from grader.engine.submission.collector import Submission
from grader.report import Status

# Description -> an expression that replaces the correct output `value`. It may also raise an exception.
_EXPRESSIONS = {
    "None": "None",
    "a number": "0.5",
    "a boolean": "True",
    "text": "'text'",
    "an empty list": "[]",
    "a ragged list": "[[1.0], [2.0, 3.0]]",
    "a dict": "{'key': value}",
    "a set": "{1, 2}",
    "an object": "object()",
    "a tuple of two results": "(value, value)",
    "NaN values": "value * _np.nan",
    "huge values": "value * 1e300",
    "complex values": "value + 1j",
    "negated values": "-value",
    "a transposed array": "_np.transpose(value)",
    "an array without its first row": "value[1:]",
}
_LOCATED_ANSWER = "negated values"  # The fault search costs up to a second, so it runs for only one.
# It has no loop, so that it breaks no rule that would replace the diagnosis.
_WRAPPER_TEMPLATE = """
import numpy as _np

def _replace_output(value):
    return {expression}

def _replace_result(result):
    if type(result) is tuple and result:
        return (_replace_output(result[0]), *(_replace_result(result[1:]) if result[1:] else ()))
    return _replace_output(result)

def _corrupt(function):
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        return result if args and result is args[0] and hasattr(result, "__dict__") else _replace_result(result)
    return wrapper
"""


def check_wrong_answers(exercise: Exercise, launcher: Launcher) -> Iterator[str]:
    """Yield a problem for each distinct internal error."""
    source, messages = _decorate_graded_functions(exercise), set()
    for description, expression in _EXPRESSIONS.items():
        submission = Submission({"reference.py": _WRAPPER_TEMPLATE.format(expression=expression) + source})
        with propagate_diagnosis_errors():
            result = grade_submission(
                exercise, submission, 0, launcher, locate_faults=description == _LOCATED_ANSWER
            ).parts[0]
        if result.status == Status.GRADER_ERROR and result.feedback not in messages:
            messages.add(result.feedback)
            yield f"an answer that returns {description} should be wrong, but is an internal error: {result.feedback}"


def _decorate_graded_functions(exercise: Exercise) -> str:
    """Return the reference with `@_corrupt` on each graded function, and on each public method of a graded class."""
    lines = exercise.read_source("reference").split("\n")
    for definition in list_definitions(exercise):
        if definition.name in exercise.function_names:
            for node in definition.body if isinstance(definition, ast.ClassDef) else [definition]:
                if isinstance(node, ast.FunctionDef) and not node.name.startswith("__"):
                    lines[node.lineno - 1] = f"{' ' * node.col_offset}@_corrupt\n{lines[node.lineno - 1]}"
    return "\n".join(line for line in lines if not line.startswith("from __future__"))
