"""Completion of a download from the LMS's list of participants: who is in each group, and when they submitted.

A group's submission becomes one submission per member, so that each has their own grade, extension and override.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from grader.classroom.class_download import ClassDownload
from grader.classroom.downloads.reader import DownloadedSubmission
from grader.classroom.gradebook.matching import Submitter, build_member_key
from grader.classroom.lms.canvas_groups import read_group_members
from grader.classroom.lms.filename import Lms
from grader.classroom.lms.worksheet import Participant, Worksheet
from grader.common.escaping import escape_to_single_line
from grader.errors import GraderError

_MAX_LISTED_KEYS = 5


def apply_worksheet(download: ClassDownload, path: Path, *, include_drafts: bool = False) -> ClassDownload:
    """Add the times, drafts and group members in the Moodle worksheet at `path`."""
    submitters = [
        Submitter(submission.submitter_key, submission.name, submission.lms, submission.lms_id)
        for submission in _list_lms_submissions(download, Lms.MOODLE, "--worksheet")
    ]
    worksheet = Worksheet(path)
    if worksheet.columns.submitted_at is None:
        raise GraderError(f"{path} has no column of submission times. Use the worksheet as Moodle wrote it.")
    participants_by_key = worksheet.match_submitters(submitters)
    if missing_keys := sorted({submitter.submitter_key for submitter in submitters} - participants_by_key.keys()):
        raise GraderError(
            f"{path} has no single participant or group for {', '.join(missing_keys[:_MAX_LISTED_KEYS])}, so nothing "
            "was recorded. Download this assignment's worksheet and submissions again, with no filter. If two groups' "
            "names differ only in punctuation, rename one first."
        )

    is_group_assignment = worksheet.is_group_assignment(submitters)

    def build_submission(submission: DownloadedSubmission, participant: Participant) -> DownloadedSubmission:
        if is_group_assignment:
            name = participant.entry.name or participant.identifier.removesuffix(participant.number).strip()
            submission = _build_member_submission(submission, name, participant.number)
        return submission._replace(
            submitted_at=worksheet.parse_submission_time(participant),
            is_draft=participant.is_draft and not include_drafts,
            identifiers=(participant.entry.email, participant.entry.roster_id),
        )

    return _replace_submissions(
        download,
        Lms.MOODLE,
        lambda submission: [build_submission(submission, row) for row in participants_by_key[submission.submitter_key]],
    )


def apply_groups(download: ClassDownload, path: Path) -> ClassDownload:
    """Give each group's submission to all of its members in the Canvas group set at `path`."""
    user_ids = {submission.lms_id for submission in _list_lms_submissions(download, Lms.CANVAS, "--groups")}
    members = read_group_members(path)
    group_names = {member.user_id: member.group_name for member in members if member.user_id in user_ids}
    if not group_names:
        raise GraderError(f"Nobody in the download is in a group in {path}. Export the assignment's group set.")
    submitter_counts = Counter(group_names.values())
    members_by_group = defaultdict(list)
    for member in members:
        members_by_group[member.group_name].append(member)

    def list_member_submissions(submission: DownloadedSubmission) -> list[DownloadedSubmission]:
        group_name = group_names.get(submission.lms_id or "")
        # If the members are graded individually, the download has an entry for each.
        if group_name is None or submitter_counts[group_name] > 1:
            return [submission]
        return [
            _build_member_submission(submission, member.name, member.user_id)._replace(identifiers=member.identifiers)
            for member in members_by_group[group_name]
        ]

    return _replace_submissions(download, Lms.CANVAS, list_member_submissions)


def _list_lms_submissions(download: ClassDownload, lms: Lms, option_name: str) -> list[DownloadedSubmission]:
    submissions = {entry.submitter_key: entry for entry in download.submissions if entry.lms is lms}
    if not submissions:
        raise GraderError(f"{option_name} is for a {lms.display_name} download, and no submission has such a name.")
    return list(submissions.values())


def _build_member_submission(submission: DownloadedSubmission, name: str, lms_id: str) -> DownloadedSubmission:
    name = escape_to_single_line(name)
    return submission._replace(
        submitter_key=build_member_key(submission.submitter_key, f"{name}_{lms_id}"),
        name=name,
        lms_id=lms_id,
        group_lms_id=submission.lms_id,
    )


def _replace_submissions(
    download: ClassDownload, lms: Lms, list_replacements: Callable[[DownloadedSubmission], list[DownloadedSubmission]]
) -> ClassDownload:
    submissions, origins = [], []
    for submission, origin in zip(download.submissions, download.origins):
        replacements = list_replacements(submission) if submission.lms is lms else [submission]
        submissions += replacements
        origins += [origin] * len(replacements)
    return download._replace(submissions=submissions, origins=origins)
