"""Data-flow features: hashes of the subexpressions on which a function's results depend."""

import ast
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.classroom.similarity.definitions import Definition, SourceLocation

_MAX_INLINED_CALLS = 10  # Per graded function.
_MAX_INDENT = 200
_CANONICAL_OPERATIONS = {
    "matmul": "dot",
    "MatMult": "dot",
    "transpose": "T",
    "multiply": "Mult",
    "power": "Pow",
    "divide": "Div",
}
_COMMUTATIVE_OPERATIONS = ("Add", "Mult", "Eq")

# An operation's name, or a kind and a value, such as ("constant", 2). None labels an omitted expression.
type _Label = str | tuple[str, object] | None


class _Expression(NamedTuple):
    """A node of the expression graph."""

    hashes: tuple[int, ...]  # Of its subgraph to depths 0, 1, 2 and 3, and then of the whole subgraph.
    operands: tuple[_Expression, ...]
    location: SourceLocation


@dataclass
class _Frame:
    """The state of one symbolic function call."""

    definition: Definition
    location: SourceLocation
    variables: dict[str, _Expression] = field(default_factory=dict)
    return_values: list[_Expression] = field(default_factory=list)
    conditions: list[_Expression] = field(default_factory=list)


def extract_data_flow_features(definitions: list[Definition]) -> dict[int, SourceLocation]:
    """Return the location of each feature, by hash. `definitions` is a graded function followed by its helpers.

    Variables and helpers are inlined, and code on which no result depends is omitted. So renaming, reordering,
    splitting a statement and adding dead code do not change the features.
    """
    features: dict[int, SourceLocation] = {}
    stack = [_SymbolicInterpreter(definitions).call_function(definitions[0], [])]
    visited_hashes = set()
    while stack:
        expression = stack.pop()
        if expression.operands and expression.hashes[-1] not in visited_hashes:
            visited_hashes.add(expression.hashes[-1])
            features.update(dict.fromkeys(expression.hashes[1:], expression.location))
            stack += expression.operands
    return features


class _SymbolicInterpreter:
    """Builds the expression graph of a function without running its code."""

    def __init__(self, definitions: list[Definition]) -> None:
        graded_function = definitions[0]
        self._definitions = {definition.name: definition for definition in definitions}
        self._graded_name = graded_function.name
        self._call_count = 0
        location = SourceLocation(graded_function.path, graded_function.statements[0].first_line)
        self._frame = _Frame(graded_function, location)

    def call_function(self, definition: Definition, arguments: list[_Expression]) -> _Expression:
        """Return the result of `definition`. If `arguments` is empty, each parameter is a symbol for its index."""
        self._call_count += 1
        node = _parse_definition(definition)
        if isinstance(node, ast.Name) and self._can_inline(node.id):
            return self.call_function(self._definitions[node.id], arguments)
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            return self._build_node("other")
        parameter_names = [parameter.arg for parameter in node.args.args]
        arguments = arguments or [self._build_node(("parameter", index)) for index in range(len(parameter_names))]
        caller_frame = self._frame
        self._frame = _Frame(definition, caller_frame.location, dict(zip(parameter_names, arguments)))
        self._execute_block(node.body if isinstance(node, ast.FunctionDef) else [ast.Return(node.body, lineno=1)])
        # In a function with no return value, such as a stub, every variable is a potential result.
        results = self._frame.return_values or list(self._frame.variables.values())
        result = results[0] if len(results) == 1 else self._build_node("either", *results)
        self._frame = caller_frame
        return result

    def _can_inline(self, function_name: str) -> bool:
        return function_name in self._definitions and self._call_count <= _MAX_INLINED_CALLS

    def _build_node(self, label: _Label, *operands: _Expression) -> _Expression:
        if isinstance(label, str):
            label = _CANONICAL_OPERATIONS.get(label, label)
        if label == "square":
            return self._build_node("Pow", *operands, self._build_node(("constant", 2)))
        if not operands:
            return _Expression((hash((label,)),) * 5, (), self._frame.location)
        # A hash to depth d combines the operands' hashes to depth d - 1, and the full hash combines their full hashes.
        operand_hashes = [[operand.hashes[depth] for operand in operands] for depth in (0, 1, 2, -1)]
        if label in _COMMUTATIVE_OPERATIONS:
            operand_hashes = list(map(sorted, operand_hashes))
        subgraph_hashes = (hash((label, *hashes)) for hashes in operand_hashes)
        return _Expression((hash(label), *subgraph_hashes), operands, self._frame.location)

    def _execute_block(self, statements: list[ast.stmt]) -> None:
        definition = self._frame.definition
        for statement in statements:
            first_line = definition.statements[statement.lineno - 1].first_line
            self._frame.location = SourceLocation(definition.path, first_line)
            match statement:
                case ast.For(target, iterable, body):
                    self._bind_loop_target(target, iterable)
                    self._execute_block(body)
                case ast.If(test, body, else_body) | ast.While(test, body, else_body):
                    condition = self._evaluate_expression(test)
                    for branch, label in ((body, "if"), (else_body, "else")):
                        self._frame.conditions.append(self._build_node(label, condition))
                        self._execute_block(branch)
                        self._frame.conditions.pop()
                case ast.With(body=body) | ast.Try(body=body):
                    self._execute_block(body)
                case _:
                    self._execute_simple_statement(statement)

    def _execute_simple_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, value_node):
                value = self._evaluate_expression(value_node)
                for target in targets:
                    self._bind_target(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value_node):
                self._bind_target(target, self._evaluate_expression(value_node))
            case ast.AugAssign(target, operator, value_node):
                self._bind_target(target, self._evaluate_expression(ast.BinOp(target, operator, value_node)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name))) as call) if name in self._frame.variables:
                # A method call such as `values.append(x)` updates its receiver.
                self._frame.variables[name] = self._apply_condition(self._evaluate_call(call))
            case ast.Return(ast.expr() as value_node):
                self._frame.return_values.append(self._apply_condition(self._evaluate_expression(value_node)))

    def _apply_condition(self, value: _Expression, *previous_values: _Expression) -> _Expression:
        """Make `value` depend on the innermost enclosing condition, if there is one."""
        if not self._frame.conditions:
            return value
        return self._build_node("when", self._frame.conditions[-1], value, *previous_values)

    def _bind_loop_target(self, target: ast.expr, iterable: ast.expr) -> None:
        self._bind_target(target, self._build_node("each", self._evaluate_expression(iterable)))

    def _bind_target(self, target: ast.expr, value: _Expression) -> None:
        match target:
            case ast.Name(name):
                self._frame.variables[name] = self._apply_condition(value, self._evaluate_expression(target))
            case ast.Tuple(targets) | ast.List(targets):
                is_parallel_assignment = value.hashes[0] == hash("Tuple") and len(value.operands) == len(targets)
                for index, element_target in enumerate(targets):
                    if is_parallel_assignment:
                        element = value.operands[index]
                    else:
                        element = self._build_node("Subscript", value, self._build_node(("constant", index)))
                    self._bind_target(element_target, element)
            case ast.Subscript(container, subscript):
                operands = self._evaluate_expression(container), self._evaluate_expression(subscript), value
                self._bind_target(container, self._build_node("store", *operands))

    def _evaluate_expression(self, node: ast.AST | None) -> _Expression:
        match node:
            case ast.Name(name):
                return self._frame.variables.get(name) or self._build_node("global")
            case ast.Constant(constant):
                return self._build_node(("constant", constant))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                operands = self._evaluate_expression(left), self._evaluate_expression(right)
                return self._build_node(type(operator).__name__, *operands)
            case ast.Call():
                return self._evaluate_call(node)
            case ast.Attribute(attr=name):
                return self._build_node(name, *self._evaluate_receiver(node))
            case ast.Slice(lower, upper, step):
                return self._build_node("Slice", *map(self._evaluate_expression, (lower, upper, step)))
            case ast.ListComp(element, generators) | ast.GeneratorExp(element, generators):
                for generator in generators:
                    self._bind_loop_target(generator.target, generator.iter)
                return self._build_node("collect", self._evaluate_expression(element))
            case None:
                return self._build_node(None)
        children = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context))
        return self._build_node(type(node).__name__, *map(self._evaluate_expression, children))

    def _evaluate_call(self, call: ast.Call) -> _Expression:
        arguments = list(map(self._evaluate_expression, call.args))
        function_name: str = getattr(call.func, "id", "") or getattr(call.func, "attr", "call")
        if function_name != self._graded_name and self._can_inline(function_name):
            return self.call_function(self._definitions[function_name], arguments)
        for keyword in call.keywords:
            arguments.append(self._build_node(("keyword", keyword.arg), self._evaluate_expression(keyword.value)))
        return self._build_node(function_name, *self._evaluate_receiver(call.func), *arguments)

    def _evaluate_receiver(self, node: ast.expr) -> list[_Expression]:
        """Return an attribute's object as an operand unless it is a module, so `X.dot(y)` equals `np.dot(X, y)`."""
        if not isinstance(node, ast.Attribute):
            return []
        if isinstance(node.value, ast.Name) and node.value.id not in self._frame.variables:
            return []
        return [self._evaluate_expression(node.value)]


def _parse_definition(definition: Definition) -> ast.AST:
    """Return the `def` or `class` node, or the assigned value. Line n of the tree is statement n of `definition`."""
    base_indent = definition.statements[0].indent
    source = "\n".join(
        " " * min(statement.indent - base_indent, _MAX_INDENT) + statement.code for statement in definition.statements
    )
    if len(definition.statements) == 1 and source.endswith(":"):  # The body was only a docstring.
        source += " pass"
    with warnings.catch_warnings(action="ignore"):
        node = ast.parse(source).body[0]
    return node.value if isinstance(node, ast.Assign) else node
