"""The source code of an exercise's reference solution, from which stubs and mutants are derived."""

import ast
from functools import cache

from grader.course.catalog import Exercise
from grader.errors import GraderError


@cache
def parse_reference(exercise: Exercise) -> ast.Module:
    if exercise.is_recorded:
        raise GraderError("This is a class kit, which has no references. Run this command on the full course.")
    if not exercise.import_module("reference"):
        raise GraderError(f"{exercise.name} has no reference.py.")
    return ast.parse(exercise.read_source("reference"))


@cache
def split_function_source(exercise: Exercise, function_name: str) -> tuple[str, str]:
    """Return the signature and docstring of a reference function or class, and its body."""
    for node in parse_reference(exercise).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == function_name and ast.get_docstring(node):
            lines = exercise.read_source("reference").split("\n")
            docstring_end = node.body[0].end_lineno
            return "\n".join(lines[get_first_line_number(node) - 1 : docstring_end]), "\n".join(
                lines[docstring_end : node.end_lineno]
            )
    raise GraderError(f"{exercise.name}/reference.py must define {function_name}, with a docstring for its stub")


def get_first_line_number(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min(line.lineno for line in (node, *node.decorator_list))
