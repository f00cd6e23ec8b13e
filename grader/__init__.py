"""An autograder for numerical programming exercises."""

# Older Pythons must be able to import this module, so that `check` can report the required version.
# It therefore has quoted annotations and no `lazy import`.
# ruff: noqa: UP037

import os
import sys

TYPE_CHECKING = False  # A student's file beside submit.py could shadow `typing` or a module that it imports.
if TYPE_CHECKING:
    from grader.report import Report

__version__ = "1.0.0"


def check(exercise: str, course: "str | None" = None, *, function: "str | None" = None) -> "Report":
    """Grade the functions that the calling notebook has defined, display the score table and return the report.

    With `function`, only the parts of that function or class are graded.
    """
    from grader.bootstrap import require_supported_python

    require_supported_python()
    from grader.learner.notebook_check import check_namespace

    course = course or os.environ.get("GRADER_COURSE")
    return check_namespace(str(exercise), course, sys._getframe(1).f_globals, function)


def submit(exercise: str) -> "Report | None":
    """In a class kit: submit the functions that the calling notebook has defined. Return None for a withheld result."""
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("This needs Python 3.15 or later. Download this notebook, and upload it on the class page.")
    from grader.learner.notebook_check import submit_namespace

    return submit_namespace(str(exercise), os.environ.get("GRADER_COURSE"), sys._getframe(1).f_globals)
