"""Near misses: variants of the reference whose outputs differ from it only slightly, generated from its source."""

import ast
import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.course.catalog import Exercise
from grader.course.reference_source import parse_reference

GUARD = 1e-6  # The largest constant that is commonly added to avoid log(0), division by 0 or a singular matrix.
_MAX_EXPONENT = 30


class NearMiss(NamedTuple):
    description: str  # Completes "costFunction with ...".
    function_name: str
    function: Callable[..., Any]
    is_correct: bool


class _Rewrite(NamedTuple):
    description: str
    apply: Callable[[ast.FunctionDef], object]  # Edits the function in place.
    is_correct: bool = True


def generate_near_misses(exercise: Exercise) -> Iterator[NearMiss]:
    """Yield each rewrite of the reference, for each graded function that it changes directly or through `needs`."""
    for rewrite in _list_rewrites():
        changed_names, namespace = _rewrite_reference(exercise, rewrite)
        affected_names = {part.function for part in exercise.parts if changed_names & {part.function, *part.needs}}
        for name in exercise.function_names:
            if name in affected_names:
                yield NearMiss(rewrite.description, name, namespace[name], rewrite.is_correct)


def _rewrite_reference(exercise: Exercise, rewrite: _Rewrite) -> tuple[set[str], dict[str, Any]]:
    """Return the names of the functions that `rewrite` changes, and a copy of the module's globals that has them."""
    changed_names = set()
    statements = copy.deepcopy(parse_reference(exercise).body)
    definitions = [node for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for definition in definitions:
        original = ast.dump(definition)
        for function in definition.body if isinstance(definition, ast.ClassDef) else [definition]:
            if isinstance(function, ast.FunctionDef):
                rewrite.apply(function)
        if ast.dump(definition) != original:
            changed_names.add(definition.name)
    namespace = vars(exercise.import_module("reference")) | _HELPERS
    # The unchanged functions are defined again too, so that they call the changed ones.
    exec("\n".join(ast.unparse(ast.fix_missing_locations(node)) for node in definitions), namespace)
    return changed_names, namespace


def _list_rewrites() -> Iterator[_Rewrite]:
    yield _Rewrite("its arguments cast to float32", _cast_arguments)
    yield _Rewrite(f"{GUARD:g} added to each divisor", _guard_divisors)
    for description, callee_names, template in [
        (f"{GUARD:g} added inside each logarithm", {"log", "log2", "log10"}, f"{{}} + {GUARD}"),
        (f"each logarithm's argument clipped at {GUARD:g}", {"log", "log2", "log10"}, f"_np.maximum({{}}, {GUARD})"),
        (f"exponents clipped at {_MAX_EXPONENT}", {"exp"}, f"_np.clip({{}}, -{_MAX_EXPONENT}, {_MAX_EXPONENT})"),
        (f"{GUARD:g} * I added to each inverted matrix", {"solve", "inv", "pinv", "det", "cholesky"}, "_add_ridge({})"),
    ]:
        yield _Rewrite(description, partial(_wrap_first_arguments, callee_names, template))
    for tolerance in (1e-3, 1e-6):
        description = f"a loop that stops once its update is below {tolerance:g}"
        yield _Rewrite(description, partial(_stop_loops_early, tolerance), is_correct=False)


def _cast_arguments(function: ast.FunctionDef) -> None:
    function.body[:0] = [ast.parse(f"{name} = _to_float32({name})").body[0] for name in _list_parameters(function)]


def _guard_divisors(function: ast.FunctionDef) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and not isinstance(node.right, ast.Constant):
            node.right = ast.BinOp(node.right, ast.Add(), ast.Constant(GUARD))


def _wrap_first_arguments(callee_names: set[str], template: str, function: ast.FunctionDef) -> None:
    for node in list(ast.walk(function)):
        if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).rpartition(".")[2] in callee_names:
            node.args[0] = ast.parse(template.format(f"({ast.unparse(node.args[0])})"), mode="eval").body


def _stop_loops_early(tolerance: float, function: ast.FunctionDef) -> None:
    """Add a convergence test to each `for ... in range(parameter)` loop that assigns to another parameter."""
    parameters = _list_parameters(function)
    iteration_ranges = {f"range({name})" for name in parameters}
    for loop in ast.walk(function):
        if isinstance(loop, ast.For) and ast.unparse(loop.iter) in iteration_ranges:
            assigned_names = {
                node.id for node in ast.walk(loop) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
            if name := next((name for name in parameters if name in assigned_names), None):
                loop.body[:0] = ast.parse(f"_previous = _np.copy({name})").body
                loop.body += ast.parse(f"if _np.max(abs({name} - _previous)) < {tolerance}: break").body


def _list_parameters(function: ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]


def _to_float32(value: Any) -> Any:
    return value.astype(np.float32) if isinstance(value, np.ndarray) and value.dtype == np.float64 else value


def _add_ridge(matrix: Any) -> Any:
    return matrix + GUARD * np.eye(*np.shape(matrix)[-2:])


_HELPERS = {"_np": np, "_to_float32": _to_float32, "_add_ridge": _add_ridge}
