"""Practice runs, which are graded on the learner's machine, and the choice between practicing and submitting."""

from pathlib import Path
from typing import NamedTuple

from grader.course.catalog import Exercise
from grader.engine.runner.process import Launcher
from grader.errors import GraderError
from grader.learner.kit_version import format_outdated_note, is_known_outdated
from grader.learner.workspace import format_no_sources_message, format_path, read_solutions
from grader.report import Report
from grader.views.table import PRACTICE_NOTE
lazy from grader.engine.grading import generate_seed, grade_submission  # Imports NumPy: start the launcher first.
lazy from grader.learner.server_address import ServerAddress, read_server_address


class PracticeOptions(NamedTuple):
    """The options that make a run a practice run, even in a kit that has a server."""

    local: bool = False
    watch: bool = False
    part_numbers: tuple[int, ...] = ()
    seed: int | None = None


def select_server(workspace_directory: Path, options: PracticeOptions) -> ServerAddress | None:
    """Return the server to submit to, or None for a practice run."""
    if options.local or options.watch or options.part_numbers or options.seed is not None:
        return None
    return read_server_address(workspace_directory)


def list_practice_notes(exercise: Exercise) -> list[str]:
    """Return the notes that end the report of a practice run in a kit."""
    if is_known_outdated(exercise):
        return [PRACTICE_NOTE, format_outdated_note(exercise)]
    return [PRACTICE_NOTE] if exercise.is_recorded else []


class PracticeGrader:
    """Grades the files at `solutions_path`. Every call uses the same seed, so the cases are stable in watch mode."""

    def __init__(self, exercise: Exercise, solutions_path: Path, launcher: Launcher, options: PracticeOptions) -> None:
        self._exercise = exercise
        self._solutions_path = solutions_path
        self._launcher = launcher
        self._part_numbers = options.part_numbers
        self._seed = generate_seed() if options.seed is None else options.seed

    def grade_solutions(self) -> Report:
        self._validate_part_numbers()
        submission = read_solutions(self._solutions_path, self._exercise)
        report = grade_submission(self._exercise, submission, self._seed, self._launcher, self._part_numbers)
        if not submission.files:
            report.notes.append(format_no_sources_message(format_path(self._solutions_path), self._exercise))
        report.notes.extend(list_practice_notes(self._exercise))
        return report

    def _validate_part_numbers(self) -> None:
        valid_numbers = [part.number for part in self._exercise.parts]
        if unknown_numbers := set(self._part_numbers) - set(valid_numbers):
            raise GraderError(
                f"{self._exercise.name} has no part {min(unknown_numbers)}. "
                f"Its parts are {valid_numbers[0]} to {valid_numbers[-1]}."
            )
