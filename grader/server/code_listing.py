"""A submission's source as numbered, highlighted lines, with the faulty ones marked."""

import re
from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.common.escaping import escape_control_characters
from grader.engine.submission.notebook import CELL_MARKER
from grader.report import Report

# Lexing is slow, and quadratic on some input, so only this much of a submission is highlighted.
_MAX_HIGHLIGHTED_CHARACTERS = 30_000
_MAX_HIGHLIGHTED_LINES = 1000
_CSS_CLASSES = {
    Comment: "comment",
    Keyword: "keyword",
    Operator.Word: "keyword",
    String: "string",
    Number: "number",
    Name.Function: "definition",
    Name.Class: "definition",
}


class CodeLine(NamedTuple):
    number: int  # In a notebook, within the cell, whose heading is line 0.
    html: Markup
    part_numbers: list[int]  # The parts whose fault is on this line.


def build_code_listings(files: dict[str, str], report: Report | None) -> dict[str, list[CodeLine]]:
    """Return the lines of each of `files`. Files with a fault are first."""
    part_numbers = defaultdict(list)
    for part in report.parts if report else ():
        if location := part.location:
            part_numbers[location.file, location.cell, location.line].append(part.number)
    faulty_paths = {path for path, _, _ in part_numbers}
    listings, remaining_characters = {}, _MAX_HIGHLIGHTED_CHARACTERS
    for path in sorted(files, key=lambda path: path not in faulty_paths):
        lines = [escape_control_characters(line) for line in re.split(r"\r\n?|\n", files[path].rstrip())]
        source = "\n".join(lines)
        if len(source) <= remaining_characters and len(lines) <= _MAX_HIGHLIGHTED_LINES:
            remaining_characters -= len(source)
            html_lines = _highlight_lines(source)
        else:
            html_lines = list(map(escape, lines))
        listings[path] = [
            CodeLine(number, html, part_numbers.get((path, cell, number), []))
            for (cell, number), html in zip(_number_lines(lines), html_lines)
        ]
    return listings


def _number_lines(lines: list[str]) -> list[tuple[int | None, int]]:
    """Return each line's cell number, or None outside a notebook, and its line number."""
    is_notebook = lines[0].startswith(CELL_MARKER)
    positions: list[tuple[int | None, int]] = []
    cell, number = None, 0
    for line in lines:
        number += 1
        if is_notebook and (match := re.fullmatch(rf"{CELL_MARKER}([0-9]{{1,8}})", line)):
            cell, number = int(match[1]), 0
        positions.append((cell, number))
    return positions


def _highlight_lines(source: str) -> list[Markup]:
    lines: list[list[str]] = [[]]
    for _, token_type, text in PythonLexer().get_tokens_unprocessed(source):
        css_class = next((name for parent_type, name in _CSS_CLASSES.items() if token_type in parent_type), None)
        for index, fragment in enumerate(text.split("\n")):
            if index:
                lines.append([])
            html = escape(fragment)
            lines[-1].append(f'<span class="{css_class}">{html}</span>' if css_class and html else html)
    return [Markup("".join(fragments)) for fragments in lines]
