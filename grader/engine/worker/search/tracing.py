"""The values that each statement assigns. It runs on a student's code in a worker, and on the reference."""

import ast
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from grader.engine.mutation import Definition
from grader.engine.protocol.values import PlainData, copy_arguments, to_plain_data

_MAX_TRACED_LINES = 3000
_MAX_VALUE_SIZE = 5000
SAMPLE_COUNT = 3
ITERATION_COUNT = "<iterations>"  # The name under which a `for` statement records how often it ran.


class TracedStatement(NamedTuple):
    """A simple statement, or the header of a compound one.

    A local variable is named "function.variable". A `return` statement writes the name of its function.
    """

    path: str
    line_number: int
    last_line_number: int
    writes: list[str]
    reads: list[list[str]]  # One list for each element of a returned tuple. Otherwise a single list.
    parent_index: int  # Of the enclosing compound statement, or -1.
    is_return: bool
    are_computed: list[bool]  # For each list in `reads`. False for a returned variable.
    is_loop: bool


class StatementValues(NamedTuple):
    execution_count: int
    # After the first, second and last execution. Each is by variable, without the function's name.
    samples: list[dict[str, PlainData]]


def list_statements(definitions: Iterable[tuple[str, Definition]]) -> list[TracedStatement]:
    statements: list[TracedStatement] = []

    def visit_node(node: ast.AST, path: str, function_name: str, parent_index: int) -> None:
        if isinstance(node, ast.FunctionDef):
            function_name = node.name
        elif isinstance(node, ast.stmt) and function_name:
            statements.append(_describe_statement(node, path, function_name, parent_index))
            parent_index = len(statements) - 1
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                visit_node(child, path, function_name, parent_index)

    for path, definition in definitions:
        visit_node(definition, path, "", -1)
    return statements


def _describe_statement(node: ast.stmt, path: str, function_name: str, parent_index: int) -> TracedStatement:
    def qualify_name(name: str) -> str:
        return name if name.startswith("self.") else f"{function_name}.{name}"

    def list_reads(expressions: Iterable[ast.expr]) -> list[str]:
        names = [*_list_read_names(expression) for expression in expressions]
        return [*map(qualify_name, names), *(name.removeprefix("self.") for name in names)]

    expressions = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    last_line_number = max((item.end_lineno or 0 for item in expressions), default=node.lineno)
    writes, reads = list(map(qualify_name, _list_written_names(node))), [list_reads(expressions)]
    are_computed = [True]
    if isinstance(node, ast.Return) and node.value:
        elements = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        writes, reads = [function_name], [list_reads([element]) for element in elements]
        are_computed = [not _is_variable(element) for element in elements]
    elif isinstance(node, ast.AugAssign):
        reads[0] += writes
    is_return, is_loop = isinstance(node, ast.Return), isinstance(node, ast.For)
    return TracedStatement(
        path, node.lineno, last_line_number, writes, reads, parent_index, is_return, are_computed, is_loop
    )


def _is_variable(expression: ast.expr) -> bool:
    """Whether it is a variable, or only converts one to an array."""
    match expression:
        case ast.Call(func=ast.Attribute(attr="array" | "asarray"), args=[ast.Name()], keywords=[]):
            return True
    return isinstance(expression, ast.Name)


def _list_read_names(expression: ast.expr) -> Iterator[str]:
    for node in ast.walk(expression):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Load()):
                yield f"self.{name}"
            case ast.Name(id=name, ctx=ast.Load()):
                yield name


def _list_written_names(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name):
            return [name]
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return [f"self.{name}"]
        case ast.Assign(targets=targets) | ast.Tuple(elts=targets) | ast.List(elts=targets):
            return [*_list_written_names(target) for target in targets]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target) | ast.For(target=target):
            return _list_written_names(target)
        case ast.Subscript(value=owner) | ast.Attribute(value=owner) | ast.Starred(value=owner):
            return _list_written_names(owner)
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return []
        case ast.Expr(value=ast.Call(func=function, args=arguments)):  # It may change any of these in place.
            return [*_list_written_names(item) for item in (function, *arguments[:1])]
    return []


def trace_call(statements: list[TracedStatement], run_call: Callable[[], object]) -> list[StatementValues] | None:
    """Return the values of each of `statements` in `run_call`, or None if it executes too many lines."""
    tracer, previous_function = _Tracer(statements), sys.gettrace()
    sys.settrace(tracer.trace_frame)
    try:
        with suppress(Exception):
            run_call()
    finally:
        sys.settrace(previous_function)
    if tracer.line_count > _MAX_TRACED_LINES:
        return None
    for index, samples in tracer.samples.items():
        for sample in samples if statements[index].is_loop else ():
            sample[ITERATION_COUNT] = float(tracer.counts[index])
    return [
        StatementValues(tracer.counts[i], tracer.samples.get(i, [{}] * SAMPLE_COUNT)) for i in range(len(statements))
    ]


class _Tracer:
    def __init__(self, statements: list[TracedStatement]) -> None:
        self.line_count = 0
        self.counts: Counter[int] = Counter()
        self.samples: dict[int, list[dict[str, PlainData]]] = {}
        self._statements = statements
        self._paths = {statement.path for statement in statements}
        self._indices = {
            (statement.path, line_number): index
            for index, statement in enumerate(statements)
            for line_number in range(statement.line_number, statement.last_line_number + 1)
        }

    def trace_frame(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in self._paths or frame.f_code.co_name.startswith("<"):
            return None
        running_index = None

        def trace_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal running_index
            self.line_count += 1
            if self.line_count > _MAX_TRACED_LINES:
                sys.settrace(None)
            index = None if event == "return" else self._indices.get((frame.f_code.co_filename, frame.f_lineno))
            if index != running_index and running_index is not None:
                self._record_execution(running_index, frame)
            running_index = index
            return trace_line

        return trace_line

    def _record_execution(self, index: int, frame: FrameType) -> None:
        self.counts[index] += 1
        if self._statements[index].is_return:
            return
        values = {}
        for qualified_name in self._statements[index].writes:
            owner, _, name = qualified_name.partition(".")
            if owner == "self":
                name, value = qualified_name, getattr(frame.f_locals.get("self"), name, None)
            else:
                value = frame.f_locals.get(name)
            values[name] = _copy_value(value)
        kept_count = min(self.counts[index], SAMPLE_COUNT) - 1
        self.samples[index] = self.samples.get(index, [])[:kept_count] + [values] * (SAMPLE_COUNT - kept_count)


def _copy_value(value: Any) -> PlainData:
    size = getattr(value, "size", 0)
    if isinstance(size, int) and size > _MAX_VALUE_SIZE:
        return None
    snapshot: PlainData = copy_arguments(to_plain_data(value))
    return snapshot
