"""The checkout against another git revision, side by side: a learner's check, and a class of 1,000.

python -m benchmarks.revisions REVISION
"""

import sys
import tempfile
import uuid
from functools import partial
from pathlib import Path

from benchmarks.common import (
    create_virtual_environment,
    generate_solution,
    install_grader,
    measure_interleaved,
    print_row,
    run_command,
    write_files,
    write_submissions,
)
from grader.common.paths import PACKAGE_DIRECTORY
from grader.course.catalog import Course

STUDENT_COUNT = 1000


def install_revision(revision: str, directory: Path) -> Path:
    """Install the grader at `revision`, and return the `bin` directory."""
    run_command(["git", "clone", "--quiet", "--shared", PACKAGE_DIRECTORY.parent, directory])
    run_command(["git", "checkout", "--quiet", revision], cwd=directory)
    return create_virtual_environment("revision", f"{directory}[class]")


def grade_class(bin_directory: Path, submissions_directory: Path) -> None:
    database_path = submissions_directory.with_name(f"{uuid.uuid4()}.db")
    run_command([bin_directory / "grader", "grade", "ex2", submissions_directory, "--db", database_path])


def compare_revisions(revision: str, directory: Path) -> None:
    bin_directories = [install_revision(revision, directory / "source"), install_grader()]
    exercise = Course().find_exercise("ex2")
    print_row("Benchmark", f"{revision}, ms", "Checkout, ms", "Ratio")
    for label, has_mistake in (("Check of a correct ex2", False), ("Check of an incorrect ex2", True)):
        actions = []
        for index, bin_directory in enumerate(bin_directories):
            workspace_directory = directory / f"workspace{index}"
            run_command([bin_directory / "grader", "init", workspace_directory])
            write_files(workspace_directory / "solutions/ex2", generate_solution(exercise, has_mistake=has_mistake))
            command = [bin_directory / "python", "submit.py", "ex2"]
            actions.append(partial(run_command, command, cwd=workspace_directory))
        old_seconds, new_seconds = measure_interleaved(actions, round_count=61)
        print_row(label, 1000 * old_seconds, 1000 * new_seconds, new_seconds / old_seconds)

    submissions_directory = write_submissions(directory / "class", exercise, STUDENT_COUNT, mistake_fraction=0.3)
    class_actions = [partial(grade_class, bin_directory, submissions_directory) for bin_directory in bin_directories]
    old_seconds, new_seconds = measure_interleaved(class_actions, round_count=3)
    print_row(f"Class of {STUDENT_COUNT:,}", 1000 * old_seconds, 1000 * new_seconds, new_seconds / old_seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        compare_revisions(sys.argv[1], Path(temporary_directory))
