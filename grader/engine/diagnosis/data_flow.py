"""Which of a function's variables and return values are computed, as opposed to allocated, copied or reshaped."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

# The result of these does not depend on the values in their arguments.
_ALLOCATING_FUNCTIONS = frozenset({"zeros", "zeros_like", "ones", "ones_like", "empty", "empty_like", "linspace"})
_SIZE_NAMES = frozenset({"len", "shape", "size", "ndim"})
# These return the values of their first argument, or of their receiver.
_COPYING_FUNCTIONS = frozenset(
    {"array", "asarray", "astype", "concatenate", "copy", "dict", "enumerate", "flatten", "float", "hstack", "list"}
    | {"ravel", "reshape", "set", "tuple", "range", "arange"}
)
_LITERAL_TYPES = (ast.Tuple, ast.List, ast.Dict, ast.Set)


class _Write(NamedTuple):
    name: str
    value: ast.expr | None  # None for an update in place, which always counts as a computation.
    conditions: tuple[ast.expr, ...]  # The tests of the enclosing `if` and `while` statements.


class DataFlow:
    """The analysis ignores the order of statements. In doubt, a value counts as computed."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self._function = function
        self._parameter_names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        self._returns: list[tuple[ast.expr, tuple[ast.expr, ...]]] = []
        names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        local_names = self._parameter_names | {node.id for node in names if isinstance(node.ctx, ast.Store)}
        # A call such as `np.seterr(...)` does not make everything from `np` a computed value.
        self._writes = [write for write in self._collect_writes(function, ()) if write.name in local_names]
        self._computed_names: set[str] = set()
        while new_names := {write.name for write in self._writes if self._is_computation(write)} - self._computed_names:
            self._computed_names |= new_names

    @property
    def has_return_value(self) -> bool:
        return bool(self._returns)

    def is_output_computed(self, index: int, output_count: int) -> bool:
        for value, conditions in self._returns:
            is_tuple = isinstance(value, ast.Tuple | ast.List) and len(value.elts) == output_count > 1
            output = value.elts[index] if is_tuple and isinstance(value, ast.Tuple | ast.List) else value
            if self.is_computed(output) or any(map(self._depends_on_input, conditions)):
                return True
        return False

    def list_unused_results(self) -> list[str]:
        """Return the variables that are computed from other variables and never read, except loop variables."""
        read_names = _collect_read_names(self._function)
        loops = (node for node in ast.walk(self._function) if isinstance(node, ast.For))
        read_names.update("_", *(_get_names(loop.target) for loop in loops))
        inputs = self._parameter_names | self._computed_names
        written_names = dict.fromkeys(w.name for w in self._writes if not w.value or _get_names(w.value) & inputs)
        return [name for name in written_names if name in self._computed_names - read_names]

    def is_computed(self, node: ast.expr | None) -> bool:
        match node:
            case None | ast.Constant() | ast.UnaryOp(operand=ast.Constant()):
                return False
            case ast.Name(name):
                return name in self._computed_names
            case ast.Attribute(ast.Name(), name) | ast.Call(
                ast.Name(name) | ast.Attribute(attr=name), [ast.Name()]
            ) if name in _SIZE_NAMES:
                return False
            case ast.Attribute(value):
                return self.is_computed(value)
            case ast.Subscript(value, index):
                return self.is_computed(value) or _selects_by_value(index)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _ALLOCATING_FUNCTIONS:
                return False
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as callee, args) if name in _COPYING_FUNCTIONS:
                return any(map(self.is_computed, [callee, *args[:1]]))
        children = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        return not isinstance(node, _LITERAL_TYPES) or any(map(self.is_computed, children))

    def _is_computation(self, write: _Write) -> bool:
        return (
            write.value is None or self.is_computed(write.value) or any(map(self._depends_on_input, write.conditions))
        )

    def _depends_on_input(self, condition: ast.expr) -> bool:
        match condition:
            case ast.Compare(ast.Attribute(attr="ndim" | "dtype")):  # It only normalizes an argument's form.
                return False
        return bool(_get_names(condition) & (self._computed_names | self._parameter_names))

    def _collect_writes(self, parent: ast.AST, conditions: tuple[ast.expr, ...]) -> Iterator[_Write]:
        if isinstance(parent, ast.If | ast.While):
            conditions = (*conditions, parent.test)
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Return) and node.value:
                self._returns.append((node.value, conditions))
            yield from (_Write(name, value, conditions) for name, value in _list_targets(node))
            yield from self._collect_writes(node, conditions)


def _list_targets(node: ast.AST) -> Iterator[tuple[str, ast.expr | None]]:
    """Yield each variable that `node` assigns or may modify, with the assigned value."""
    match node:
        case ast.Assign(targets, value):
            yield from (*_unpack_target(target, value) for target in targets)
        case ast.AnnAssign(target, value=ast.expr() as value) | ast.For(target, value) | ast.NamedExpr(target, value):
            yield from _unpack_target(target, value)
        case ast.AugAssign(target):
            yield from _unpack_target(target, None)
        case ast.Expr(ast.Call(ast.Name("print"))):
            pass
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "add" | "update"))):
            yield name, None
        case ast.Expr(ast.Call() as call):
            yield from ((name, None) for name in _get_names(call))


def _unpack_target(target: ast.expr, value: ast.expr | None) -> Iterator[tuple[str, ast.expr | None]]:
    match target, value:
        case ast.Name(name), _:
            yield name, value
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            yield from (*_unpack_target(*pair) for pair in zip(targets, values))
        case ast.Tuple(targets) | ast.List(targets), _:
            yield from (*_unpack_target(element, value) for element in targets)
        case ast.Subscript(container) | ast.Attribute(container) | ast.Starred(container), _:
            yield from _unpack_target(container, None)


def _collect_read_names(node: ast.AST) -> set[str]:
    """An assignment that reads a variable only to update that variable does not count."""
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
        return _get_names(node) - {name for name, _ in _list_targets(node)}
    if isinstance(node, ast.Name):
        return {node.id}
    return {*_collect_read_names(child) for child in ast.iter_child_nodes(node)}


def _selects_by_value(index: ast.expr) -> bool:
    """A slice or a constant index only unpacks an argument."""
    indices = index.elts if isinstance(index, ast.Tuple) else [index]
    return not all(isinstance(item, ast.Slice | ast.Constant) for item in indices)


def _get_names(node: ast.AST) -> set[str]:
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
