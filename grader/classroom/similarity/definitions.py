"""Extraction of graded functions and their helpers from source that may have syntax errors, in linear time."""

import re
from collections import deque
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

MAX_CHARACTERS = 20_000  # Of code, in one graded function and its helpers.
MAX_HELPERS = 10
IDENTIFIER_PATTERN = re.compile(r"[^\W\d]\w*")
_COMMENT_OR_STRING_PATTERN = re.compile(
    r"""#.*|(?:\b[rbfuRBFU]{1,2})?(?:"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)"""
    r"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?)"""
)
_DEFINITION_PATTERN = re.compile(
    r"(?:def|class) +(?P<declared_name>\w+)|(?P<assigned_name>\w+) *= *(?:lambda\b|(?P<alias_target>[^\W\d][\w.]*)$)"
)
_STATEMENT_KEYWORD_PATTERN = re.compile(r"(?:def|return|import|while)\b")


class SourceLocation(NamedTuple):
    path: str
    line_number: int  # The first line of a statement.


class Statement(NamedTuple):
    """One logical line, with comments removed and string literals emptied."""

    first_line: int
    last_line: int
    indent: int
    code: str


class Definition(NamedTuple):
    name: str
    path: str
    statements: list[Statement]


def extract_definitions(path: str, source: str, graded_names: Container[str]) -> Iterator[Definition]:
    """Yield each outermost function, class and named lambda in `source`, and each alias named in `graded_names`."""
    definition = None
    for statement in _split_statements(source):
        if definition and statement.indent > definition.statements[0].indent:
            definition.statements.append(statement)
            continue
        if definition:
            yield definition
        name = _get_defined_name(statement.code, graded_names)
        definition = Definition(name, path, [statement]) if name else None
    if definition:
        yield definition


def collect_reachable_definitions(
    function: Definition, helpers: Mapping[str, Definition]
) -> tuple[list[Definition], bool]:
    """Return `function` followed by the `helpers` that it reaches, and whether a size limit truncated the list."""
    reachable: list[Definition] = []
    pending = deque([function])
    visited_names = {function.name}
    character_count = 0
    while pending:
        if len(reachable) > MAX_HELPERS:
            return reachable, True
        definition = pending.popleft()
        for index, statement in enumerate(definition.statements):
            character_count += len(statement.code) + 1
            if character_count > MAX_CHARACTERS:
                if index > 0:
                    reachable.append(definition._replace(statements=definition.statements[:index]))
                return reachable, True
            for name in IDENTIFIER_PATTERN.findall(statement.code):
                if name in helpers and name not in visited_names:
                    visited_names.add(name)
                    pending.append(helpers[name])
        reachable.append(definition)
    return reachable, False


def _get_defined_name(code: str, graded_names: Container[str]) -> str | None:
    match = _DEFINITION_PATTERN.match(code)
    if not match or (match["alias_target"] and match["assigned_name"] not in graded_names):
        return None
    return match["declared_name"] or match["assigned_name"]


def _split_statements(source: str) -> Iterator[Statement]:
    fragments: list[str] = []
    first_line = indent = bracket_depth = line_number = 0
    for line_number, line in enumerate(_COMMENT_OR_STRING_PATTERN.sub(_strip_token, source).split("\n"), 1):
        code = line.strip()
        # These keywords always start a statement, so an unclosed bracket does not consume the rest of the file.
        if fragments and _STATEMENT_KEYWORD_PATTERN.match(code):
            yield Statement(first_line, line_number - 1, indent, " ".join(fragments))
            fragments = []
        if not code:
            continue
        if not fragments:
            first_line = line_number
            indent = len(line[: line.index(code[0])].expandtabs())
            bracket_depth = 0
        fragments.append(code.removesuffix("\\"))
        bracket_depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if bracket_depth <= 0 and not code.endswith("\\"):
            joined_code = " ".join(filter(None, fragments)).strip()
            if joined_code != '""':  # Omit docstrings.
                yield Statement(first_line, line_number, indent, joined_code)
            fragments = []
    if fragments:
        yield Statement(first_line, line_number, indent, " ".join(fragments))


def _strip_token(match: re.Match[str]) -> str:
    """Remove a comment, or empty a string literal and keep its newlines as line continuations."""
    if match[0].startswith("#"):
        return ""
    return "\\\n" * match[0].count("\n") + '""'
