"""Which graded functions a file defines or attempts, judged from its text before any of it runs.

In doubt a function counts as attempted, because then it is graded, and the report is the authority.
"""

import re
from functools import cache

from grader.common.filenames import parse_filename
from grader.course.catalog import Exercise
from grader.errors import GraderError
lazy from grader.course.stubs import generate_stubs

_COMMENT_OR_DOCSTRING = r"#.*|\"{3}[\s\S]*?(?:\"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)"
_PLACEHOLDER_LINE = r"pass|\.\.\.|return( None)?|raise NotImplementedError.*|(from \S+ )?import .*"
_TOP_LEVEL_BLOCK = r"(?m)^(?=[^\s)\]])"


def find_defined_names(source: str) -> set[str]:
    """Return the names of the functions and classes in `source`, at any depth."""
    return set(re.findall(r"^[ \t]*(?:def|class) +(\w+) *[(:\[]", source, re.M))


def find_attempted_functions(files: dict[str, str], exercise: Exercise) -> set[str]:
    """Return the graded functions for which one of `files` has more than the stub."""
    return {*find_attempts_in_file(path, source, exercise) for path, source in files.items()}


def find_attempts_in_file(path: str, source: str, exercise: Exercise) -> set[str]:
    stem = parse_filename(path).stem
    names = [name for name in exercise.function_names if name in source or name.lower() == stem]
    if not names:
        return set()
    code = re.sub(_COMMENT_OR_DOCSTRING, _remove_if_closed, source)
    attempted_names = set()
    for name in names:
        definition = re.compile(rf"^[ \t]*(?:(?:def|class) +{name}\b|{name} *=(?!=))|\bas {name}\b", re.M)
        # A file that is named for a function is an attempt at it even if its definition has a typo.
        blocks = [code] if name.lower() == stem else filter(definition.search, re.split(_TOP_LEVEL_BLOCK, code))
        if any(_has_own_code(block, name, exercise) for block in blocks):
            attempted_names.add(name)
    return attempted_names


def _remove_if_closed(match: re.Match[str]) -> str:
    """An unclosed string is a syntax error in one function, and must not hide the functions below it."""
    text = match[0]
    return "" if text.startswith("#") or (len(text) >= 6 and text.endswith(text[:3])) else text


def _has_own_code(code: str, function_name: str, exercise: Exercise) -> bool:
    """Whether `code` has a line that is neither in the stub nor a placeholder."""
    stub_lines = _get_stub_lines(exercise, function_name)
    for line in map(str.strip, code.split("\n")):
        if not line or line in stub_lines or (line.startswith(f"def {function_name}(") and line.endswith(":")):
            continue
        if not re.fullmatch(_PLACEHOLDER_LINE, line) or ("import" in line and function_name in line):
            return True
    return False


@cache
def _get_stub_lines(exercise: Exercise, function_name: str) -> frozenset[str]:
    try:
        stub = generate_stubs(exercise)[f"{function_name}.py"]
    except GraderError:  # A kit, or a reference without docstrings, has no stubs.
        return frozenset()
    return frozenset(map(str.strip, re.sub(_COMMENT_OR_DOCSTRING, "", stub).split("\n")))
