"""Diagnosis of an exception that student code raised."""

import ast
import re

from grader.common.filenames import get_module_name
from grader.course.authoring import Case
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.diagnosis.exception_patterns import EXCEPTION_PATTERNS
from grader.engine.diagnosis.missing_return import diagnose_missing_return
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import find_top_level_definition, format_frame, get_error_line
from grader.engine.protocol.response import CallError, StackFrame

_MIN_DISTINCT_SIZE_PAIRS = 3  # Fewer pairs could have something in common by chance.
# A quote that follows an operand is Octave's transpose, and starts no string.
_STRING_OR_COMMENT = r"""(?<![\w)\]])[rbf]?'[^']*'|"[^"]*"|#.*"""
_REMOVED_NUMPY_NAMES = {
    **{name: name for name in ("float", "int", "bool", "object", "complex", "str")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    "NINF": "-np.inf",
    "NaN": "np.nan",
    "asscalar": "the array's .item()",
    "float_": "np.float64",
    "mat": "np.asmatrix",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "round_": "np.round",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "asfarray": "np.asarray with dtype=float",
    "row_stack": "np.vstack",
    "in1d": "np.isin",
    "trapz": "np.trapezoid",
    "math": "the math module",
}


def diagnose_exception(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Diagnosis | None:
    exception_text = f"{error.exception_name}: {error.message}"
    code = re.sub(_STRING_OR_COMMENT, "", get_error_line(error, files))
    if re.match(r"(raise|assert)\b", code):  # The message is the student's own, and no pattern applies to it.
        return None
    match = re.search(r"(?:module 'numpy' has no attribute '|`np\.)(\w+)", exception_text)
    if match and (replacement := _REMOVED_NUMPY_NAMES.get(match[1])):
        return Diagnosis("removed-from-numpy", f"NumPy no longer has np.{match[1]}. Use {replacement}.")
    if diagnosis := (
        _diagnose_assigned_name(evaluation, error, files)
        or _diagnose_undefined_name(evaluation, exception_text)
        or diagnose_missing_return(evaluation, error, files)
        or _diagnose_shadowed_module(exception_text, files)
        or _diagnose_empty_arguments(evaluation, error)
        or _diagnose_size_conflict(evaluation, error, files)
    ):
        return diagnosis
    # An error in a driver's line is about what the student's code returned, not about how the line is written.
    is_in_driver = error.driver_line_number and not error.frames
    for pattern in EXCEPTION_PATTERNS:
        is_match = re.search(pattern.exception_regex, exception_text) and re.search(pattern.line_regex, code)
        if is_match and (pattern.applies_to_drivers or not is_in_driver):
            return Diagnosis(pattern.mistake_id, pattern.advice)
    return None


def _diagnose_shadowed_module(exception_text: str, files: dict[str, str]) -> Diagnosis | None:
    """Recognize a name that is missing from an installed module, and that the student's file of that name defines."""
    if match := re.search(r"module '(\w+)' has no attribute '(\w+)'", exception_text):
        module_name, name = match.groups()
    elif match := re.search(r"cannot import name '(\w+)' from '(\w+)'", exception_text):
        name, module_name = match.groups()
    else:
        return None
    for path, source in files.items() if module_name != "utils" else ():
        if get_module_name(path) == module_name and re.search(rf"^(def |class )?{name}\b", source, re.M):
            advice = f"Your {path} clashes with the standard or installed module {module_name}. Rename the file."
            return Diagnosis("module-name-clash", advice)
    return None


def _diagnose_empty_arguments(evaluation: PartEvaluation, error: CallError) -> Diagnosis | None:
    """Recognize a function that fails because its caller passed it an empty array, which no case contains."""
    if len({frame.function_name for frame in error.frames}) < 2 or not error.is_exception(ZeroDivisionError):
        return None
    arguments = [*case.args for case in evaluation.cases]
    empty_names = [name for name, shape in error.array_shapes if shape.startswith("(0,")]
    if not empty_names or any(getattr(value, "size", 1) == 0 for value in arguments):
        return None
    advice = (
        f"In that call of {error.frames[-1].function_name}, {empty_names[0]} has no rows, although the arguments of "
        f"{evaluation.part.function} do. Check the slice in the calling line."
    )
    callers = [frame for frame in error.frames if frame.function_name != error.frames[-1].function_name]
    return Diagnosis("empty-argument", advice, fault_frame=callers[-1])


def _diagnose_assigned_name(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Diagnosis | None:
    """Recognize a variable that has the name of the graded function, in a file that never defines or calls that."""
    name, path = evaluation.part.function, evaluation.graded_file or ""
    source, assignment_regex = files.get(path, ""), rf"(?m)^{name} *=(?!=| *lambda\b)"
    if not re.search(assignment_regex, source) or re.search(rf"\b(def|class) {name}\b|\b{name}\(", source):
        return None
    is_not_callable = not error.frames and "object is not callable" in error.message
    if not is_not_callable and not re.search(assignment_regex, get_error_line(error, files)):
        return None
    advice = f"{path} assigns a variable {name}, and has no `def {name}`. The graded {name} must be a function."
    return Diagnosis("not-a-function", advice)


def _diagnose_undefined_name(evaluation: PartEvaluation, exception_text: str) -> Diagnosis | None:
    """Recognize an undefined name that the exercise defines in another module."""
    if not (match := re.match(r"NameError: name '(\w+)'", exception_text)):
        return None
    exercise, name = evaluation.group.exercise, match[1]
    if re.search(rf"^(def|class) {name}\b", exercise.utils_source or "", re.M):
        return Diagnosis("utils-prefix", f"{name} is one of the provided helpers. Call it as utils.{name}.")
    if name in exercise.function_names:
        return Diagnosis(
            "import-missing",
            f"{name} is not defined in this file. If it is in its own, add `from {name} import {name}`.",
        )
    return None


def _diagnose_size_conflict(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Diagnosis | None:
    """When two sizes conflict in every exception from one line, find what the pairs of sizes have in common."""
    errors = [outcome for outcome in evaluation.outcomes if isinstance(outcome, CallError)]
    size_pairs = [_parse_conflicting_sizes(other.message) for other in errors if other.frames == error.frames]
    distinct_pairs = {pair for pair in size_pairs if pair}
    if not error.frames or not size_pairs or None in size_pairs:
        return None
    is_off_by_one = {first - second for first, second in distinct_pairs} in ({1}, {-1})
    if is_off_by_one and len(distinct_pairs) >= _MIN_DISTINCT_SIZE_PAIRS and not error.is_exception(IndexError):
        advice = "Two sizes here always differ by 1: one side has an entry, such as a bias, that the other lacks."
        return Diagnosis("size-off-by-one", advice)
    fixed_sizes = set.intersection(*map(set, distinct_pairs))
    if len(distinct_pairs) < _MIN_DISTINCT_SIZE_PAIRS:  # Then a size that an argument explains may vary after all.
        fixed_sizes -= _list_argument_sizes(evaluation.example_case)
    # 0, 1 and 2 are in most formulas, so finding one in the source confirms nothing.
    for size in sorted(fixed_sizes - {0, 1, 2}):
        if frame := _find_literal(evaluation, error, size, files):
            advice = (
                f"The size or index {size} does not follow the input. It is written at {format_frame(frame, files)}."
            )
            return Diagnosis("size-fixed", advice)
    return None


def _list_argument_sizes(case: Case) -> set[int]:
    """Return each dimension and integer among the arguments, and its neighbors."""
    arguments = [*case.args, *case.kwargs.values()]
    sizes = {*([value] if isinstance(value, int) else getattr(value, "shape", ())) for value in arguments}
    return {size + offset for size in sizes for offset in (-1, 0, 1)}


def _find_literal(evaluation: PartEvaluation, error: CallError, value: int, files: dict[str, str]) -> StackFrame | None:
    """Search the functions in the traceback, innermost first, and then those that the graded function calls."""
    functions = [(frame.path, frame.function_name) for frame in reversed(error.frames)]
    for path, name in [*functions, *sorted(evaluation.response.reachable_functions)]:
        definition = find_top_level_definition(files.get(path, ""), name)
        for node in ast.walk(definition) if definition else ():
            if isinstance(node, ast.Constant) and type(node.value) is int and node.value == value:
                return StackFrame(path, node.lineno, name)
    return None


def _parse_conflicting_sizes(message: str) -> tuple[int, int] | None:
    product_pattern = r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)"
    if match := re.search(rf"{product_pattern}|index (\d+) is out of bounds for axis \d+ with size (\d+)", message):
        first, second = filter(None, match.groups())
        return int(first), int(second)
    reversed_shapes = [re.findall(r"\d+", shape)[::-1] for shape in re.findall(r"\(([\d,]+)\)", message)[:2]]
    if "broadcast" not in message or len(reversed_shapes) < 2 or len(reversed_shapes[0]) != len(reversed_shapes[1]):
        return None
    return next(((int(first), int(second)) for first, second in zip(*reversed_shapes) if first != second), None)
