"""`grader.check` and `grader.submit`: grading the functions that a running notebook has defined."""

import ast
import json
import linecache
import sys
from contextlib import closing
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from grader.course.catalog import Course, Exercise
from grader.engine.grading import generate_seed, grade_submission
from grader.engine.runner.launchers import create_local_launcher
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import extract_notebook_code
from grader.errors import GraderError
from grader.learner.practice import list_practice_notes
from grader.learner.workspace import read_imported_modules
from grader.report import Report
from grader.views.html import render_html
from grader.views.table import render_table
lazy from grader.learner.client import SubmissionClient, WithheldResult
lazy from grader.learner.progress import record_progress
lazy from grader.learner.server_address import read_server_address


class _DisplayedReport(Report):
    def _ipython_display_(self) -> None:
        """Display nothing when this is a cell's result, because `_display_report` has already displayed it."""


def check_namespace(
    exercise_name: str, course_directory: str | None, namespace: dict[str, Any], function_name: str | None = None
) -> Report:
    """Grade the functions in `namespace`, the globals of a notebook or script, and display the report."""
    exercise = Course(course_directory).find_exercise(exercise_name)
    part_numbers = tuple(part.number for part in exercise.parts if part.function == function_name)
    if function_name is not None and not part_numbers:
        raise GraderError(
            f"{exercise.name} has no function {function_name!r}. It has {', '.join(exercise.function_names)}."
        )
    submission = _build_submission(exercise, namespace)
    with closing(create_local_launcher()) as launcher:
        report = grade_submission(exercise, submission, generate_seed(), launcher, part_numbers)
    report.notes.extend(list_practice_notes(exercise))
    return _display_report(report, namespace)


def submit_namespace(exercise_name: str, course_directory: str | None, namespace: dict[str, Any]) -> Report | None:
    """Submit the functions in `namespace` to the kit's server, and display the report unless it is withheld."""
    exercise = Course(course_directory).find_exercise(exercise_name)
    kit_directory = exercise.course.directory.parent
    address = read_server_address(kit_directory)
    if address is None:
        raise GraderError(
            "This notebook is not in a kit that has a server, so nothing was submitted. "
            "Upload it on the class page, or hand it in as your instructor specifies."
        )
    report = SubmissionClient(address).submit_solutions(
        exercise, _build_submission(exercise, namespace), "this notebook"
    )
    if isinstance(report, WithheldResult):
        print(report.notice)
        return None
    if exercise.is_recorded:
        record_progress(kit_directory, report, is_submitted=True)
    return _display_report(report, namespace)


def _display_report(report: Report, namespace: dict[str, Any]) -> Report:
    if "get_ipython" in namespace:
        mime_bundle = {"text/html": render_html(report), "text/plain": render_table(report)}
        sys.modules["IPython.display"].display(mime_bundle, raw=True)
    else:
        print(render_table(report))
    return _DisplayedReport._make(report)


def _build_submission(exercise: Exercise, namespace: dict[str, Any]) -> Submission:
    """Build a notebook from the executed cells, so that the worker loads it like any submitted notebook."""
    # A cell with a syntax error defined nothing. It becomes an empty cell, which preserves the cell numbers.
    cells = [cell if _is_valid_python(cell) else "" for cell in namespace.get("In", [""])[1:]]
    if not any(cells):
        cells = _read_function_sources(namespace)
    import_statements = [
        f"import {value.__name__} as {alias}"
        for alias, value in namespace.items()
        if isinstance(value, ModuleType) and not alias.startswith("_")
    ]
    cells.append("\n".join(import_statements))
    notebook_json = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    sources = {"notebook.ipynb": extract_notebook_code(notebook_json)}
    return Submission(sources | read_imported_modules(Path.cwd(), sources, exercise))


def _read_function_sources(namespace: dict[str, Any]) -> list[str]:
    """Return each cell or file that defined a function in `namespace`, for a session that has no input history."""
    filenames = [
        value.__code__.co_filename
        for value in namespace.values()
        if isinstance(value, FunctionType) and value.__globals__ is namespace
    ]
    sources_by_filename = {filename: "".join(linecache.getlines(filename)) for filename in filenames}
    # The line cache is in execution order, so a later definition replaces an earlier one.
    return [sources_by_filename[filename] for filename in list(linecache.cache) if filename in sources_by_filename]


def _is_valid_python(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError, ValueError:
        return False
    return True
