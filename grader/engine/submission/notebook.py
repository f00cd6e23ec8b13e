"""Extraction of the code in a Jupyter notebook. Saved outputs are discarded here, and are never stored or sent."""

import json
import re

from grader.errors import GraderError
from grader.report import SourceLocation

CELL_MARKER = "# %% cell "  # A stored format: attempts hold the extracted code, and their keys hash it.
_TEXT_CELL_MARKER = "# A text cell defines: "


def extract_notebook_code(text: str) -> str:
    """Return the code cells as one script, each below a `CELL_MARKER` line. Such a script is returned unchanged."""
    if text.startswith(CELL_MARKER):
        return text
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        code_cells = [cell for cell in cells if cell.get("cell_type") == "code"]
        sources = ["".join(cell.get("source") or cell.get("input") or "") for cell in code_cells]
        text_sources = ["".join(cell.get("source") or "") for cell in cells if cell.get("cell_type") != "code"]
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise GraderError("it is not a valid notebook; open it in Jupyter and save it again") from None
    script = "".join(f"{CELL_MARKER}{number}\n{source}\n" for number, source in enumerate(sources or [""], 1))
    names = [*_find_definitions(text) for text in text_sources]
    return f"{script}{_TEXT_CELL_MARKER}{' '.join(names)}\n" if names else script


def list_text_cell_definitions(source: str) -> list[str]:
    """Return the functions and classes in the Markdown and raw cells of the notebook that `source` is from."""
    last_line = source.rstrip("\n").rpartition("\n")[2]
    return last_line.removeprefix(_TEXT_CELL_MARKER).split() if last_line.startswith(_TEXT_CELL_MARKER) else []


def _find_definitions(text: str) -> list[str]:
    """A code block below prose is a handout's example, and is ignored."""
    if not text.lstrip().startswith("```"):
        text = text.partition("```")[0]
    return re.findall(r"^(?:def|class) (\w{1,100})(?:\(|:$)", text, re.M)


def get_source_location(path: str, source: str, line_number: int) -> SourceLocation:
    """Return line `line_number` of `source` as its author sees it: in a notebook, by cell and line in the cell."""
    if source.startswith(CELL_MARKER):
        for line_in_cell, line in enumerate(reversed(source.split("\n")[:line_number])):
            if line.startswith(CELL_MARKER) and (cell_number := line.removeprefix(CELL_MARKER)[:8]).isdecimal():
                return SourceLocation(path, line_in_cell, int(cell_number))
    return SourceLocation(path, line_number)


def format_source_location(path: str, source: str, line_number: int) -> str:
    _, line, cell = get_source_location(path, source, line_number)
    return f"{path}, line {line}" if cell is None else f"{path}, code cell {cell}, line {line}"
