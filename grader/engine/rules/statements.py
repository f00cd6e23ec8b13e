"""Abstract execution of statements. A loop's body runs once, and the variables of alternative branches are merged."""

import ast
from abc import abstractmethod
from collections.abc import Iterator, Sequence

from grader.engine.rules.expressions import ExpressionEvaluator
from grader.engine.rules.values import (
    UNKNOWN,
    Arguments,
    Class,
    Constant,
    Function,
    Scope,
    Values,
    get_constant,
    wrap_value,
)

type _Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class StatementExecutor(ExpressionEvaluator):
    @abstractmethod
    def execute_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None: ...

    def execute_block(self, statements: Sequence[ast.stmt], scope: Scope) -> bool:
        """Return whether execution can continue after the block."""
        return all(self._execute_statement(statement, scope) for statement in statements)

    def _execute_statement(self, node: ast.stmt, scope: Scope) -> bool:
        self.budget.charge_steps()
        match node:
            case ast.If(test, body, orelse):
                condition = self.evaluate_condition(test, scope)
                return self._execute_branches(
                    [body, orelse] if condition is None else [body if condition else orelse], scope
                )
            case ast.For() | ast.AsyncFor() | ast.While():
                self._execute_loop(node, scope)
            case ast.Try(body, handlers, orelse, finalbody) | ast.TryStar(body, handlers, orelse, finalbody):
                scope.variables |= {handler.name: UNKNOWN for handler in handlers if handler.name}
                can_continue = self._execute_branches([body + orelse, *(handler.body for handler in handlers)], scope)
                return self.execute_block(finalbody, scope) and can_continue
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    self.evaluate_operand(item.context_expr, scope)
                    self.bind_target(item.optional_vars or ast.Tuple([]), UNKNOWN, scope)
                return self.execute_block(body, scope)
            case ast.Match():
                return self._execute_match(node, scope)
            case _:
                self._execute_simple_statement(node, scope)
        return not isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)

    def _execute_simple_statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, value):
                values = self.evaluate_expression(value, scope)
                for target in targets:
                    self.bind_target(target, values, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.bind_target(target, self.evaluate_expression(value, scope), scope)
            case ast.AugAssign(target, _, value):
                self.evaluate_operand(value, scope)
                self.bind_target(target, UNKNOWN, scope)
            case ast.Return(ast.expr() as value):
                scope.results |= self.evaluate_expression(value, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                scope.variables[node.name] = self._evaluate_definition(node, scope)
            case ast.Import() | ast.ImportFrom():
                self.execute_import(node, scope)
            case ast.Expr(value) | ast.Raise(ast.expr() as value) | ast.Assert(value):
                self.evaluate_operand(value, scope)

    def _execute_branches(self, branches: Sequence[Sequence[ast.stmt]], scope: Scope) -> bool:
        initial_variables = scope.variables
        outcomes = []
        for branch in branches:
            self.budget.charge_steps(1 + len(initial_variables) // 10)
            scope.variables = dict(initial_variables)
            if self.execute_block(branch, scope):
                outcomes.append(scope.variables)
        if len(outcomes) > 1:
            scope.variables = {}
            for name, values in (*variables.items() for variables in outcomes):
                scope.variables[name] = scope.variables.get(name, values) | values
        elif outcomes:
            scope.variables = outcomes[0]
        return bool(outcomes)

    def _execute_loop(self, node: ast.For | ast.AsyncFor | ast.While, scope: Scope) -> None:
        items, depth = (UNKNOWN, 1) if isinstance(node, ast.While) else self.evaluate_iterable(node.iter, scope)
        for name in self.list_bound_names(node):  # The body sees the assignments of earlier iterations.
            scope.variables[name] = scope.variables.get(name, UNKNOWN) | UNKNOWN
        description = "a while loop" if isinstance(node, ast.While) else "a for loop"
        with self.trace.enter_loop(description, scope.locate_node(node), depth):
            if isinstance(node, ast.While):
                self.evaluate_operand(node.test, scope)
            else:
                self.bind_target(node.target, items, scope)
            self._execute_branches([node.body, []], scope)
        if node.orelse:
            self._execute_branches([node.orelse, []], scope)

    def _execute_match(self, node: ast.Match, scope: Scope) -> bool:
        subject = get_constant(self.evaluate_operand(node.subject, scope))
        branches = []
        for case in node.cases:
            literal = _get_literal(case.pattern)
            if subject and literal and subject != literal:
                continue
            scope.variables |= dict.fromkeys(self.list_bound_names(case.pattern), UNKNOWN)
            branches.append(
                [ast.copy_location(ast.Expr(case.guard), case.guard), *case.body] if case.guard else case.body
            )
            if subject and literal and not case.guard:
                return self._execute_branches(branches, scope)
        return self._execute_branches([*branches, []], scope)

    def _evaluate_definition(self, node: _Definition, scope: Scope) -> Values:
        values = wrap_value(
            self._create_class(node, scope) if isinstance(node, ast.ClassDef) else Function(node, scope)
        )
        for decorator_node in reversed(node.decorator_list):
            decorators, location = self.evaluate_expression(decorator_node, scope), scope.locate_node(decorator_node)
            with self.trace.enter_loading():
                results = self.call_values(decorators, Arguments((values,)), location)
            # A decorator that is not understood, such as `dataclass`, is assumed to keep the definition.
            values = (results - UNKNOWN) or values
        return values

    def _create_class(self, node: ast.ClassDef, scope: Scope) -> Class:
        bases = [*self.evaluate_operand(base, scope) for base in node.bases]
        members: dict[str, list[ast.stmt]] = {}
        for statement in node.body:
            is_definition = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            for name in [getattr(statement, "name", "")] if is_definition else self.list_bound_names(statement):
                members.setdefault(name, []).append(statement)
        return Class(scope, [base for base in bases if isinstance(base, Class)], members)

    def list_bound_names(self, node: ast.AST) -> Iterator[str]:
        """Yield the names that `node` binds in its own scope."""
        pending = [node]
        while pending:
            self.budget.charge_steps()
            match child := pending.pop():
                case ast.Name(name, ast.Store()):
                    yield name
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    yield name
                case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                    yield name
                case ast.Tuple() | ast.List() | ast.Starred():
                    pending += ast.iter_child_nodes(child)
                case _ if not isinstance(child, ast.expr):
                    pending += ast.iter_child_nodes(child)


def _get_literal(pattern: ast.pattern) -> Constant | None:
    match pattern:
        case ast.MatchValue(ast.Constant(value)):
            return Constant(value)
    return Constant(pattern.value) if isinstance(pattern, ast.MatchSingleton) else None
