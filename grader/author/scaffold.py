"""A small working exercise that an author edits into their own."""

import re
from pathlib import Path

from grader.course.catalog import Course
from grader.course.stubs import update_stubs
from grader.errors import GraderError

_TEMPLATE_FILES = {
    "reference.py": '''"""The reference solutions. The stubs take their signatures and docstrings from here."""

import numpy as np


def rowMeans(X: np.ndarray) -> np.ndarray:
    """Average each row of X.

    Parameters
    ----------
    X : shape (m, n)

    Returns
    -------
    means : shape (m,)
    """
    return X.mean(axis=1)
''',
    "parts.py": '''"""The parts, and the inputs that they are graded on."""

from collections.abc import Iterator

from grader.course.authoring import Case, Part, Rng, sizes


def generate_matrix_cases(rng: Rng) -> Iterator[Case]:
    for max_size in (3, 8, 40):
        m, n = sizes(rng, (2, max_size), (2, max_size))
        yield Case(rng.normal(size=(m, n)).round(2))


TITLE = "Averages"
PARTS = [Part(1, "Row Means", 100, "rowMeans", generate_matrix_cases, returns="means", atol=1e-6)]
''',
    "mistakes.py": '''"""Known wrong answers, as edits to the reference."""

from grader.course.authoring import Mistake

MISTAKES = {
    "rowMeans": [Mistake("wrong-axis", "These are the columns' means. Average along each row.", {"axis=1": "axis=0"})],
}
''',
    "alternatives.py": '''"""Correct answers in other styles."""

from typing import Any


def rowMeans(X: Any) -> Any:
    return [sum(row) / len(row) for row in X]
''',
    "README.md": "# Averages\n\nWrite `rowMeans`, which averages each row of a matrix.\n",
}


def scaffold_exercise(course_directory: Path, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
        raise GraderError(f"{name!r} is not a valid name. Start with a letter, then use letters, digits, _ and -.")
    if any(path.stem.lower() == name.lower() for path in course_directory.glob("*")):
        raise GraderError(f"{course_directory / name} already exists. Choose another name.")
    (course_directory / name).mkdir(parents=True)
    for filename, source in _TEMPLATE_FILES.items():
        (course_directory / name / filename).write_text(source, encoding="utf-8")
    course = Course(course_directory)
    if course.template_directory and course.template_directory.is_dir():
        list(update_stubs(course.find_exercise(name), course.template_directory / name))
