"""Abstract values: what the analysis knows about the result of an expression."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.engine.rules.modules import SourceModule
from grader.engine.worker.loader.statements import Statement

type Values = frozenset[object]  # Every possible value: instances of the classes here, and `SourceModule`.


class Location(NamedTuple):
    path: str
    line_number: int


class Unknown:
    """Data, or anything else that is not tracked."""


UNKNOWN: Values = frozenset([Unknown()])


@dataclass(frozen=True)
class Constant:
    value: object


@dataclass(frozen=True)
class LibraryName:
    name: str  # Such as "numpy.linalg.solve" or "builtins.map".
    origin: Location | None  # Where the student wrote it. None in provided code.


@dataclass(frozen=True)
class Product:
    """An iterable that stands for `depth` nested loops."""

    depth: int


@dataclass(frozen=True)
class Vectorized:
    """The result of `np.vectorize(functions)`."""

    wrapper: LibraryName
    functions: Values


@dataclass(frozen=True)
class Arguments:
    positional: tuple[Values, ...] = ()
    keywords: tuple[tuple[str, Values], ...] = ()
    is_open: bool = False  # Whether there may be more, as with `*args`. Then no default value is certain to apply.

    def list_values(self) -> list[Values]:
        return [*self.positional, *(values for _, values in self.keywords)]

    def get_positional(self, index: int) -> Values:
        return self.positional[index] if index < len(self.positional) else UNKNOWN


ANY_ARGUMENTS = Arguments(is_open=True)


@dataclass(frozen=True)
class Partial:
    """A bound method, or the result of `functools.partial`."""

    functions: Values
    arguments: Arguments


@dataclass(eq=False)
class Container:
    """A list, tuple, set or dict. `items` is by constant key or index, and the key None holds all other items."""

    items: dict[Constant | None, Values]
    is_literal: bool = False  # Whether the source lists every item.

    def get_items(self, keys: Values = UNKNOWN) -> Values:
        if all(key in self.items for key in keys):
            return frozenset({*values for key, values in self.items.items() if key is None or key in keys})
        return frozenset({*values for values in self.items.values()}) | UNKNOWN

    def add_items(self, keys: Values, values: Values) -> None:
        self.is_literal = False
        for key in keys:
            slot = key if isinstance(key, Constant) else None
            self.items[slot] = self.items.get(slot, frozenset()) | values


@dataclass(eq=False)
class Scope:
    module: SourceModule
    statement: Statement  # The top-level statement that contains this scope.
    parent: Scope | None = None
    variables: dict[str, Values] = field(default_factory=dict)
    is_function: bool = False
    owner: Class | None = None  # The class, if this scope is its body.
    receivers: Values = UNKNOWN  # A function's first argument, for `super()`.
    results: Values = frozenset()

    def create_child(self, *, is_function: bool = False, owner: Class | None = None) -> Scope:
        return Scope(self.module, self.statement, self, is_function=is_function, owner=owner)

    def locate_node(self, node: ast.stmt | ast.expr) -> Location | None:
        """Return None in provided code."""
        if self.module.is_provided:
            return None
        line_offset = self.statement.line_number - getattr(self.statement.node, "lineno", 1)
        return Location(self.module.path, line_offset + node.lineno)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope


@dataclass(frozen=True)
class Descriptor:
    kind: str  # "staticmethod", "classmethod" or "property".
    functions: Values


@dataclass(eq=False)
class Class:
    scope: Scope
    bases: list[Class]
    members: dict[str, list[ast.stmt]]  # Each is evaluated on first use, so an unused method breaks no rule.
    attributes: dict[str, Values] = field(default_factory=dict)


@dataclass(eq=False)
class Instance:
    owner: Class
    attributes: dict[str, Values] = field(default_factory=dict)


@dataclass(eq=False)
class Namespace:
    """A directory of modules, or a driver's `solution`."""

    attributes: dict[str, Values]


@dataclass(frozen=True)
class Super:
    owner: Class
    receivers: Values


def wrap_value(value: object) -> Values:
    return frozenset([value])


def list_strings(values: Values) -> list[str]:
    return sorted(value.value for value in values if isinstance(value, Constant) and isinstance(value.value, str))


def get_constant(values: Values) -> Constant | None:
    """Return the value of an expression that has exactly one, if it is a constant."""
    value = next(iter(values)) if len(values) == 1 else None
    return value if isinstance(value, Constant) else None


def get_items(values: Values, keys: Values = UNKNOWN) -> Values:
    return frozenset({*(value.get_items(keys) if isinstance(value, Container) else UNKNOWN) for value in values})


def select_functions(values: Values) -> Values:
    return frozenset(value for value in values if isinstance(value, Function | Partial | Vectorized))
