"""The libraries that a class's graded functions use. Code that those functions never reach is not counted."""

import re
import sys
from collections import Counter

from sqlalchemy import Connection

from grader.classroom.gradebook.attempts import get_report, get_submission
from grader.classroom.results import Results
from grader.common.filenames import get_module_name
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.boundary import FIXED_SEED
from grader.engine.rules.analysis import trace_calls
from grader.engine.rules.trace import Trace

_MAX_NAME_CHARACTERS = 50
_IMPORT_PATTERN = re.compile(r"from +([\w.]+) +import\b|import +([\w., ]+)")
_INDIRECT_IMPORTS = ("__import__", "import_module", "sys.modules", "pylab", "utils import *")


def count_library_users(connection: Connection, results: Results) -> dict[str, int]:
    """Return, for each top-level module, the number of students whose selected attempt uses it, the highest first."""
    groups = build_answer_key(results.exercise, FIXED_SEED)
    user_counts: Counter[str] = Counter()
    for grade in results.grades.values():
        if not grade.attempt or not (report := get_report(connection, grade.attempt.id)):
            continue
        paths = {part.function: part.file for part in report.parts}
        graded_files = [(group, path) for group in groups if (path := paths.get(group.function_name))]
        user_counts.update(_find_used_libraries(get_submission(connection, grade.attempt.id).files, graded_files))
    return dict(sorted(user_counts.items(), key=lambda item: (-item[1], item[0])))


def _find_used_libraries(files: dict[str, str], graded_files: list[tuple[CaseGroup, str]]) -> set[str]:
    imported = _list_imported_libraries(files)

    def is_complete(trace: Trace) -> bool:
        """Most submissions import only NumPy, so their first function settles the result."""
        return bool(imported) and imported <= _list_libraries(trace)

    return _list_libraries(trace_calls(files, graded_files, is_complete=is_complete))


def _list_libraries(trace: Trace) -> set[str]:
    libraries = {name.partition(".")[0][:_MAX_NAME_CHARACTERS] for name in trace.names}
    return set(filter(str.isidentifier, libraries)) - {"builtins"}  # `__import__` accepts any text.


def _list_imported_libraries(files: dict[str, str]) -> set[str]:
    """Return the top-level modules in import statements, or nothing if the code may reach others too."""
    source = "\n".join(files.values())
    if any(text in source for text in _INDIRECT_IMPORTS):
        return set()
    clauses = (*(package or modules).split(",") for package, modules in _IMPORT_PATTERN.findall(source))
    names = {clause.strip().partition(" ")[0].partition(".")[0] for clause in clauses}
    own_names = {"", "utils", *map(get_module_name, files)} - sys.stdlib_module_names
    return {name for name in names if name.lower() not in own_names}
