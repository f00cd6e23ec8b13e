"""Mutants: the functions that result from applying each known mistake's edits to the reference."""

import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from grader.course.authoring import Mistake
from grader.course.catalog import Exercise
from grader.course.reference_source import split_function_source
from grader.errors import GraderError


def get_declared_mistakes(exercise: Exercise) -> dict[str, list[Mistake]]:
    return getattr(exercise.import_module("mistakes"), "MISTAKES", {})


@cache
def compile_mistakes(exercise: Exercise, function_name: str) -> list[tuple[Mistake, Callable[[], Any]]]:
    """Return each known mistake of `function_name`, with a function that returns its mutant."""
    mistakes = get_declared_mistakes(exercise).get(function_name, [])
    return [(mistake, _compile_lazily(exercise, function_name, mistake)) for mistake in mistakes]


def apply_mutation(exercise: Exercise, function_name: str, mistake: Mistake) -> str:
    """Return the source of the reference's `function_name` with `mistake.edits` applied."""
    header, body = split_function_source(exercise, function_name)
    if isinstance(mistake.edits, str):
        return f"{header}\n{textwrap.indent(textwrap.dedent(mistake.edits), '    ')}\n"
    for original, replacement in mistake.edits.items():
        if original not in body:
            raise GraderError(
                f"the mistake {mistake.name} replaces {original!r}, which is not in the body of {function_name}"
            )
        body = body.replace(original, replacement)
    return f"{header}\n{body}\n"


def _compile_lazily(exercise: Exercise, function_name: str, mistake: Mistake) -> Callable[[], Any]:
    """Compile on the first call, because the search for a matching mutant often ends before this one."""

    @cache
    def compile_function() -> Any:
        namespace = dict(vars(exercise.import_module("reference")))
        exec(apply_mutation(exercise, function_name, mistake), namespace)
        return namespace[function_name]

    return compile_function
