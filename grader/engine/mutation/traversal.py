"""The walk that applies every operator to every node of a definition, and tracks the names in scope."""

import ast
from collections.abc import Container, Iterator

from grader.engine.mutation.edit import Edit, PathStep
from grader.engine.mutation.expression_operators import mutate_expression
from grader.engine.mutation.insertion_operators import wrap_expression
from grader.engine.mutation.scope import Scope, create_scope
from grader.engine.mutation.statement_operators import mutate_statement

type Definition = ast.FunctionDef | ast.ClassDef

_SKIPPED_FIELDS = frozenset({"annotation", "returns", "decorator_list", "bases", "type_params", "pattern"})
_SKIPPED_NODES = (ast.Assert, ast.Import, ast.ImportFrom, ast.JoinedStr, ast.TemplateStr, ast.Raise, ast.Delete)


def generate_edits(
    definition: Definition, module: ast.Module | None = None, insertion_lines: Container[int] | None = None
) -> Iterator[Edit]:
    """Yield the edits of `definition` in tree order. `module` supplies its imports and the functions it could call.

    Most edits insert an operation. If `insertion_lines` is given, those are generated only on these lines.
    """
    return _visit_children(definition, (), create_scope(definition, module)._replace(insertion_lines=insertion_lines))


def _visit_children(parent: ast.AST, path: tuple[PathStep, ...], scope: Scope) -> Iterator[Edit]:
    scope = scope.enter_node(parent)
    for field_name, value in ast.iter_fields(parent):
        if field_name in _SKIPPED_FIELDS:
            continue
        for index, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(child, ast.AST) and not _has_no_effect_on_result(child):
                yield from _visit_node(child, (*path, PathStep(parent, field_name, index)), scope)
                if isinstance(child, ast.stmt):
                    scope = scope.add_bindings(child)
                elif isinstance(parent, ast.For) and child is parent.iter:
                    scope = scope.add_bindings(parent.target)


def _visit_node(node: ast.AST, path: tuple[PathStep, ...], scope: Scope) -> Iterator[Edit]:
    if isinstance(node, ast.stmt):
        for change in mutate_statement(node, scope):
            yield Edit(change.kind, change.cost, change.subject or node, path, change.replacement)
    elif isinstance(node, ast.expr) and _is_value(node, path[-1], scope):
        for change in (*mutate_expression(node, scope), *wrap_expression(node, path, scope)):
            yield Edit(change.kind, change.cost, change.subject or node, path, change.replacement)
    yield from _visit_children(node, path, scope)


def _is_value(node: ast.expr, step: PathStep, scope: Scope) -> bool:
    """Exclude a called function, a module and an assigned name: no operator applies to them."""
    if step.field_name == "func" or isinstance(node, ast.Starred) or scope.is_module(node):
        return False
    return isinstance(node, ast.Subscript) or isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _has_no_effect_on_result(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))) | ast.Pass():
            return True
    return isinstance(node, _SKIPPED_NODES)
