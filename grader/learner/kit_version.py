"""Whether a kit's copy of an exercise is older than the server's, which a submission's report reveals."""

from contextlib import suppress
from pathlib import Path

from grader.common.atomic_write import write_atomically
from grader.course.catalog import Exercise
from grader.report import Report


def compare_with_server(exercise: Exercise, report: Report) -> list[str]:
    """Return a note if the server's `report` is from another version of `exercise`, and remember the result."""
    if not exercise.is_recorded or report.fingerprint is None:  # A server of release 1.0.0 sends no fingerprint.
        return []
    is_outdated = report.fingerprint != exercise.fingerprint
    marker_path = _get_marker_path(exercise)
    with suppress(OSError):  # A read-only kit still shows the note at each submission.
        if is_outdated:
            marker_path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(marker_path, exercise.fingerprint)
        else:
            marker_path.unlink(missing_ok=True)
    return [format_outdated_note(exercise)] if is_outdated else []


def is_known_outdated(exercise: Exercise) -> bool:
    """The marker holds the outdated fingerprint, so it does not apply to a newer kit in the same directory."""
    try:
        return exercise.is_recorded and _get_marker_path(exercise).read_bytes() == exercise.fingerprint.encode()
    except OSError:
        return False


def format_outdated_note(exercise: Exercise) -> str:
    return (
        f"This kit is out of date: the server has another version of {exercise.name}, so its handout and practice "
        "scores may differ from what is graded. Run `python submit.py --update`, which keeps your edits."
    )


def _get_marker_path(exercise: Exercise) -> Path:
    return exercise.course.directory.parent / ".grader" / "outdated" / exercise.name
