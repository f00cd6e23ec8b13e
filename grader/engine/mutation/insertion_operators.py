"""Operators that wrap an expression in a further operation."""

import ast
from collections.abc import Iterator

from grader.engine.mutation.edit import Change, EditKind, PathStep
from grader.engine.mutation.expression_operators import get_called_name
from grader.engine.mutation.scope import Scope, create_reference

_NUMPY_FUNCTIONS = ["sum", "sqrt", "abs", "log", "exp"]
_ARITHMETIC_NODES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp)
_FROM_SECOND = ast.Slice(ast.Constant(1))


def wrap_expression(node: ast.expr, path: tuple[PathStep, ...], scope: Scope) -> Iterator[Change]:
    parent = path[-1].parent
    if not _accepts_insertion(node, path[-1], scope):
        return
    if _is_index(path):
        yield from _shift_by_one(node, cost=1)
        return
    if isinstance(parent, ast.Subscript):
        yield Change(EditKind.TRANSPOSE, 3, ast.Attribute(node, "T"))
        return
    yield from _wrap_array(node, parent)
    # A factor on one operand of a product equals that factor on the whole product.
    if not (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult | ast.Div | ast.MatMult)):
        is_minor = isinstance(node, ast.Name) and not isinstance(parent, ast.stmt)
        yield from _add_operand(node, scope, extra_cost=1 if is_minor else 0)
    yield from _shift_by_one(node, cost=3)
    yield Change(EditKind.ADD_TERM, 3, ast.BinOp(ast.Constant(1), ast.Sub(), node))
    yield Change(EditKind.ADD_POWER, 3, ast.BinOp(node, ast.Pow(), ast.Constant(2)))
    for name in scope.unary_functions:
        yield Change(EditKind.ADD_CALL, 3, ast.Call(create_reference(name), [node]))
    for name in _NUMPY_FUNCTIONS:
        yield Change(EditKind.ADD_CALL, 4, ast.Call(create_reference(f"{scope.numpy_name}.{name}"), [node]))


def _accepts_insertion(node: ast.expr, step: PathStep, scope: Scope) -> bool:
    if scope.insertion_lines is not None and node.lineno not in scope.insertion_lines:
        return False
    if not isinstance(node, _ARITHMETIC_NODES) or isinstance(getattr(node, "ctx", None), ast.Store):
        return False
    is_unused_or_iterated = isinstance(step.parent, ast.Expr) or step.field_name == "iter"
    return not (is_unused_or_iterated or _is_metadata(node) or _is_metadata(step.parent))


def _wrap_array(node: ast.expr, parent: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and not isinstance(parent, ast.BinOp | ast.Attribute):
        yield Change(EditKind.ADD_COPY, 2, ast.Call(ast.Attribute(node, "copy")))
    if not isinstance(node, ast.UnaryOp):
        yield Change(EditKind.TRANSPOSE, 3, ast.Attribute(node, "T"))
        yield Change(EditKind.ADD_SLICE, 3, ast.Subscript(node, _FROM_SECOND))
        yield Change(EditKind.ADD_SLICE, 3, ast.Subscript(node, ast.Tuple([ast.Slice(), _FROM_SECOND])))


def _add_operand(node: ast.expr, scope: Scope, extra_cost: int) -> Iterator[Change]:
    if not isinstance(node, ast.UnaryOp):
        yield Change(EditKind.SIGN, 2 + extra_cost, ast.UnaryOp(ast.USub(), node))
    for operator in (ast.Div(), ast.Mult()):
        yield Change(EditKind.ADD_FACTOR, 2 + extra_cost, ast.BinOp(node, operator, ast.Constant(2)))
        for name in scope.variables:
            yield Change(EditKind.ADD_FACTOR, 3 + extra_cost, ast.BinOp(node, operator, create_reference(name)))
    for name in scope.parameters:
        row_count = ast.Call(ast.Name("len"), [ast.Name(name)])
        yield Change(EditKind.ADD_FACTOR, 4 + extra_cost, ast.BinOp(node, ast.Div(), row_count))
    for name in scope.variables:
        for sign in (ast.Sub(), ast.Add()):
            yield Change(EditKind.ADD_TERM, 4 + extra_cost, ast.BinOp(node, sign, create_reference(name)))


def _shift_by_one(node: ast.expr, cost: int) -> Iterator[Change]:
    for operator in (ast.Add(), ast.Sub()):
        yield Change(EditKind.OFF_BY_ONE, cost, ast.BinOp(node, operator, ast.Constant(1)))


def _is_metadata(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in ("shape", "dtype", "ndim")


def _is_index(path: tuple[PathStep, ...]) -> bool:
    """Whether the node at `path` is an index, a bound of a slice or an argument of `range`."""
    parent, field_name, _ = path[-1]
    if isinstance(parent, ast.Tuple):
        return path[-2].field_name == "slice"
    is_range = isinstance(parent, ast.Call) and get_called_name(parent) in ("range", "arange")
    return is_range or field_name == "slice" or isinstance(parent, ast.Slice)
