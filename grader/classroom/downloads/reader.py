"""Splitting of a download into submissions. docs/submissions.md lists the supported layouts."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.classroom.downloads.layout import LayoutClassifier, get_stem
from grader.classroom.downloads.scanner import DownloadScanner, LmsAttempt, SubmittedNode
from grader.classroom.downloads.tree import TreeNode, create_root_node
from grader.classroom.lms.filename import Lms
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Exercise
from grader.engine.submission.archive import read_submission
from grader.engine.submission.attempted_functions import complete_from_earlier
from grader.engine.submission.collector import Submission
from grader.errors import GraderError

MAX_EARLIER_ATTEMPTS = 20


class DownloadedSubmission(NamedTuple):
    # Identifies one submitter in the download, whose attempts share it and are listed oldest first. The gradebook
    # stores it and hashes it into each attempt's idempotency key, so its format must not change.
    submitter_key: str
    name: str
    read_submission: Callable[[], Submission]  # A GraderError from this concerns only this submission.
    lms: Lms | None = None
    lms_id: str | None = None
    is_late: bool = False
    submitted_at: datetime | None = None  # Naive, in the LMS's time zone.
    feedback_filename_prefix: str = ""  # The LMS delivers a file whose name starts with this to the submitter.
    # The remaining fields come from the LMS's list of participants.
    is_draft: bool = False
    identifiers: tuple[str, ...] = ()  # Emails, logins or ids that the roster may have.
    group_lms_id: str | None = None  # For a group's member, the id in the file names.


class Download(NamedTuple):
    submissions: list[DownloadedSubmission]
    skip_messages: list[str]


def read_download(path: str | os.PathLike[str], exercise: Exercise) -> Download:
    """List the submissions at `path`. Each one's files are loaded when its `read_submission` is called."""
    if not os.path.exists(path):
        raise GraderError(f"{path} does not exist. Specify a directory of submissions or an LMS download.")
    root = create_root_node(path)
    classifier = LayoutClassifier(exercise)
    scanner = DownloadScanner(classifier)
    try:
        scanner.scan_root(root)
    except (GraderError, OSError) as error:
        raise GraderError(f"{path} was not read: {getattr(error, 'strerror', None) or error}.") from None

    submissions = _build_submissions(scanner, classifier)
    if not submissions:
        raise GraderError(" ".join([f"{path} contains no submission.", *scanner.skip_messages[:3]]))
    is_root_a_submission = [node.name for _, node in scanner.plain_submissions] == [root.name]
    if is_root_a_submission and classifier.has_generic_name(root):
        # ada/sigmoid.py and bo/sigmoid.py have different submitters, even when separate runs grade them.
        owner_name = _find_owner_name(path, root, classifier)
        submissions[0] = submissions[0]._replace(
            submitter_key=owner_name, name=owner_name, feedback_filename_prefix=f"{owner_name}_"
        )
    return Download(submissions, scanner.skip_messages)


def _find_owner_name(path: str | os.PathLike[str], root: TreeNode, classifier: LayoutClassifier) -> str:
    """Return the name of the nearest ancestor of `path` that is not generic, or else the stem of `root`."""
    for ancestor in Path(os.path.abspath(path)).parents:
        if ancestor.name and not classifier.has_generic_name(root._replace(name=ancestor.name, file=None)):
            return _normalize_name(ancestor.name)
    return _normalize_name(get_stem(root))


def _build_submissions(scanner: DownloadScanner, classifier: LayoutClassifier) -> list[DownloadedSubmission]:
    plain_names = [(get_stem(node), path) for path, node in scanner.plain_submissions]
    lms_names = [(submitter_key, submitter_key) for _, submitter_key in scanner.lms_attempts]
    submitter_keys = _create_unique_keys(plain_names + lms_names)
    plain_keys, lms_keys = submitter_keys[: len(plain_names)], submitter_keys[len(plain_names) :]

    submissions = [
        DownloadedSubmission(
            submitter_key=submitter_key,
            name=_normalize_name(get_stem(node)),
            read_submission=partial(_read_attempt, classifier.exercise, [SubmittedNode(node)]),
            feedback_filename_prefix=f"{submitter_key}_",
        )
        for submitter_key, (_, node) in zip(plain_keys, scanner.plain_submissions)
    ]
    for submitter_key, attempts in zip(lms_keys, scanner.lms_attempts.values()):
        submissions += _build_lms_submissions(submitter_key, attempts.values(), classifier)
    return submissions


def _build_lms_submissions(
    submitter_key: str, attempts: Iterable[LmsAttempt], classifier: LayoutClassifier
) -> Iterator[DownloadedSubmission]:
    """Yield a submission for each of one submitter's `attempts`, oldest first."""
    earlier_attempts: list[LmsAttempt] = []
    for attempt in sorted(attempts, key=lambda attempt: attempt.filename.submitted_at or datetime.min):
        filename = attempt.filename
        yield DownloadedSubmission(
            submitter_key=submitter_key,
            name=_normalize_name(filename.user_name),
            read_submission=partial(_read_cumulative_attempt, classifier.exercise, attempt, earlier_attempts),
            lms=filename.lms,
            lms_id=filename.user_id and escape_to_single_line(filename.user_id),
            is_late=filename.is_late,
            submitted_at=filename.submitted_at,
            feedback_filename_prefix=filename.feedback_filename_prefix,
        )
        earlier_attempts = [attempt, *earlier_attempts][:MAX_EARLIER_ATTEMPTS]


def _create_unique_keys(name_pairs: list[tuple[str, str]]) -> list[str]:
    """Return a key for each (short name, full name): the short name, or the full name if short names collide."""
    short_names = [_normalize_name(short_name) for short_name, _ in name_pairs]
    short_name_counts = Counter(short_names)
    key_counts: dict[str, int] = {}
    keys = []
    for short_name, (_, full_name) in zip(short_names, name_pairs):
        if short_name_counts[short_name] == 1:
            key = short_name
        elif full_name == _normalize_name(full_name):
            key = full_name
        else:
            key = ascii(full_name)[1:-1]  # Escapes show the difference that normalization would remove.
        while key in key_counts:
            key_counts[key] += 1
            key = f"{key} ({key_counts[key]})"
        key_counts[key] = 1
        keys.append(key)
    return keys


def _normalize_name(name: str) -> str:
    if name.isascii() and name.isprintable():  # Most names need no change, and this runs twice per submitter.
        return name
    return unicodedata.normalize("NFC", escape_to_single_line(name))


def _read_cumulative_attempt(
    exercise: Exercise, attempt: LmsAttempt, earlier_attempts: Sequence[LmsAttempt]
) -> Submission:
    """Read `attempt`, and take the functions that it lacks from `earlier_attempts`, which are newest first.

    Students often upload one file per attempt.
    """
    submission = _read_attempt(exercise, attempt.nodes)
    if not earlier_attempts:
        return submission
    return complete_from_earlier(submission, _read_valid_attempts(exercise, earlier_attempts), exercise)


def _read_valid_attempts(exercise: Exercise, attempts: Sequence[LmsAttempt]) -> Iterator[Submission]:
    for attempt in attempts:
        with suppress(GraderError):  # The error is reported for that attempt itself.
            yield _read_attempt(exercise, attempt.nodes)


def _read_attempt(exercise: Exercise, nodes: list[SubmittedNode]) -> Submission:
    try:
        return read_submission([*node.list_entries_as(original_name) for node, original_name in nodes], exercise)
    except OSError as error:
        raise GraderError(f"{escape_to_single_line(str(error.filename))} was not read: {error.strerror}.") from None
