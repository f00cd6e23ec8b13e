"""Lines and definitions in a student's source. The source is only parsed here, never run."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

from grader.common.escaping import escape_to_single_line
from grader.engine.diagnosis.result import TEXT_CELL_MISTAKE_ID, Diagnosis
from grader.engine.protocol.response import CallError, StackFrame
from grader.engine.submission.notebook import format_source_location, list_text_cell_definitions
from grader.engine.worker.loader.parsing import CompiledFunction, parse_source

_MAX_LINE_CHARACTERS = 160
_MAX_PARSED_CHARACTERS = 200_000  # Bounds the time and memory that a submission costs the trusted process.

type Definition = ast.FunctionDef | ast.ClassDef


def get_error_line(error: CallError, files: dict[str, str]) -> str:
    """Return the text of the innermost line of the student's code in `error`, or an empty string."""
    return get_frame_line(error.frames[-1], files) if error.frames else ""


def get_frame_line(frame: StackFrame, files: dict[str, str]) -> str:
    line = "".join(files.get(frame.path, "").split("\n")[frame.line_number - 1 : frame.line_number])
    return escape_to_single_line(line.strip()[:_MAX_LINE_CHARACTERS])


def format_frame(frame: StackFrame, files: dict[str, str]) -> str:
    """Return text such as "work.py, line 3: `m = len(y)`"."""
    location = format_source_location(frame.path, files.get(frame.path, ""), frame.line_number)
    return f"{location}: `{get_frame_line(frame, files)}`"


@lru_cache(8)
def parse_statements(source: str) -> list[ast.stmt]:
    """Return the top-level statements of `source` that are valid Python, with their line numbers in `source`."""
    if len(source) > _MAX_PARSED_CHARACTERS:
        return []
    statements = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for node, line_offset in parse_source(source, "<submission>"):
                statement = ast.parse(node.source).body[0] if isinstance(node, CompiledFunction) else node
                if isinstance(statement, ast.stmt):
                    statements.append(ast.increment_lineno(statement, line_offset))
    except RecursionError, MemoryError, ValueError:  # The parser's errors for extreme nesting and invalid text.
        return []
    return statements


def find_top_level_definition(source: str, name: str) -> Definition | None:
    definitions = (node for node in parse_statements(source) if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return next((node for node in reversed(list(definitions)) if node.name == name), None)


def diagnose_text_cell(function_name: str, files: dict[str, str]) -> Diagnosis | None:
    for path, source in files.items():
        if function_name in list_text_cell_definitions(source):
            advice = f"Not found: {path} defines {function_name} in a Markdown or raw cell. Make it a code cell."
            return Diagnosis(TEXT_CELL_MISTAKE_ID, advice, is_unattempted=True)
    return None


def diagnose_missing_function(function_name: str, files: dict[str, str]) -> Diagnosis | None:
    """Explain why a function or class that appears to be in `files` was not found."""

    def normalize_name(name: str) -> str:
        return name.replace("_", "").lower()

    for path, source in files.items():
        for name in _list_defined_names(source) if normalize_name(function_name) in normalize_name(source) else ():
            if name == function_name and not find_top_level_definition(source, name):
                advice = f"Not found: {path} defines {name} inside another block. Define it at the top level."
                return Diagnosis("not-top-level", advice)
            if name != function_name and normalize_name(name) == normalize_name(function_name):
                advice = f"Not found: {path} defines {name[:60]}, but the name must be {function_name}."
                return Diagnosis("name-mismatch", advice)
    return diagnose_text_cell(function_name, files)


def _list_defined_names(source: str) -> Iterator[str]:
    for statement in parse_statements(source):
        yield from (node.name for node in ast.walk(statement) if isinstance(node, ast.FunctionDef | ast.ClassDef))
