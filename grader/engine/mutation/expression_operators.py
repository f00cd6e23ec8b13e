"""Operators that replace or remove a part of an expression."""

import ast
import copy
from collections.abc import Iterator
from itertools import combinations

from grader.engine.mutation.edit import Change, EditKind
from grader.engine.mutation.scope import Scope, create_reference

RELATED_OPERATORS: dict[type[ast.operator], list[ast.operator]] = {
    ast.Add: [ast.Sub(), ast.Mult()],
    ast.Sub: [ast.Add(), ast.Div()],
    ast.Mult: [ast.Div(), ast.MatMult(), ast.Pow(), ast.Add()],
    ast.Div: [ast.Mult(), ast.FloorDiv(), ast.Sub()],
    ast.FloorDiv: [ast.Div(), ast.Mod()],
    ast.Mod: [ast.FloorDiv()],
    ast.MatMult: [ast.Mult()],
    ast.Pow: [ast.Mult()],
    ast.BitXor: [ast.Pow()],
    ast.BitAnd: [ast.BitOr()],
    ast.BitOr: [ast.BitAnd()],
}
_RELATED_COMPARISONS: list[list[ast.cmpop]] = [
    [ast.Lt(), ast.LtE(), ast.Gt(), ast.GtE(), ast.Eq(), ast.NotEq()],
    [ast.Is(), ast.IsNot()],
    [ast.In(), ast.NotIn()],
]
_RELATED_FUNCTIONS = [
    ["sum", "mean", "max"],
    ["mean", "median"],
    ["std", "var"],
    ["log", "log10", "log2", "log1p"],
    ["exp", "log"],
    ["min", "max"],
    ["argmin", "argmax"],
    ["max", "argmax"],
    ["min", "argmin"],
    ["minimum", "maximum"],
    ["sort", "argsort"],
    ["zeros", "ones"],
    ["zeros_like", "ones_like"],
    ["any", "all"],
    ["floor", "ceil", "round"],
    ["sqrt", "square", "abs"],
    ["dot", "multiply", "outer"],
    ["inv", "pinv"],
    ["hstack", "vstack"],
    ["append", "extend"],
]
_BUILTIN_FUNCTIONS = frozenset({"sum", "min", "max", "any", "all", "abs", "round"})
_REDUCTIONS = frozenset({"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "median", "norm", "any", "all"})


def mutate_expression(node: ast.expr, scope: Scope) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _mutate_binary_operation(node)
            yield from _regroup_operation(node)
        case ast.Compare() | ast.BoolOp() | ast.IfExp() | ast.UnaryOp():
            yield from _mutate_logic(node)
        case ast.Constant():
            yield from _mutate_constant(node, scope)
        case ast.Call():
            yield from _replace_function(node)
            yield from _mutate_arguments(node, scope)
            yield from _remove_call(node, scope)
        case ast.Subscript() | ast.Slice():
            yield from _mutate_subscript(node)
        case ast.Tuple(elts=elements) | ast.List(elts=elements):
            for swapped in _swap_pairs(elements):
                yield Change(EditKind.OPERAND_ORDER, 2, copy.replace(node, elts=swapped))
        case ast.Attribute(attr="T"):
            yield Change(EditKind.TRANSPOSE, 1, node.value)
    yield from _replace_variable(node, scope)
    yield from _replace_size(node)


def _mutate_binary_operation(node: ast.BinOp) -> Iterator[Change]:
    for index, operator in enumerate(RELATED_OPERATORS.get(type(node.op), [])):
        yield Change(EditKind.OPERATOR, 2 if index else 1, ast.BinOp(node.left, operator, node.right))
    if not isinstance(node.op, ast.Add | ast.Mult | ast.BitAnd | ast.BitOr):
        yield Change(EditKind.OPERAND_ORDER, 1, ast.BinOp(node.right, node.op, node.left))
    yield Change(EditKind.REMOVE_OPERAND, 1, node.left)
    yield Change(EditKind.REMOVE_OPERAND, 1, node.right)


def _regroup_operation(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):
        yield Change(EditKind.GROUPING, 1, ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right)))
    if isinstance(right, ast.BinOp):
        yield Change(EditKind.GROUPING, 1, ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right))
    if isinstance(left, ast.UnaryOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield Change(EditKind.GROUPING, 2, ast.UnaryOp(left.op, ast.BinOp(left.operand, node.op, right)))
    if isinstance(left, ast.Call) and left.args:
        arguments = [ast.BinOp(left.args[0], node.op, right), *left.args[1:]]
        yield Change(EditKind.GROUPING, 2, copy.replace(left, args=arguments))
    if isinstance(right, ast.Call) and right.args:
        arguments = [ast.BinOp(left, node.op, right.args[0]), *right.args[1:]]
        yield Change(EditKind.GROUPING, 2, copy.replace(right, args=arguments))


def _mutate_logic(node: ast.Compare | ast.BoolOp | ast.IfExp | ast.UnaryOp) -> Iterator[Change]:
    match node:
        case ast.Compare(ops=[current]):
            family = next(family for family in _RELATED_COMPARISONS if type(current) in map(type, family))
            for operator in family:
                if type(operator) is not type(current):
                    yield Change(EditKind.COMPARISON, 1, copy.replace(node, ops=[operator]))
        case ast.BoolOp(op=current_operator, values=values):
            opposite = ast.Or() if isinstance(current_operator, ast.And) else ast.And()
            yield Change(EditKind.OPERATOR, 1, ast.BoolOp(opposite, values))
            yield from (Change(EditKind.REMOVE_OPERAND, 2, value) for value in values)
        case ast.IfExp():
            yield Change(EditKind.OPERAND_ORDER, 2, ast.IfExp(node.test, node.orelse, node.body))
        case ast.UnaryOp():
            yield Change(EditKind.SIGN if isinstance(node.op, ast.USub) else EditKind.OPERATOR, 1, node.operand)


def _mutate_constant(node: ast.Constant, scope: Scope) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool):
        yield Change(EditKind.CONSTANT, 1, ast.Constant(not value))
    elif isinstance(value, int | float):
        neighbors = [value + 1, value - 1, 0, 1, 2] if isinstance(value, int) else [0.5, 1.0, 0.0, 2.0, value * 2]
        for neighbor in dict.fromkeys(neighbors):
            if neighbor != value:
                yield Change(EditKind.CONSTANT, 1 if abs(neighbor - value) <= 1 else 2, _create_number(neighbor))
        cost = 4 if value in (0, 1, 2) else 1  # Formulas are full of these three, which are seldom a hard-coded input.
        for name in scope.variables:
            yield Change(EditKind.CONSTANT_TO_VARIABLE, cost, create_reference(name))
        if isinstance(value, int):
            for size in (*_list_sizes(ast.Name(name))[:2] for name in scope.parameters):
                yield Change(EditKind.CONSTANT_TO_VARIABLE, cost + 1, size)


def _create_number(value: float) -> ast.expr:
    # `ast.unparse` would write a negative constant's power as `-1 ** x`.
    return ast.Constant(value) if value >= 0 else ast.UnaryOp(ast.USub(), ast.Constant(-value))


def _replace_variable(node: ast.expr, scope: Scope) -> Iterator[Change]:
    if isinstance(node, ast.Name):
        current_name = node.id
    elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "self":
        current_name = f"self.{node.attr}"
    else:
        return
    for name in scope.variables:
        if current_name not in (name, "self"):
            has_similar_name = name[:1] == current_name[:1] or name[-1:] == current_name[-1:]
            yield Change(EditKind.VARIABLE, 2 if has_similar_name else 3, create_reference(name))


def _replace_size(node: ast.expr) -> Iterator[Change]:
    match node:
        case ast.Attribute(value=array, attr="size"):
            sizes = _list_sizes(array)[:2]
        case ast.Call(func=ast.Name(id="len"), args=[array]):
            sizes = _list_sizes(array)[1:]
        case ast.Subscript(value=ast.Attribute(value=array, attr="shape")):
            sizes = _list_sizes(array)[2:]
        case _:
            return
    yield from (Change(EditKind.SIZE, 1, size) for size in sizes)


def _list_sizes(array: ast.expr) -> list[ast.expr]:
    """Return expressions for the number of rows, columns and entries."""
    column_count = ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(1))
    return [ast.Call(ast.Name("len"), [array]), column_count, ast.Attribute(array, "size")]


def get_called_name(call: ast.Call) -> str:
    """Return "sum" for `sum(x)`, `np.sum(x)` and `x.sum()`."""
    match call.func:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def _replace_function(node: ast.Call) -> Iterator[Change]:
    current_name = get_called_name(node)
    for name in dict.fromkeys([*family for family in _RELATED_FUNCTIONS if current_name in family]):
        if name == current_name:
            continue
        if isinstance(node.func, ast.Attribute):
            yield Change(EditKind.FUNCTION, 1, copy.replace(node, func=ast.Attribute(node.func.value, name)))
        elif name in _BUILTIN_FUNCTIONS or current_name not in _BUILTIN_FUNCTIONS:
            yield Change(EditKind.FUNCTION, 1, copy.replace(node, func=ast.Name(name)))


def _mutate_arguments(node: ast.Call, scope: Scope) -> Iterator[Change]:
    for swapped in _swap_pairs(node.args):
        yield Change(EditKind.OPERAND_ORDER, 2, copy.replace(node, args=swapped))
    for keyword in node.keywords:
        kind = EditKind.AXIS if keyword.arg == "axis" else EditKind.REMOVE_KEYWORD
        yield Change(kind, 1, copy.replace(node, keywords=[other for other in node.keywords if other is not keyword]))
    if get_called_name(node) in _REDUCTIONS and isinstance(node.func, ast.Attribute):
        keyword_names = {keyword.arg for keyword in node.keywords}
        if "axis" not in keyword_names and len(node.args) == (1 if scope.is_module(node.func) else 0):
            added_keywords = [ast.keyword("axis", ast.Constant(axis)) for axis in (0, 1)]
        else:
            added_keywords = [] if "keepdims" in keyword_names else [ast.keyword("keepdims", ast.Constant(value=True))]
        for keyword in added_keywords:
            yield Change(EditKind.AXIS, 1, copy.replace(node, keywords=[*node.keywords, keyword]))


def _remove_call(node: ast.Call, scope: Scope) -> Iterator[Change]:
    if isinstance(node.func, ast.Attribute) and not scope.is_module(node.func):
        yield Change(EditKind.REMOVE_CALL, 2, node.func.value)
    elif node.args and not isinstance(node.args[0], ast.Starred) and get_called_name(node) not in ("range", "len"):
        yield Change(EditKind.REMOVE_CALL, 2, node.args[0])
    match node.args:
        case [ast.BinOp(left=left, op=operator, right=right), *others]:
            yield Change(EditKind.GROUPING, 2, ast.BinOp(copy.replace(node, args=[left, *others]), operator, right))
            yield Change(EditKind.GROUPING, 2, ast.BinOp(left, operator, copy.replace(node, args=[right, *others])))
        case [_, stop] if get_called_name(node) == "range":
            yield Change(EditKind.OFF_BY_ONE, 1, copy.replace(node, args=[stop]))
        case [stop] if get_called_name(node) == "range":
            yield Change(EditKind.OFF_BY_ONE, 1, copy.replace(node, args=[ast.Constant(1), stop]))


def _mutate_subscript(node: ast.Subscript | ast.Slice) -> Iterator[Change]:
    if isinstance(node, ast.Slice):
        if node.lower or node.upper:
            yield Change(EditKind.INDEX, 2, ast.Slice(node.upper, node.lower, node.step))
            yield Change(EditKind.INDEX, 2, ast.Slice())
        else:
            yield Change(EditKind.INDEX, 2, ast.Slice(ast.Constant(1), None, node.step))
        return
    if isinstance(node.ctx, ast.Load):
        yield Change(EditKind.REMOVE_SUBSCRIPT, 2, node.value)
    match node.slice:
        case ast.Tuple(elts=[ast.Slice(lower=None, upper=None), index]):
            yield Change(EditKind.INDEX, 2, copy.replace(node, slice=index))
        case ast.Tuple():
            pass
        case index if not (isinstance(node.value, ast.Attribute) and node.value.attr == "shape"):
            yield Change(EditKind.INDEX, 2, copy.replace(node, slice=ast.Tuple([ast.Slice(), index])))


def _swap_pairs(elements: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for first, second in combinations(range(min(len(elements), 5)), 2):
        if not ast.compare(elements[first], elements[second]):
            swapped = list(elements)
            swapped[first], swapped[second] = elements[second], elements[first]
            yield swapped
