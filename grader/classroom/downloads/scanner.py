"""Traversal of a download's tree, which assigns each node to a submitter or skips it."""

import re
from functools import partial
from typing import NamedTuple, NoReturn

from grader.classroom.downloads.layout import (
    LayoutClassifier,
    get_stem,
    has_group_name,
    list_readable_children,
)
from grader.classroom.downloads.ownership import Ownership, OwnershipClassifier
from grader.classroom.downloads.tree import TreeNode
from grader.classroom.lms.detection import parse_lms_filenames, resolve_users
from grader.classroom.lms.filename import Lms, LmsFilename
from grader.common.escaping import escape_to_single_line
from grader.engine.submission.file_entries import FileEntry, is_ignored_name
from grader.errors import GraderError

MAX_WRAPPER_DEPTH = 5
_MAX_LISTED_NAMES = 5
_MAX_RECEIPT_BYTES = 1_000_000
_METADATA_NAME_PATTERN = re.compile(
    r"\._.*|\.ds_store|\.git\w*|\.ipynb_checkpoints|__macosx|__pycache__|thumbs\.db|desktop\.ini", re.IGNORECASE
)


class SubmittedNode(NamedTuple):
    node: TreeNode
    original_name: str = ""  # The student's name for a node that an LMS renamed.


class LmsAttempt(NamedTuple):
    filename: LmsFilename  # Of the attempt's first late node, or else of its first node.
    nodes: list[SubmittedNode]


class DownloadScanner:
    """Collects the submissions in a tree. It reads files only where the names are ambiguous."""

    def __init__(self, classifier: LayoutClassifier) -> None:
        self._classifier = classifier
        self._ownership_classifier = OwnershipClassifier(classifier)
        self.skip_messages: list[str] = []
        # Submissions without an LMS file name, each with its path in the download.
        self.plain_submissions: list[tuple[str, TreeNode]] = []
        # By LMS and submitter key, then by attempt key.
        self.lms_attempts: dict[tuple[Lms, str], dict[str | None, LmsAttempt]] = {}

    def scan_root(self, root: TreeNode) -> None:
        # `root` may be one student's entry from an LMS download.
        (filename,) = parse_lms_filenames([root.name])
        if filename and not self._classifier.has_multiple_students(list_readable_children(root)):
            self._add_lms_node(root, resolve_users([filename], {})[0])
        elif root.list_children:
            self._scan_directory(root, root.list_children(), path_prefix="", depth=0)
        else:
            self._add_plain_node(root, path_prefix="")

    def _scan_directory(self, directory: TreeNode, children: list[TreeNode], path_prefix: str, depth: int) -> None:
        children = [node for node in children if not _METADATA_NAME_PATTERN.fullmatch(node.name)]
        if self._scan_lms_directory(children, path_prefix):
            return
        candidates = self._classifier.select_candidates(children)
        groups = self._find_groups(directory, candidates, depth)
        if not groups and self._is_single_submission(children, candidates):
            submission_node = directory._replace(list_entries=partial(_list_all_entries, children))
            self.plain_submissions.append((path_prefix.rstrip("/") or directory.name, submission_node))
            return
        unclear_nodes = {}
        entries = [node for node in candidates if id(node) not in groups]
        for node, assessment in zip(entries, self._ownership_classifier.assess_siblings(entries)):
            if assessment.ownership is Ownership.SEVERAL_STUDENTS and depth < MAX_WRAPPER_DEPTH:
                groups[id(node)] = list_readable_children(node)
            elif assessment.ownership is not Ownership.ONE_STUDENT:
                raise_error = partial(_raise_unclear_ownership, path_prefix + node.name, assessment.student_names)
                unclear_nodes[id(node)] = node._replace(list_entries=raise_error)
        for node in children:
            if id(node) in groups:
                self._scan_directory(node, groups[id(node)], f"{path_prefix}{node.name}/", depth + 1)
            elif groups and self._classifier.is_for_another_exercise(node):
                self._skip_path(path_prefix + node.name, "it is named after another exercise")
            else:
                self._add_plain_node(unclear_nodes.get(id(node), node), path_prefix)

    def _find_groups(self, parent: TreeNode, candidates: list[TreeNode], depth: int) -> dict[int, list[TreeNode]]:
        """Return the children of each candidate that wraps or groups submissions, by the candidate's `id()`.

        Names cannot be the keys, because an archive may list a name twice.
        """
        if depth >= MAX_WRAPPER_DEPTH:
            return {}
        is_only_candidate = len(candidates) == 1
        are_student_groups = self._classifier.are_student_groups(candidates)
        groups = {}
        for node in candidates:
            if not node.is_container:
                continue
            # Archivers put the contents of a.zip in a directory called a.
            has_wrapper_name = has_group_name(node) or (is_only_candidate and get_stem(node) == get_stem(parent))
            if is_only_candidate or has_wrapper_name or are_student_groups or self._classifier.is_submission_part(node):
                children = list_readable_children(node)
                is_wrapper = is_only_candidate and has_wrapper_name and bool(children)
                if is_wrapper or self._classifier.has_nested_students(children, MAX_WRAPPER_DEPTH - depth):
                    groups[id(node)] = children
        return groups

    def _is_single_submission(self, children: list[TreeNode], candidates: list[TreeNode]) -> bool:
        if self._classifier.is_single_submission(children):
            return True
        return len(candidates) == 1 and self._classifier.has_generic_name(candidates[0], ignore_short_numbers=True)

    def _add_plain_node(self, node: TreeNode, path_prefix: str) -> None:
        path = path_prefix + node.name
        if self._classifier.may_contain_source(node):
            self.plain_submissions.append((path, node))
        elif node.read_error:
            self._skip_path(path, node.read_error.reason)
        elif is_ignored_name(node.name):
            self._skip_path(path, "it is hidden or named like a tool's directory; rename it if it is a submission")
        else:
            self._skip_path(path, "it is not a directory, a zip archive, a .py file or a notebook")

    def _scan_lms_directory(self, children: list[TreeNode], path_prefix: str) -> bool:
        """Add `children` as LMS attempts. Return False, and add nothing, if they are not an LMS download."""
        filenames = parse_lms_filenames([node.name for node in children])
        matched_nodes = [(node, filename) for node, filename in zip(children, filenames) if filename]
        if not matched_nodes:
            return False
        unmatched_nodes = [node for node, filename in zip(children, filenames) if not filename]
        lms = matched_nodes[0][1].lms
        if lms is Lms.CANVAS and not self._classifier.is_canvas_download(matched_nodes, unmatched_nodes):
            return False

        receipts = {
            filename.prefix: _read_receipt(node.file)
            for node, filename in matched_nodes
            if node.file and not filename.original_name
        }
        resolved_filenames = resolve_users([filename for _, filename in matched_nodes], receipts)
        for (node, _), filename in zip(matched_nodes, resolved_filenames):
            self._add_lms_node(node, filename)
        for node in unmatched_nodes:
            if node.name.lower() != "index.html":  # Brightspace adds this table of contents.
                self._skip_path(path_prefix + node.name, f"its name does not match {lms.display_name}'s file names")
        return True

    def _add_lms_node(self, node: TreeNode, filename: LmsFilename) -> None:
        attempts = self.lms_attempts.setdefault((filename.lms, filename.submitter_key), {})
        has_timestamps = filename.lms.has_timestamps
        # Without timestamps, all of a submitter's files are one attempt.
        attempt_key = filename.prefix if has_timestamps else None
        attempt = attempts.get(attempt_key)
        if attempt is None:
            attempt = attempts[attempt_key] = LmsAttempt(filename, [])
            if has_timestamps and not filename.submitted_at:
                self.skip_messages.append(
                    f"The date in {escape_to_single_line(node.name)} could not be parsed, "
                    "so that attempt has no submission time."
                )
        elif filename.is_late and not attempt.filename.is_late:
            attempts[attempt_key] = LmsAttempt(filename, attempt.nodes)
        is_receipt = node.file is not None and not filename.original_name
        if not is_receipt:
            attempt.nodes.append(SubmittedNode(node, filename.original_name))

    def _skip_path(self, path: str, reason: str) -> None:
        self.skip_messages.append(f"{escape_to_single_line(path)} was skipped: {reason}.")


def _raise_unclear_ownership(path: str, student_names: tuple[str, ...]) -> NoReturn:
    names = ", ".join(student_names[:_MAX_LISTED_NAMES])
    raise GraderError(
        escape_to_single_line(
            f"It is unclear whose work {path} contains: {names} may be other students' work. If so, move each beside "
            f"{path}. If all of it is one student's, rename each to draft1, draft2 and so on. Then grade it again."
        )
    )


def _read_receipt(file: FileEntry) -> str:
    """Return the text of a Blackboard receipt, or "" if it is unreadable: file names also identify the submitters."""
    try:
        return file.read().decode("utf-8-sig", "replace") if file.size <= _MAX_RECEIPT_BYTES else ""
    except GraderError, OSError:
        return ""


def _list_all_entries(nodes: list[TreeNode]) -> list[FileEntry]:
    return [*node.list_entries_as(node.name) for node in nodes if not is_ignored_name(node.name) or node.read_error]
