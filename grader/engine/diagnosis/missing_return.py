"""Diagnosis of an exception about None that comes from a helper function without a return value."""

import ast

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import find_top_level_definition, format_frame
from grader.engine.protocol.response import CallError, StackFrame


def diagnose_missing_return(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Diagnosis | None:
    """Name a helper that always returns None, if the line that raised uses its result."""
    if "NoneType" not in error.message or not error.frames:
        return None
    frame = error.frames[-1]
    caller = find_top_level_definition(files.get(frame.path, ""), frame.function_name)
    if not isinstance(caller, ast.FunctionDef):
        return None
    helpers = {
        name: (path, find_top_level_definition(files.get(path, ""), name))
        for path, name in sorted(evaluation.response.reachable_functions)
    }
    helpers |= {node.name: (frame.path, node) for node in caller.body if isinstance(node, ast.FunctionDef)}
    for name in _list_used_callees(caller, frame.line_number):
        path, helper = helpers.get(name, ("", None))
        if isinstance(helper, ast.FunctionDef) and _returns_only_none(helper):
            last_frame = StackFrame(path, helper.body[-1].lineno, name)
            advice = f"{name} returns no value, so its result is None. It ends at {format_frame(last_frame, files)}."
            return Diagnosis("none-used", advice, fault_frame=last_frame)
    return None


def _list_used_callees(function: ast.FunctionDef, line_number: int) -> list[str]:
    """Return the functions whose result the line uses, directly or through a variable that is assigned once."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    read_names = {node.id for node in names if node.lineno == line_number and isinstance(node.ctx, ast.Load)}
    stored_names = [node.id for node in names if isinstance(node.ctx, ast.Store)]
    callee_names = []
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name(callee_name)) if node.lineno == line_number:
                callee_names.append(callee_name)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(callee_name))):
                if name in read_names and stored_names.count(name) == 1:
                    callee_names.append(callee_name)
    return callee_names


def _returns_only_none(function: ast.FunctionDef) -> bool:
    """A decorator can change the result, and a generator function returns an iterator."""
    results = (node for node in ast.walk(function) if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom))
    return not function.decorator_list and all(isinstance(node, ast.Return) and not node.value for node in results)
