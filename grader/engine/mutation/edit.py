"""One replacement of a node in a syntax tree."""

import ast
import copy
from enum import StrEnum, auto
from typing import Any, NamedTuple


class EditKind(StrEnum):
    """What an edit changes. `ADD_` and `REMOVE_` describe the edit, so a repair adds what the code lacks."""

    OPERATOR = auto()
    COMPARISON = auto()
    OPERAND_ORDER = auto()
    GROUPING = auto()
    SIGN = auto()
    CONSTANT = auto()
    CONSTANT_TO_VARIABLE = auto()
    VARIABLE = auto()
    SIZE = auto()
    FUNCTION = auto()
    INDEX = auto()
    AXIS = auto()
    TRANSPOSE = auto()
    OFF_BY_ONE = auto()
    ACCUMULATION = auto()
    INDENTATION = auto()
    ADD_FACTOR = auto()
    ADD_TERM = auto()
    ADD_POWER = auto()
    ADD_CALL = auto()
    ADD_SLICE = auto()
    ADD_COPY = auto()
    ADD_RETURN = auto()
    REMOVE_OPERAND = auto()
    REMOVE_CALL = auto()
    REMOVE_SUBSCRIPT = auto()
    REMOVE_KEYWORD = auto()
    REMOVE_STATEMENT = auto()


type Node = ast.expr | ast.stmt


class Change(NamedTuple):
    """What an operator proposes for one node."""

    kind: EditKind
    cost: int  # From 1 to 5. The higher it is, the less often such an edit undoes a learner's mistake.
    replacement: Node | list[ast.stmt]
    subject: Node | None = None  # The node to report, if it is not the replaced one.


class PathStep(NamedTuple):
    parent: ast.AST
    field_name: str
    list_index: int | None


class Edit(NamedTuple):
    kind: EditKind
    cost: int
    subject: Node  # The original code that the edit is about.
    path: tuple[PathStep, ...]  # From the definition to the replaced node.
    replacement: Node | list[ast.stmt]

    @property
    def line_number(self) -> int:
        return self.subject.lineno

    @property
    def expression(self) -> str:
        """The source of `subject` before the edit. A compound statement is cut to its header."""
        return ast.unparse(self.subject).partition("\n")[0]

    def build_tree(self) -> ast.stmt:
        """Return the edited definition. It shares unchanged nodes with the original, which is not modified.

        New nodes have no positions: use `ast.unparse`, or `ast.fix_missing_locations` before `compile`.
        """
        child: Any = self.replacement
        for parent, field_name, index in reversed(self.path):
            if index is not None:
                siblings = getattr(parent, field_name)
                child = [*siblings[:index], *(child if isinstance(child, list) else [child]), *siblings[index + 1 :]]
            child = copy.replace(parent, **{field_name: child})
        tree: ast.stmt = child
        return tree
