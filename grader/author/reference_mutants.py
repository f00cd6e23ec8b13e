"""The mutants that the mutation operators make of the code that a student must write."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.course.catalog import Exercise
from grader.course.reference_source import parse_reference
from grader.course.stubs import CODE_MARKER, PROVIDED_MARKER
from grader.engine.mutation import Definition, Edit, EditKind, generate_edits

_MAX_EDIT_COST = 2  # Costlier edits are many times more numerous, and unlike a student's mistakes.


class ReferenceMutant(NamedTuple):
    definition_name: str  # The top-level function or class that `source` replaces.
    source: str
    line_number: int  # In reference.py.
    description: str


def list_definitions(exercise: Exercise) -> list[Definition]:
    return [node for node in parse_reference(exercise).body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def find_reached_names(exercise: Exercise, function_name: str) -> set[str]:
    """Return `function_name` and the helpers that it reaches. A helper is a definition that no part grades."""
    definitions = {node.name: node for node in list_definitions(exercise)}
    helper_names = definitions.keys() - set(exercise.function_names)
    reached_names, pending_names = set(), {function_name}
    while pending_names:
        reached_names.add(name := pending_names.pop())
        used_names = {node.id for node in ast.walk(definitions[name]) if isinstance(node, ast.Name)}
        pending_names |= (used_names & helper_names) - reached_names
    return reached_names


def generate_mutants(exercise: Exercise) -> Iterator[ReferenceMutant]:
    """Yield each distinct mutant of the graded definitions and their helpers."""
    lines = exercise.read_source("reference").split("\n")
    reached_names = {*find_reached_names(exercise, name) for name in exercise.function_names}
    for definition in list_definitions(exercise):
        if definition.name not in reached_names:
            continue
        starter_line_numbers = set(_find_starter_lines(definition, lines))
        sources = {ast.unparse(definition)}
        for edit in generate_edits(definition, parse_reference(exercise)):
            if _is_selected(edit) and edit.line_number not in starter_line_numbers:
                source = ast.unparse(ast.fix_missing_locations(edit.build_tree()))
                if source not in sources:
                    sources.add(source)
                    yield ReferenceMutant(definition.name, source, edit.line_number, _describe_edit(edit))


def _is_selected(edit: Edit) -> bool:
    """An added copy cannot make correct code wrong."""
    return edit.cost <= _MAX_EDIT_COST and edit.kind is not EditKind.ADD_COPY


def _find_starter_lines(definition: Definition, lines: list[str]) -> Iterator[int]:
    """Yield the numbers of the lines that the stub provides: a signature, starter code, or a whole method."""
    for function in definition.body if isinstance(definition, ast.ClassDef) else [definition]:
        if isinstance(function, ast.FunctionDef):
            line_numbers = range(function.lineno, (function.end_lineno or 0) + 1)
            if function is not definition and any(PROVIDED_MARKER in lines[number - 1] for number in line_numbers):
                yield from line_numbers
            marker_numbers = (n for n in line_numbers if lines[n - 1].lstrip().startswith(CODE_MARKER.lstrip()))
            yield from range(function.lineno, next(marker_numbers, function.body[0].lineno))


def _describe_edit(edit: Edit) -> str:
    if isinstance(edit.replacement, list):
        return f"`{edit.expression}` moved out of its loop"
    parent, field_name, list_index = edit.path[-1]
    original = getattr(parent, field_name) if list_index is None else getattr(parent, field_name)[list_index]
    before, after = (ast.unparse(node).partition("\n")[0] for node in (original, edit.replacement))
    return f"`{before}` -> `{after}`"
