"""Drivers that inspect a student's function, or call it in a changed environment and then restore that environment.

This source is compiled and sent to a worker. It holds no secret, and can import only installed libraries.
"""

import builtins
import dis
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def describe_function(solution: Any, function_name: str) -> dict[str, str]:
    """Return lists of names, each joined by spaces."""
    function = getattr(solution, function_name)
    functions = _list_reachable_functions(function)
    if not functions:
        return {}
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
    variables = (name for caller in functions for name in _list_globals(caller) if _is_variable(caller, name))
    return {
        "parameters": " ".join(parameters),
        "required_parameters": " ".join(parameters[: len(parameters) - len(function.__defaults__ or ())]),
        "global_variables": " ".join(dict.fromkeys(variables)),
        "mentioned_names": " ".join({*code.co_names for caller in functions for code in _walk_code(caller.__code__)}),
    }


def call_with_globals(solution: Any, function_name: str, values: dict[str, Any], args: Any, kwargs: Any) -> Any:
    function = getattr(solution, function_name)
    with _patch_globals(function, values):
        return function(*args, **kwargs)


def call_with_copies(solution: Any, function_name: str, callee_name: str, args: Any, kwargs: Any) -> Any:
    """Give the student's function `callee_name` a copy of each array argument."""
    function = getattr(solution, function_name)
    with _patch_globals(function, {callee_name: _copy_arrays_for(_find_callees(function)[callee_name], [])}):
        return function(*args, **kwargs)


def find_mutations(solution: Any, function_name: str, args: Any, kwargs: Any) -> dict[str, str]:
    """Return the name of each function that it calls -> the parameters that this callee changes in place."""
    function = getattr(solution, function_name)
    callees = _find_callees(function)
    mutations: dict[str, list[str]] = {name: [] for name in callees}
    with _patch_globals(function, {name: _copy_arrays_for(callees[name], mutations[name]) for name in callees}):
        function(*args, **kwargs)
    return {name: " ".join(parameters) for name, parameters in mutations.items() if parameters}


def _copy_arrays_for(callee: FunctionType, mutated_parameters: list[str]) -> Callable[..., Any]:
    def call_callee(*args: Any, **kwargs: Any) -> Any:
        originals = dict(zip(callee.__code__.co_varnames[: callee.__code__.co_argcount], args)) | kwargs
        copied_args, copied_kwargs = list(map(_copy_array, args)), {k: _copy_array(v) for k, v in kwargs.items()}
        result = callee(*copied_args, **copied_kwargs)
        copies = dict(zip(originals, copied_args)) | copied_kwargs
        for name, original in originals.items():
            is_mutated = isinstance(original, np.ndarray) and original.tobytes() != copies[name].tobytes()
            if is_mutated and name not in mutated_parameters:
                mutated_parameters.append(name)
        return result

    return call_callee


def _copy_array(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else value


@contextmanager
def _patch_globals(function: FunctionType, values: dict[str, Any]) -> Iterator[None]:
    namespaces = {id(caller.__globals__): caller.__globals__ for caller in _list_reachable_functions(function)}
    saved = [(space, {name: space[name] for name in values if name in space}) for space in namespaces.values()]
    for namespace, _ in saved:
        namespace.update(values)
    try:
        yield
    finally:
        for namespace, saved_values in saved:
            for name in values:
                namespace.pop(name, None)
            namespace.update(saved_values)


def _find_callees(function: FunctionType) -> dict[str, FunctionType]:
    reachable = _list_reachable_functions(function)
    named_values = ((name, caller.__globals__.get(name)) for caller in reachable for name in _list_globals(caller))
    return {name: value for name, value in named_values if isinstance(value, FunctionType) and value in reachable[1:]}


def _list_reachable_functions(function: Any) -> list[FunctionType]:
    """Return `function`, then the student's functions that it may call. They share one builtins namespace."""
    functions = [function] if isinstance(function, FunctionType) else []
    for caller in functions:
        for value in map(caller.__globals__.get, _list_globals(caller)):
            if not isinstance(value, FunctionType) or value in functions:
                continue
            if value.__globals__.get("__builtins__") is caller.__globals__.get("__builtins__"):
                functions.append(value)
    return functions


def _is_variable(function: FunctionType, name: str) -> bool:
    if name not in function.__globals__:
        return name not in vars(builtins) and name != "utils"  # The loader provides utils without an import.
    value = function.__globals__[name]
    return not callable(value) and not isinstance(value, ModuleType)


@cache
def _list_globals(function: FunctionType) -> list[str]:
    instructions = (*dis.get_instructions(code) for code in _walk_code(function.__code__))
    return [instruction.argval for instruction in instructions if instruction.opname == "LOAD_GLOBAL"]


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)
