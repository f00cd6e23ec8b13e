"""The paths of one `grader grade` command as one download, and the submitter key of each submission in it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.classroom.downloads.reader import Download, DownloadedSubmission, read_download
from grader.common.escaping import escape_to_single_line
from grader.common.formatting import format_count
from grader.course.catalog import Exercise
from grader.engine.submission.attempted_functions import explain_missing_attempt
from grader.errors import GraderError
lazy from grader.classroom.gradebook.matching import get_directory_name


class SubmissionOrigin(NamedTuple):
    location: str  # The real path of the directory or archive that contains the submission.
    short_key: str  # The submitter key within that location.
    qualified_key: str  # `short_key`, after the path that the command was given.


class ClassDownload(NamedTuple):
    paths: list[str]
    submissions: list[DownloadedSubmission]
    origins: list[SubmissionOrigin]  # Parallel to `submissions`.
    skip_messages: list[str]


def read_downloads(paths: Sequence[Path], exercise: Exercise) -> ClassDownload:
    """Read `paths` as one download.

    A directory name that occurs under two paths may be two students, so its submitter keys get the path as a prefix.
    """
    unique_paths = {os.path.realpath(path): path for path in paths}.values()
    downloads = {path: read_download(path, exercise) for path in unique_paths}
    key_counts = Counter(
        *{submission.submitter_key for submission in download.submissions} for download in downloads.values()
    )
    submissions, origins = [], []
    for path, download in downloads.items():
        location, key_prefix = _get_location(path, download), escape_to_single_line(path.as_posix())
        for submission in download.submissions:
            origin = SubmissionOrigin(location, submission.submitter_key, f"{key_prefix}/{submission.submitter_key}")
            is_shared = key_counts[origin.short_key] > 1 and not submission.lms_id
            submissions.append(submission._replace(submitter_key=origin.qualified_key) if is_shared else submission)
            origins.append(origin)
    skip_messages = [*download.skip_messages for download in downloads.values()]
    return ClassDownload([os.path.abspath(path) for path in downloads], submissions, origins, skip_messages)


def _get_location(path: Path, download: Download) -> str:
    """Return the real path of `download`. For one student's own path, such as class/ada, return that of the class."""
    real_path = Path(os.path.realpath(path))
    if len(download.submissions) == 1:
        submitter_key = download.submissions[0].submitter_key
        own_paths = (own for own in (real_path, *real_path.parents) if submitter_key in (own.name, own.stem))
        real_path = next((own_path.parent for own_path in own_paths), real_path)
    return escape_to_single_line(str(real_path))


def validate_download(submissions: Sequence[DownloadedSubmission], exercise: Exercise) -> None:
    """Raise GraderError if the readable `submissions` include no attempt at `exercise`, as after a wrong argument."""
    example = None
    for submission in submissions:
        try:
            reason = explain_missing_attempt(submission.read_submission(), exercise)
        except GraderError:
            continue
        if reason is None:
            return
        example = example or f"{submission.submitter_key}: {reason}"
    if example:
        raise GraderError(
            f"None of the {format_count(len(submissions), 'submission')} contains source for {exercise.name}, so "
            f"nothing was recorded. Check the exercise and the path. {escape_to_single_line(example)}"
        )


class SubmitterKeyResolver:
    """Decides whether a directory name belongs to a stored submitter, or to another student with the same name.

    It is the same submitter if the location or the submission is the same, or if the name is a roster id.
    """

    def __init__(
        self,
        locations_by_key: dict[str, set[str]],
        is_roster_id: Callable[[str], bool],
        is_recorded: Callable[[DownloadedSubmission], bool],
    ) -> None:
        self._locations_by_key = locations_by_key  # A set is empty if the submitter's location is unknown.
        self._is_roster_id, self._is_recorded = is_roster_id, is_recorded
        self._keys_by_name = defaultdict(list)
        for key in locations_by_key:
            self._keys_by_name[get_directory_name(key)].append(key)
        self._used_keys: set[str] = set()

    def resolve_keys(self, download: ClassDownload) -> list[DownloadedSubmission]:
        """Return the submissions of `download` with their final keys. An LMS's keys are already unique."""
        submissions = list(download.submissions)
        unresolved_indices = [index for index, submission in enumerate(submissions) if submission.lms is None]
        # Each rule claims its keys for the whole download before a weaker rule runs.
        for find_key in (self._find_by_location, self._find_by_content, self._create_key):
            indices, unresolved_indices = unresolved_indices, []
            for index in indices:
                if key := find_key(submissions[index], download.origins[index]):
                    self._used_keys.add(key)
                    submissions[index] = submissions[index]._replace(submitter_key=key)
                else:
                    unresolved_indices.append(index)
        return submissions

    def _iter_candidate_keys(self, origin: SubmissionOrigin) -> Iterable[str]:
        keys = self._keys_by_name.get(get_directory_name(origin.short_key), ())
        return (key for key in keys if key not in self._used_keys)

    def _find_by_location(self, submission: DownloadedSubmission, origin: SubmissionOrigin) -> str | None:
        keys = [
            key
            for key in self._iter_candidate_keys(origin)
            if (origin.location in self._locations_by_key[key] and f"/{key}".endswith(f"/{origin.short_key}"))
            or (key == origin.qualified_key and not self._locations_by_key[key])
        ]
        if origin.short_key in keys:
            return origin.short_key
        return keys[0] if len(keys) == 1 else None

    def _find_by_content(self, submission: DownloadedSubmission, origin: SubmissionOrigin) -> str | None:
        candidates = (submission._replace(submitter_key=key) for key in self._iter_candidate_keys(origin))
        return next((candidate.submitter_key for candidate in candidates if self._is_recorded(candidate)), None)

    def _create_key(self, submission: DownloadedSubmission, origin: SubmissionOrigin) -> str:
        for key in (submission.submitter_key, origin.qualified_key):
            is_available = not self._locations_by_key.get(key) or self._is_roster_id(key)
            if is_available and key not in self._used_keys:
                return key
        return f"{origin.location}/{origin.short_key}"
