"""The names that an edit may use at one point of a function."""

import ast
from collections.abc import Container
from typing import NamedTuple

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFAULT_IMPORTS = frozenset({"np", "numpy", "math", "scipy", "utils"})


class Scope(NamedTuple):
    imported_names: frozenset[str]
    numpy_name: str
    unary_functions: tuple[str, ...]  # Such as "sigmoid" or "utils.sigmoid".
    parameters: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # The parameters, the locals bound so far, and attributes such as "self.k".
    insertion_lines: Container[int] | None = None  # None means every line.

    def is_module(self, node: ast.expr) -> bool:
        """Whether `node` is an imported name, or an attribute of one."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.imported_names and node.id not in self.variables

    def enter_node(self, node: ast.AST) -> Scope:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            arguments = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
            names = [argument.arg for argument in arguments if argument.arg != "self"]
            return self._replace(parameters=(*self.parameters, *names))._add_variables(names)
        if isinstance(node, _COMPREHENSIONS):
            return self._add_variables([*_list_bound_names(generator.target) for generator in node.generators])
        return self

    def add_bindings(self, node: ast.AST) -> Scope:
        """Return the scope after `node`. The attributes that one method assigns are visible in the later methods."""
        if isinstance(node, ast.FunctionDef):
            return self._add_variables([name for name in _list_bound_names(node) if "." in name])
        return self._add_variables(_list_bound_names(node))

    def _add_variables(self, names: list[str]) -> Scope:
        return self._replace(variables=tuple(dict.fromkeys([*self.variables, *names]))) if names else self


def create_scope(definition: ast.FunctionDef | ast.ClassDef, module: ast.Module | None) -> Scope:
    statements = module.body if module else []
    aliases = [*statement.names for statement in statements if isinstance(statement, ast.Import | ast.ImportFrom)]
    imported_names = _DEFAULT_IMPORTS | {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
    numpy_name = next((alias.asname or alias.name for alias in aliases if alias.name == "numpy"), "np")
    function_names = [s.name for s in statements if isinstance(s, ast.FunctionDef) and len(s.args.args) == 1]
    for statement in statements:
        if isinstance(statement, ast.ImportFrom) and (statement.module or "").endswith("utils"):
            function_names += [alias.asname or alias.name for alias in statement.names if alias.name != "*"]
    for node in ast.walk(definition):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="utils"), attr=name), args=[_]):
                function_names.append(f"utils.{name}")
    unary_functions = tuple(name for name in dict.fromkeys(function_names) if name != definition.name)
    return Scope(imported_names, numpy_name, unary_functions)


def create_reference(dotted_name: str) -> ast.expr:
    owner_name, _, name = dotted_name.rpartition(".")
    return ast.Attribute(create_reference(owner_name), name) if owner_name else ast.Name(name)


def _list_bound_names(root: ast.AST) -> list[str]:
    match root:
        case ast.Name(id=name, ctx=ast.Store()) if name != "_":
            return [name]
        case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
            return [f"self.{name}"]
        case ast.expr() if not isinstance(root, ast.Tuple | ast.List | ast.Starred):
            return []
    return [*_list_bound_names(child) for child in ast.iter_child_nodes(root)]
