"""Classification of a directory as one student's submission or as the submissions of several students.

An ambiguous directory counts as several students: a wrong split is visible in the results, and a wrong merge is not.
"""

import re
from collections.abc import Iterable
from itertools import islice

from grader.classroom.downloads.tree import PATH_TRAVERSAL_ERROR, TreeNode
from grader.classroom.lms.detection import parse_lms_filenames
from grader.classroom.lms.filename import Lms, LmsFilename
from grader.common.filenames import find_exercise_names, parse_filename
from grader.common.paths import SOLUTIONS_DIRECTORY_NAME, TEMPLATE_DIRECTORY_NAME
from grader.course.catalog import Exercise
from grader.engine.submission.archive import UNSUPPORTED_ARCHIVE_SUFFIXES, read_submission
from grader.engine.submission.file_entries import is_ignored_name
from grader.errors import GraderError

_SAMPLE_SIZE = 9  # How many directories or submitters a majority vote inspects.
_SUBMISSION_SUFFIXES = (".py.txt", ".py", ".ipynb", ".zip", *UNSUPPORTED_ARCHIVE_SUFFIXES)
_MISNAMED_SUFFIX_PATTERN = re.compile(r"(?i)(?<=.)(\.(py|ipynb)\.\w+|\.(txt|json))$")
_GROUP_NAME_PATTERN = re.compile(
    r"(?i)(?<![a-z])(submissions|students|downloads?|class|section|handins|gradebook)(?![a-z])|^late$"
)
# Words that are common in the names of submitted files and identify no student.
_GENERIC_WORD_PATTERN = re.compile(
    r"(?:(?:answer|assignment|backup|code|copy|course|coursera|data|demo|draft|exercise|figure|file|final|function|helper"
    r"|homework|hw|lab|learning|machine|main|master|ml|my|new|notebook|of|old|part|programming|project|python|reg"
    r"|scratch|solution|src|submission|submit|template|test|untitled|util|v|week|work)s?){1,3}"
)


def get_stem(node: TreeNode) -> str:
    """Return `node.name` without the suffix of a source file or an archive."""
    if node.file:
        lowercase_name = node.name.lower()
        for suffix in _SUBMISSION_SUFFIXES:
            if lowercase_name.endswith(suffix):
                return node.name[: -len(suffix)]
        return _MISNAMED_SUFFIX_PATTERN.sub("", node.name)
    return node.name


def has_submission_type(node: TreeNode) -> bool:
    """Return whether `node` is a directory, an archive or a source file, judging by its name."""
    read_error = node.read_error
    if read_error is PATH_TRAVERSAL_ERROR or is_ignored_name(node.name):
        return False
    return not node.file or read_error is not None or node.name.lower().endswith(_SUBMISSION_SUFFIXES)


def has_group_name(node: TreeNode) -> bool:
    """Return whether `node` has a name such as `submissions` or `section2`."""
    return bool(_GROUP_NAME_PATTERN.search(node.name))


def list_readable_children(node: TreeNode) -> list[TreeNode]:
    """Return the children of `node`, or [] on an error, which is raised again when the submission is read."""
    try:
        return node.list_children() if node.list_children else []
    except GraderError, OSError:
        return []


def is_workspace(nodes: list[TreeNode]) -> bool:
    """Return whether `nodes` are the top level of a clone or a kit."""
    names = {node.name for node in nodes}
    return "submit.py" in names and (SOLUTIONS_DIRECTORY_NAME in names or TEMPLATE_DIRECTORY_NAME in names)


class LayoutClassifier:
    """Heuristics over the names of sibling nodes and the graded functions of `exercise` that they define."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self._function_names = {name.lower() for name in exercise.function_names}
        self._course_words = {
            *re.findall(r"[^\W\d_]+", exercise.title.lower()),
            *map(str.lower, exercise.course.exercise_names),
        }
        self._definition_pattern = re.compile(rf"\bdef +({'|'.join(map(re.escape, self._function_names))})\b")

    def is_single_submission(self, nodes: list[TreeNode]) -> bool:
        """Return whether `nodes` together are one student's submission."""
        nodes = [node for node in nodes if self.may_contain_source(node)]
        if is_workspace(nodes):
            return True
        part_nodes = []
        other_nodes = []
        for node in nodes:
            if self.is_submission_part(node):
                part_nodes.append(node)
            else:
                other_nodes.append(node)
        if not part_nodes:
            return False

        # Stop at the second match, because each test reads a node's files.
        other_solutions = list(islice(filter(self.read_defined_functions, other_nodes), 2))
        if not other_solutions:
            return not other_nodes or any(map(self.read_defined_functions, part_nodes))
        # Beside one file per function, a single solution under another name is a backup.
        return len(other_solutions) == 1 and self._count_function_files(part_nodes) > 1

    def has_multiple_students(self, nodes: list[TreeNode]) -> bool:
        """Return whether `nodes` have unambiguous LMS file names, or are clearly several students' submissions."""
        lms_filenames = parse_lms_filenames([node.name for node in nodes])
        if any(filename and filename.lms is not Lms.CANVAS for filename in lms_filenames):
            return True
        student_nodes = [node for node in nodes if self.may_contain_source(node) and not self.has_generic_name(node)]
        if len(student_nodes) < 2 or self.is_single_submission(nodes):
            return False
        lms_filenames = parse_lms_filenames([node.name for node in student_nodes])
        if len({filename.user_id for filename in lms_filenames if filename}) > 1:
            return True
        if self._has_duplicate_definitions(student_nodes):
            return True
        return len([node for node in student_nodes if node.is_container and self.read_defined_functions(node)]) > 1

    def has_nested_students(self, nodes: list[TreeNode], max_depth: int) -> bool:
        """Return whether `has_multiple_students` holds within `max_depth` levels of single wrapper directories."""
        if self.has_multiple_students(nodes):
            return True
        candidates = self.select_candidates(nodes)
        if max_depth <= 1 or len(candidates) != 1:
            return False
        return self.has_nested_students(list_readable_children(candidates[0]), max_depth - 1)

    def are_student_groups(self, directories: list[TreeNode]) -> bool:
        """Return whether most of `directories` contain several students, as monday/ and tuesday/ would.

        One student's drafts do not count: their names include the student's, or repeat across `directories`.
        """
        groups = [self._list_student_nodes(directory) for directory in directories[:_SAMPLE_SIZE]]
        stems = [get_stem(node).lower() for group in groups for node in group]
        return len(set(stems)) > len(stems) / 2 and sum(map(self.has_multiple_students, groups)) > len(groups) / 2

    def is_canvas_download(
        self, matched_nodes: list[tuple[TreeNode, LmsFilename]], unmatched_nodes: list[TreeNode]
    ) -> bool:
        """Return False for names that match Canvas's pattern by accident, such as cs_229_1001_ada.zip."""
        if len(matched_nodes) < sum(map(self.may_contain_source, unmatched_nodes)):
            return False
        nodes_by_submitter: dict[tuple[str, str], list[TreeNode]] = {}
        for node, filename in matched_nodes:
            submitter = filename.user_id or filename.user_name, filename.user_name
            nodes_by_submitter.setdefault(submitter, []).append(node._replace(name=filename.original_name))
        if len({user_id for user_id, _ in nodes_by_submitter}) < len(nodes_by_submitter):
            return False  # One id appears with two names.
        sample = list(islice(nodes_by_submitter.values(), _SAMPLE_SIZE))
        return sum(map(self._has_conflicting_solutions, sample)) <= len(sample) / 2

    def may_contain_source(self, node: TreeNode) -> bool:
        """A file with another name, such as ada.txt, counts if it defines a graded function."""
        if has_submission_type(node):
            return True
        return not node.read_error and not is_ignored_name(node.name) and bool(self.read_defined_functions(node))

    def select_candidates(self, nodes: list[TreeNode]) -> list[TreeNode]:
        """Return the nodes that may contain source code for the exercise."""
        return [node for node in nodes if self.may_contain_source(node) and not self.is_for_another_exercise(node)]

    def has_generic_name(self, node: TreeNode, *, ignore_short_numbers: bool = False) -> bool:
        """Return whether `node.name` describes the contents and identifies no student.

        Among siblings, the number in a name such as hw2 may identify a student. Pass `ignore_short_numbers` for a
        node without siblings.
        """
        if self._has_function_name(node):
            return True
        name = re.sub(r"(?i)(copy|part|untitled|v|week) ?\d\d?(?!\d)", r"\1", get_stem(node))
        name = self.remove_exercise_names(name)
        words = re.findall(r"[^\W\d_]+|\d{3,}" if ignore_short_numbers else r"[^\W\d_]+|\d+", name.lower())
        return bool(words) and all(map(self.is_generic_word, words))

    def is_generic_word(self, word: str) -> bool:
        return word in self._course_words or bool(_GENERIC_WORD_PATTERN.fullmatch(word))

    def remove_exercise_names(self, name: str) -> str:
        """Replace each exercise's name in `name`, in any spelling, by a generic word."""
        return re.sub(
            r"[A-Za-z]+[ _-]?\d+", lambda match: " work " if self._find_exercise_names(match[0]) else match[0], name
        )

    def is_for_another_exercise(self, node: TreeNode) -> bool:
        exercise_names = self._find_exercise_names(node.name)
        if not exercise_names or self.exercise.name in exercise_names or not self.has_generic_name(node):
            return False
        return node.is_container or not self.read_defined_functions(node)  # A file may be misnamed.

    def is_submission_part(self, node: TreeNode) -> bool:
        """Return whether `node.name` marks it as a file or subdirectory within one student's submission."""
        if not self.has_generic_name(node):
            return False
        if not node.is_container:
            return True
        # Directories called old and new may be two students'; ex2 and solutions are not.
        return bool(self._find_exercise_names(node.name)) or node.name.lower().startswith(SOLUTIONS_DIRECTORY_NAME)

    def _find_defined_functions(self, path: str, source: str) -> set[str]:
        """Return the lowercase names of the graded functions that `source` defines or `path` is named after.

        `source` need not parse.
        """
        named_functions = self._function_names & {parse_filename(path)[0]}
        return {*self._definition_pattern.findall(source.lower()), *named_functions}

    def read_defined_functions(self, node: TreeNode) -> set[str]:
        try:
            files = read_submission(node.list_entries(), self.exercise).files
        except GraderError, OSError:
            # An unreadable directory or archive may be a complete submission.
            return self._function_names if node.is_container else set()
        return {*self._find_defined_functions(path, source) for path, source in files.items()}

    def _count_function_files(self, nodes: list[TreeNode]) -> int:
        """Count the graded functions that have a file named after them which is not a complete solution."""
        stems = {
            parse_filename(node.name)[0]
            for node in nodes
            if self._has_function_name(node) and self.read_defined_functions(node) != self._function_names
        }
        return len(stems)

    def _list_student_nodes(self, directory: TreeNode) -> list[TreeNode]:
        """Return the children that may be named after a student other than `directory`'s owner, without copies."""
        owner_pattern = re.compile(rf"(?<![^\W\d_]){re.escape(get_stem(directory))}(?![^\W\d_])", re.IGNORECASE)
        nodes_by_stem = {
            parse_filename(f"{get_stem(node)}.")[0]: node
            for node in self.select_candidates(list_readable_children(directory))
            if not self.has_generic_name(node) and not owner_pattern.search(node.name)
        }
        return list(nodes_by_stem.values())

    def _has_conflicting_solutions(self, nodes: list[TreeNode]) -> bool:
        """Return whether two of `nodes` have different, non-generic stems and define the same function."""
        # A notebook and its exported script share a stem, so they count once.
        nodes_by_stem = {
            parse_filename(node.name)[0]: node
            for node in nodes
            if not self.has_generic_name(node, ignore_short_numbers=True)
        }
        return len(nodes_by_stem) > 1 and self._has_duplicate_definitions(nodes_by_stem.values())

    def _has_duplicate_definitions(self, nodes: Iterable[TreeNode]) -> bool:
        seen_functions: set[str] = set()
        for defined_functions in map(self.read_defined_functions, nodes):
            if seen_functions & defined_functions:
                return True
            seen_functions |= defined_functions
        return False

    def _has_function_name(self, node: TreeNode) -> bool:
        return not node.is_container and parse_filename(node.name)[0] in self._function_names

    def _find_exercise_names(self, name: str) -> frozenset[str]:
        return find_exercise_names(name, self.exercise.course.exercise_names)
