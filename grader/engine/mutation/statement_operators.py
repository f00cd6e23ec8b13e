"""Operators on whole statements."""

import ast
import copy
from collections.abc import Iterator

from grader.engine.mutation.edit import Change, EditKind
from grader.engine.mutation.expression_operators import RELATED_OPERATORS
from grader.engine.mutation.scope import Scope


def mutate_statement(node: ast.stmt, scope: Scope) -> Iterator[Change]:
    if _is_removable(node, scope):
        yield Change(EditKind.REMOVE_STATEMENT, 2, ast.Pass())
    match node:
        case ast.AugAssign():
            for operator in RELATED_OPERATORS.get(type(node.op), []):
                yield Change(EditKind.OPERATOR, 1, copy.replace(node, op=operator))
            assignment = ast.copy_location(ast.Assign([node.target], node.value), node)
            yield Change(EditKind.ACCUMULATION, 2, assignment)
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target]) if _is_removable(node, scope):
            for operator in (ast.Add(), ast.Sub()):
                yield Change(EditKind.ACCUMULATION, 2, ast.AugAssign(target, operator, node.value))
        case ast.For(body=[*body, last], orelse=[]) | ast.While(body=[*body, last], orelse=[]) if body:
            if not any(isinstance(child, ast.Break | ast.Continue) for child in ast.walk(last)):
                yield Change(EditKind.INDENTATION, 1, [copy.replace(node, body=body), last], subject=last)
        case ast.Expr(value=value):
            yield Change(EditKind.ADD_RETURN, 3, ast.Return(value))


def _is_removable(node: ast.stmt, scope: Scope) -> bool:
    """Removing a variable's first assignment could only raise NameError."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name in scope.variables
    return isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break | ast.Continue)
