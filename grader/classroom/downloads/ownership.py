"""Whether a directory among students' directories has one student's drafts, or the work of several students."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from grader.classroom.downloads.layout import LayoutClassifier, get_stem, is_workspace, list_readable_children
from grader.classroom.downloads.tree import TreeNode

_MAX_DEPTH = 3
_MAX_READ_NODES = 30
_MIN_UNNAMED_GROUP_SIZE = 3  # Two unknown names may be two drafts, unless the directory's name says otherwise.
_GROUP_WORD_PATTERN = re.compile(
    r"(?:re)?(?:submi(?:ssion|t|tted)|upload(?:ed)?|grade)s?|re|late|students|(?:section|extension|makeup|handin)s?"
)
# Words that tell one student's versions or topics apart.
_DRAFT_WORD_PATTERN = re.compile(
    r"[a-z]|one|two|three|first|second|third|last|latest|next|previous|prev|older|newer|newest|earlier|original|orig"
    r"|attempt|try|take|version|ver|rev|revised|revision|fix|fixed|corrected|updated|edited|modified|working|broken"
    r"|clean|done|finished|complete|completed|starter|archive|archived|bak|wip|tmp|temp|dev|lib|app|build|dist|source"
    r"|scripts?|docs?|examples?|experiments?|extras?|misc|other|alt|mine|sol|vectori[sz]ed|loops?|fast|slow|naive"
    r"|regulari[sz]ed|unregulari[sz]ed|numpy|jupyter|colab|py|ipynb|txt|zip|folder|before|after|real|good|bad|wrong"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|students?|tasks?|steps?|questions?|problems?"
)
_DATE_PATTERN = re.compile(r"(?<!\d)20\d\d[-_.]\d\d?[-_.]\d\d?(?:[-_. T]\d\d)*")

type _Identity = frozenset[str]  # The words of a name that may identify a student.


class Ownership(Enum):
    ONE_STUDENT = auto()
    SEVERAL_STUDENTS = auto()
    UNCLEAR = auto()


class Assessment(NamedTuple):
    ownership: Ownership
    student_names: tuple[str, ...] = ()  # The nested names that may be students'.


class _Contents(NamedTuple):
    named_nodes: dict[_Identity, TreeNode]  # Those that may be named after someone other than the directory's owner.
    other_files: list[TreeNode]


class OwnershipClassifier:
    def __init__(self, classifier: LayoutClassifier) -> None:
        self._classifier = classifier
        function_names = sorted(classifier.exercise.function_names, key=len, reverse=True)
        alternatives = "|".join(map(re.escape, function_names))
        self._function_name_pattern = re.compile(rf"(?i)(?<![a-z])(?:{alternatives})(?![a-z])")

    def assess_siblings(self, siblings: list[TreeNode]) -> list[Assessment]:
        """Return an assessment for each of `siblings`, which are the entries of a class."""
        identities = list(map(self._get_identity, siblings))
        names_by_index = {}
        for index, (node, identity) in enumerate(zip(siblings, identities)):
            if node.is_container and (names := set(self._list_contents(node, identity).named_nodes)):
                names_by_index[index] = names
        # A name that most students use, such as that of a starter directory, identifies nobody.
        name_counts = Counter(*names for index, names in names_by_index.items() if identities[index])
        shared_names = {name for name, count in name_counts.items() if count > max(1, len(siblings) / 2)}
        sibling_names = set(identities)
        are_siblings_files = sum(not node.is_container for node in siblings) >= len(siblings) / 2

        assessments = [Assessment(Ownership.ONE_STUDENT)] * len(siblings)
        for index, names in names_by_index.items():
            node = siblings[index]
            if len(names - shared_names) > 1 or names & sibling_names or _has_group_words_only(node):
                contents = self._list_contents(node, identities[index])
                for name in names & shared_names:
                    contents.other_files.append(contents.named_nodes.pop(name))
                assessments[index] = self._assess_node(node, contents, sibling_names, allow_files=are_siblings_files)
        return assessments

    def _assess_node(
        self, node: TreeNode, contents: _Contents, sibling_names: set[_Identity], *, allow_files: bool
    ) -> Assessment:
        """`allow_files` says that the class's students have one file each, so that a nested file may be a student."""
        solutions, function_counts = {}, Counter[str]()
        for name, named_node in islice(contents.named_nodes.items(), _MAX_READ_NODES):
            if functions := self._classifier.read_defined_functions(named_node):
                solutions[name] = named_node
                function_counts.update(functions)
        has_own_work = any(map(self._classifier.read_defined_functions, contents.other_files[:_MAX_READ_NODES]))
        student_names = tuple(solution.name for solution in solutions.values())
        has_duplicates = max(function_counts.values(), default=0) > 1
        has_sibling_name = bool(solutions.keys() & sibling_names)

        if not has_own_work:
            is_class_shaped = allow_files or all(solution.is_container for solution in solutions.values())
            is_large_group = has_duplicates and is_class_shaped and len(solutions) >= _MIN_UNNAMED_GROUP_SIZE
            is_unowned = has_duplicates and not self._get_identity(node)
            if is_large_group or is_unowned or (solutions and _has_group_words_only(node)):
                return Assessment(Ownership.SEVERAL_STUDENTS, student_names)
        are_files = not any(solution.is_container for solution in solutions.values())
        are_scratch_files = has_own_work and are_files and len(solutions) < _MIN_UNNAMED_GROUP_SIZE
        is_unclear = has_sibling_name or (has_duplicates and not are_scratch_files)
        return Assessment(Ownership.UNCLEAR if is_unclear else Ownership.ONE_STUDENT, student_names)

    def _list_contents(self, directory: TreeNode, owner: _Identity, depth: int = 0) -> _Contents:
        contents = _Contents({}, [])
        children = list_readable_children(directory)
        if is_workspace(children):
            return contents
        candidates = self._classifier.select_candidates(children)
        for node in candidates:
            identity = self._get_identity(node)
            # ada/ada_logreg.py is Ada's, whereas cs101-late/cs101-bo/ shares only a prefix with its parent.
            is_named = bool(identity - owner) and (node.is_container or identity.isdisjoint(owner))
            can_descend = node.file is None and depth < _MAX_DEPTH
            if can_descend and (not is_named or len(candidates) == 1):
                nested_contents = self._list_contents(node, owner, depth + 1)
                if not is_named or len(nested_contents.named_nodes) > 1:
                    contents.named_nodes.update(nested_contents.named_nodes)
                    contents.other_files.extend(nested_contents.other_files)
                    continue
            if is_named:
                contents.named_nodes[identity] = node
            else:
                contents.other_files.append(node)
        return contents

    def _get_identity(self, node: TreeNode) -> _Identity:
        if self._classifier.has_generic_name(node):
            return frozenset()
        name = _DATE_PATTERN.sub(" ", self._classifier.remove_exercise_names(get_stem(node)))
        name = self._function_name_pattern.sub(" ", name)
        words = set()
        for word, number in re.findall(r"([^\W\d_]*)(\d*)", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()):
            is_descriptive = not word or self._is_descriptive_word(word)
            is_numbered_student = node.is_container and number and word in ("s", "student")
            if len(number) > 2 or is_numbered_student:
                words.add(word + number)
            elif not is_descriptive:
                words.add(word + number if node.is_container else word)
        return frozenset(words)

    def _is_descriptive_word(self, word: str) -> bool:
        is_known_word = _DRAFT_WORD_PATTERN.fullmatch(word) or _GROUP_WORD_PATTERN.fullmatch(word)
        return bool(is_known_word) or self._classifier.is_generic_word(word)


def _has_group_words_only(node: TreeNode) -> bool:
    words = re.findall(r"[^\W\d_]+", get_stem(node).lower())
    return bool(words) and all(map(_GROUP_WORD_PATTERN.fullmatch, words))
