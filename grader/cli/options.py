"""Shared options. A class kit ships this module, so the options that need a gradebook are in staff/options.py."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from grader.course.catalog import Course

type CourseLoader = Callable[[click.Context, click.Parameter, Path | None], Course]


def create_course_option(load_course: CourseLoader, help_text: str) -> Callable[[Any], Any]:
    directory_type = click.Path(exists=True, file_okay=False, path_type=Path)
    return click.option("--course", type=directory_type, envvar="GRADER_COURSE", callback=load_course, help=help_text)


course_option = create_course_option(
    lambda context, parameter, course_directory: Course(course_directory),
    "A directory of exercises to use instead of the built-in course.",
)
notebooks_option = click.option(
    "--notebooks", "has_notebooks", is_flag=True, help="Also write a starter notebook for each exercise."
)
