"""Watch mode: grading again whenever a source file changes."""

import gc
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from grader.engine.submission.file_entries import is_ignored_name
from grader.errors import GraderError
from grader.report import Report

_POLL_INTERVAL_SECONDS = 0.004
_WRITE_POLL_INTERVAL_SECONDS = 0.001
_WRITE_TIMEOUT_SECONDS = 0.3
_SLEEP_TO_SCAN_RATIO = 30  # Limits polling to about 3% of a core when a scan is slow.
_WATCHED_SUFFIXES = (".py", ".ipynb", ".zip")


class FileState(NamedTuple):
    modified_at_ns: int
    size_bytes: int


type Snapshot = dict[str, FileState]  # The key is the file's path.


def watch_solutions(
    solutions_path: Path, grade_solutions: Callable[[], Report], on_report: Callable[[Report], None]
) -> None:
    """Pass a new report to `on_report` after each change to `solutions_path`, until Ctrl-C.

    Polling a few files takes microseconds and, unlike change notifications, works on every system and network drive.
    """
    gc.enable()
    graded_snapshot: Snapshot | None = None
    with suppress(KeyboardInterrupt):
        while True:
            snapshot = _wait_for_change(solutions_path, graded_snapshot)
            try:
                report = grade_solutions()
                if _take_snapshot(solutions_path) != snapshot:  # The report may be for a partially written file.
                    continue
                on_report(report)
            except (GraderError, OSError) as error:
                click.echo(f"Error: {error}", err=True)
            graded_snapshot = snapshot
            click.echo("\nWatching for changes. Press Ctrl-C to stop.", err=True)


def _wait_for_change(solutions_path: Path, previous_snapshot: Snapshot | None) -> Snapshot:
    """Return the first snapshot that differs from `previous_snapshot`, once any write in progress has finished."""
    unchanged_at = time.monotonic()
    while True:
        scan_started_at = time.monotonic()
        snapshot = _take_snapshot(solutions_path)
        if previous_snapshot is None:
            return snapshot
        if snapshot == previous_snapshot:
            scan_seconds = time.monotonic() - scan_started_at
            time.sleep(max(_POLL_INTERVAL_SECONDS, _SLEEP_TO_SCAN_RATIO * scan_seconds))
            unchanged_at = time.monotonic()
            continue
        # An editor truncates a file before it writes the new contents, so an empty file may be a save in progress.
        has_truncated_file = any(
            state.size_bytes == 0 and state != previous_snapshot.get(path) for path, state in snapshot.items()
        )
        if not has_truncated_file or scan_started_at >= unchanged_at + _WRITE_TIMEOUT_SECONDS:
            return snapshot
        time.sleep(_WRITE_POLL_INTERVAL_SECONDS)


def _take_snapshot(solutions_path: Path) -> Snapshot:
    """Scan a directory recursively. For a single file, scan its siblings too, because it may import them."""
    snapshot = {}
    is_recursive = solutions_path.is_dir()
    for directory, subdirectories, filenames in os.walk(solutions_path if is_recursive else solutions_path.parent):
        subdirectories[:] = [name for name in subdirectories if is_recursive and not is_ignored_name(name)]
        for filename in filenames:
            if filename.lower().endswith(_WATCHED_SUFFIXES) and not is_ignored_name(filename):
                path = os.path.join(directory, filename)
                with suppress(OSError):
                    stat_result = os.stat(path)
                    snapshot[path] = FileState(stat_result.st_mtime_ns, stat_result.st_size)
    return snapshot
