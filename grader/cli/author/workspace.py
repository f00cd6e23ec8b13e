"""`grader init`."""

from pathlib import Path

import click

from grader.cli.options import course_option, notebooks_option
from grader.course.catalog import Course
from grader.distribution.bundle import write_missing_files
from grader.distribution.workspace_template import generate_workspace_files


@click.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@notebooks_option
@course_option
def init(*, directory: Path, has_notebooks: bool, course: Course) -> None:
    """Create a workspace in DIRECTORY, with submit.py, the handouts and the stubs. No file is overwritten."""
    files = generate_workspace_files(course.exercises, has_notebooks=has_notebooks)
    written_count = write_missing_files(files, directory)
    existing_count = len(files) - written_count
    existing_clause = f", and left {existing_count} existing files unchanged" if existing_count else ""
    click.echo(f"Wrote {written_count} files to {directory}{existing_clause}. Run `python submit.py` there.")
