"""Source transformations with which a student might obfuscate copied code."""

import ast
import random
from collections.abc import Callable

type Transformation = Callable[[ast.FunctionDef, random.Random], None]


def obfuscate_source(source: str, rng: random.Random, *transformations: Transformation) -> str:
    """Apply `transformations`, in order, to each top-level function in `source`."""
    module = ast.parse(source)
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef):
            for transformation in transformations:
                transformation(statement, rng)
    return ast.unparse(module) + "\n"


def rename_variables(function: ast.FunctionDef, rng: random.Random) -> None:
    """Give every parameter and local variable a random name, and add a docstring."""
    local_names = {
        node.id for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    local_names |= {parameter.arg for parameter in function.args.args}
    new_names = {name: f"value{rng.randrange(10**6)}" for name in sorted(local_names)}
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = new_names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new_names[node.arg]
    function.body.insert(0, ast.Expr(ast.Constant("All my own work.")))


def insert_dead_code(function: ast.FunctionDef, rng: random.Random) -> None:
    parameter_name = function.args.args[0].arg
    for index in range(2):
        expression = rng.choice(
            [
                f"np.shape({parameter_name})",
                f"{rng.randrange(99)}",
                f"np.abs({parameter_name}) * {rng.randrange(9)} + 1",
            ]
        )
        function.body.insert(rng.randrange(len(function.body)), ast.parse(f"unused{index} = {expression}").body[0])


def reorder_code(function: ast.FunctionDef, rng: random.Random) -> None:
    """Swap adjacent statements that share no variable, and the operands of half of the sums and products."""
    body = function.body
    for index in range(len(body) - 2):
        if not _collect_names(body[index]) & _collect_names(body[index + 1]) - {"np"}:
            body[index], body[index + 1] = body[index + 1], body[index]
    for node in ast.walk(function):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult) and rng.random() < 0.5:
            node.left, node.right = node.right, node.left


def extract_variables(function: ast.FunctionDef, rng: random.Random) -> None:
    """Move one subexpression of half of the assignments into a new variable."""
    for index, statement in reversed(list(enumerate(function.body))):
        subexpressions: list[ast.AST] = [node for node in ast.walk(statement) if isinstance(node, ast.BinOp | ast.Call)]
        if isinstance(statement, ast.Assign | ast.AugAssign) and len(subexpressions) > 1 and rng.random() < 0.5:
            subexpression = rng.choice(subexpressions[1:])
            _replace_nodes(function, {subexpression: ast.Name(f"step{index}", ast.Load())}.get)
            function.body.insert(index, ast.parse(f"step{index} = {ast.unparse(subexpression)}").body[0])


def substitute_equivalent_calls(function: ast.FunctionDef, rng: random.Random) -> None:
    """Replace each matrix product, sum and square with an equivalent call or operator."""

    def get_replacement(node: ast.AST) -> ast.AST | None:
        match node:
            case ast.BinOp(left, ast.MatMult(), right):
                return _build_expression("np.dot({}, {})", left, right)
            case ast.Call(ast.Attribute(attr="dot" | "matmul"), [left, right]) | ast.Call(
                ast.Attribute(left, "dot"), [right]
            ):
                return _build_expression("({}) @ ({})", left, right)
            case ast.Call(ast.Attribute(attr="sum") | ast.Name("sum"), [operand], []):
                return _build_expression("({}).sum()", operand)
            case ast.BinOp(operand, ast.Pow(), ast.Constant(2)):
                return _build_expression("np.square({})", operand)
        return None

    _replace_nodes(function, get_replacement)


def rewrite_algebra(function: ast.FunctionDef, rng: random.Random) -> None:
    """Rewrite half of the quotients and differences as products and sums, which changes the data flow."""

    def get_replacement(node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Sub) and rng.random() < 0.5:
            template = "({}) * ({}) ** -1.0" if isinstance(node.op, ast.Div) else "({}) + -({})"
            return _build_expression(template, node.left, node.right)
        return None

    _replace_nodes(function, get_replacement)


def _replace_nodes(function: ast.FunctionDef, get_replacement: Callable[[ast.AST], ast.AST | None]) -> None:
    """Replace, in post-order, each node of `function` for which `get_replacement` returns a node."""

    class NodeReplacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return get_replacement(self.generic_visit(node)) or node

    NodeReplacer().visit(function)


def _build_expression(template: str, *operands: ast.expr) -> ast.expr:
    return ast.parse(template.format(*map(ast.unparse, operands)), mode="eval").body


def _collect_names(root: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(root) if isinstance(node, ast.Name)}
