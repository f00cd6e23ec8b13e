"""Abstract evaluation of expressions. Constants are tracked, so that a branch that cannot run breaks no rule."""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from grader.engine.rules.budget import Budget
from grader.engine.rules.trace import Trace
from grader.engine.rules.values import (
    UNKNOWN,
    Arguments,
    Constant,
    Container,
    Function,
    Instance,
    LibraryName,
    Location,
    Product,
    Scope,
    Values,
    get_constant,
    get_items,
    list_strings,
    wrap_value,
)

_MAX_STRING_LENGTH = 200
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], object]] = {
    **dict.fromkeys([ast.Eq, ast.Is], operator.eq),
    **dict.fromkeys([ast.NotEq, ast.IsNot], operator.ne),
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}
_OPERATOR_METHODS: dict[type[ast.operator], str] = {
    **{ast.Add: "__add__", ast.Sub: "__sub__", ast.Mult: "__mul__", ast.Div: "__truediv__"},
    **{ast.MatMult: "__matmul__", ast.Pow: "__pow__"},
}


class ExpressionEvaluator(ABC):
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.trace = Trace()

    @abstractmethod
    def resolve_name(self, name: str, scope: Scope, location: Location | None) -> Values: ...

    @abstractmethod
    def get_attribute(self, owners: Values, name: str, location: Location | None) -> Values: ...

    @abstractmethod
    def set_attribute(self, owners: Values, name: str, values: Values) -> None: ...

    @abstractmethod
    def call_values(self, callees: Values, arguments: Arguments, location: Location | None) -> Values: ...

    @abstractmethod
    def evaluate_call(self, node: ast.Call, scope: Scope) -> Values: ...

    def evaluate_expression(self, node: ast.expr, scope: Scope) -> Values:
        values = self._evaluate_reference(node, scope)
        self.budget.charge_steps(len(values) + 1)
        return values

    def evaluate_operand(self, node: ast.expr, scope: Scope) -> Values:
        """Evaluate an expression whose value is consumed. An alias of a library name is not yet a use of it."""
        values = self.evaluate_expression(node, scope)
        self.trace.record_names(values, scope.locate_node(node))
        return values

    def evaluate_condition(self, node: ast.expr, scope: Scope) -> bool | None:
        """Return None unless the condition is constant."""
        constant = get_constant(self.evaluate_expression(node, scope))
        return bool(constant.value) if constant else None

    def evaluate_iterable(self, node: ast.expr, scope: Scope) -> tuple[Values, int]:
        """Return the possible items, and the number of nested loops that an iteration stands for."""
        iterables = self.evaluate_operand(node, scope)
        self._call_special_method(iterables, "__iter__", Arguments(), scope.locate_node(node))
        return get_items(iterables), max((value.depth for value in iterables if isinstance(value, Product)), default=1)

    def evaluate_arguments(self, node: ast.Call, scope: Scope) -> Arguments:
        positional: list[Values] = []
        keywords: list[tuple[str, Values]] = []
        is_open = False
        for argument in node.args:
            values = self.evaluate_expression(argument, scope)
            is_open |= isinstance(argument, ast.Starred)
            if not is_open:
                positional.append(values)
        for keyword in node.keywords:
            values = self.evaluate_expression(keyword.value, scope)
            mapping = next(iter(values)) if len(values) == 1 else None
            if keyword.arg:
                keywords.append((keyword.arg, values))
            elif isinstance(mapping, Container) and mapping.is_literal:
                keywords += [(str(key.value), item) for key, item in mapping.items.items() if key]
            else:
                is_open = True
        return Arguments(tuple(positional), tuple(keywords), is_open)

    def bind_target(self, target: ast.expr, values: Values, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                scope.variables[name] = values
            case ast.Tuple(elements) | ast.List(elements):
                has_star = any(isinstance(element, ast.Starred) for element in elements)
                for index, element in enumerate(elements):
                    items = UNKNOWN if has_star else get_items(values, wrap_value(Constant(index)))
                    self.budget.charge_steps(len(items))
                    self.bind_target(element, items, scope)
            case ast.Starred(element):
                self.bind_target(element, UNKNOWN, scope)
            case ast.Attribute(owner, name):
                self.set_attribute(self.evaluate_expression(owner, scope), name, values)
            case ast.Subscript(owner, key):
                keys = self.evaluate_operand(key, scope)
                for container in self.evaluate_expression(owner, scope):
                    if isinstance(container, Container):
                        container.add_items(keys, values)

    def _evaluate_reference(self, node: ast.expr, scope: Scope) -> Values:
        """Evaluate the expressions that can yield a function, a class or a module."""
        match node:
            case ast.Name(name):
                return self.resolve_name(name, scope, scope.locate_node(node))
            case ast.Attribute(owner, name):
                return self.get_attribute(self.evaluate_expression(owner, scope), name, scope.locate_node(node))
            case ast.Call():
                return self.evaluate_call(node, scope)
            case ast.Subscript():
                return self._evaluate_subscript(node, scope)
            case ast.Lambda():
                return wrap_value(Function(node, scope))
            case ast.NamedExpr(target, value):
                self.bind_target(target, values := self.evaluate_expression(value, scope), scope)
                return values
            case ast.IfExp(test, body, orelse):
                condition = self.evaluate_condition(test, scope)
                branches = [body, orelse] if condition is None else [body if condition else orelse]
                return frozenset({*self.evaluate_expression(branch, scope) for branch in branches})
            case ast.BoolOp():
                return self._evaluate_boolean(node, scope)
        return self._evaluate_data(node, scope)

    def _evaluate_data(self, node: ast.expr, scope: Scope) -> Values:
        match node:
            case ast.Constant(value):
                return wrap_value(Constant(value))
            case ast.BinOp():
                return self._evaluate_operation(node, scope)
            case ast.UnaryOp(ast.Not(), operand):
                condition = self.evaluate_condition(operand, scope)
                return UNKNOWN if condition is None else wrap_value(Constant(not condition))
            case ast.Compare(left, [comparison], [right]):
                return _compare(self.evaluate_operand(left, scope), comparison, self.evaluate_operand(right, scope))
            case ast.JoinedStr(fragments):
                expressions = [part.value if isinstance(part, ast.FormattedValue) else part for part in fragments]
                return _join_constants([self.evaluate_operand(expression, scope) for expression in expressions])
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                return self._evaluate_container(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._evaluate_comprehension(node, scope)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate_operand(child, scope)
        return UNKNOWN

    def _evaluate_boolean(self, node: ast.BoolOp, scope: Scope) -> Values:
        results: Values = frozenset()
        for operand in node.values[:-1]:
            values = self.evaluate_expression(operand, scope)
            if not (constant := get_constant(values)):
                results |= values
            elif bool(constant.value) == isinstance(node.op, ast.Or):
                return results | values
        return results | self.evaluate_expression(node.values[-1], scope)

    def _evaluate_operation(self, node: ast.BinOp, scope: Scope) -> Values:
        left, right = self.evaluate_operand(node.left, scope), self.evaluate_operand(node.right, scope)
        if isinstance(node.op, ast.Add) and list_strings(left):
            return _join_constants([left, right])
        method_name = _OPERATOR_METHODS.get(type(node.op), "")
        return UNKNOWN | self._call_special_method(left, method_name, Arguments((right,)), scope.locate_node(node))

    def _evaluate_subscript(self, node: ast.Subscript, scope: Scope) -> Values:
        owners, keys = self.evaluate_operand(node.value, scope), self.evaluate_operand(node.slice, scope)
        location = scope.locate_node(node)
        results = self._call_special_method(owners, "__getitem__", Arguments((keys,)), location)
        for owner in owners:
            if isinstance(owner, LibraryName) and (owner.name == "sys.modules" or owner.name.endswith(".__dict__")):
                prefix = "" if owner.name == "sys.modules" else owner.name.removesuffix("__dict__")
                results |= {LibraryName(prefix + key, location) for key in list_strings(keys)}
        return results | get_items(owners, keys)

    def _call_special_method(
        self, owners: Values, name: str, arguments: Arguments, location: Location | None
    ) -> Values:
        if instances := frozenset(owner for owner in owners if isinstance(owner, Instance)):
            return self.call_values(self.get_attribute(instances, name, location), arguments, location)
        return frozenset()

    def _evaluate_container(self, node: ast.List | ast.Tuple | ast.Set | ast.Dict, scope: Scope) -> Values:
        container = Container({})
        if isinstance(node, ast.Dict):
            keys = [self.evaluate_operand(key, scope) if key else UNKNOWN for key in node.keys]
            elements = node.values
        else:
            elements = node.elts
            has_star = any(isinstance(element, ast.Starred) for element in elements)
            keys = [UNKNOWN if has_star else wrap_value(Constant(index)) for index in range(len(elements))]
        for key, element in zip(keys, elements):
            container.add_items(key, self.evaluate_expression(element, scope))
            self.budget.charge_steps(len(container.items.get(None, ())))
        container.is_literal = None not in container.items
        return wrap_value(container)

    def _evaluate_comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, scope: Scope
    ) -> Values:
        scope = scope.create_child()
        with ExitStack() as loops:
            for generator in node.generators:
                items, depth = self.evaluate_iterable(generator.iter, scope)
                loops.enter_context(self.trace.enter_loop("a comprehension", scope.locate_node(generator.iter), depth))
                self.bind_target(generator.target, items, scope)
                for condition in generator.ifs:
                    self.evaluate_operand(condition, scope)
            elements = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            items = frozenset({*self.evaluate_expression(element, scope) for element in elements if element})
        return wrap_value(Container({None: items}))


def _compare(left_values: Values, comparison: ast.cmpop, right_values: Values) -> Values:
    left, right = get_constant(left_values), get_constant(right_values)
    if left and right and type(comparison) in _COMPARISONS:
        with suppress(TypeError):
            return wrap_value(Constant(_COMPARISONS[type(comparison)](left.value, right.value)))
    return UNKNOWN


def _join_constants(fragments: list[Values]) -> Values:
    constants = [constant.value for constant in map(get_constant, fragments) if constant]
    is_short = (isinstance(value, str) or (isinstance(value, int) and abs(value) < 1000) for value in constants)
    if len(constants) < len(fragments) or not all(is_short):
        return UNKNOWN
    text = "".join(str(value)[: _MAX_STRING_LENGTH + 1] for value in constants)
    return wrap_value(Constant(text)) if len(text) <= _MAX_STRING_LENGTH else UNKNOWN
