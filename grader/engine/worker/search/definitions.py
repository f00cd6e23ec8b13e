"""The student's loaded functions and classes, paired with their syntax trees so that an edit can replace their code."""

import ast
import copy
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from grader.engine.mutation import Definition, Edit, generate_edits
from grader.engine.worker.loader.importer import SubmissionImporter
from grader.engine.worker.loader.lazy_module import LazyModule
from grader.engine.worker.loader.parsing import CompiledFunction, compile_source
from grader.engine.worker.loader.statements import Statement

_WRAPPED_ATTRIBUTES = ("__func__", "fget", "func", "pyfunc", "__wrapped__")


class LoadedDefinition(NamedTuple):
    module: LazyModule
    node: Definition
    value: Any

    def list_edits(self, insertion_lines: list[int] | None) -> list[Edit]:
        """Return the edits in the bodies of functions and methods. A default argument is not part of their code."""
        context = ast.Module([*_list_context_nodes(self.module)])
        depth = 1 if isinstance(self.node, ast.ClassDef) else 0
        return [
            edit
            for edit in generate_edits(self.node, context, insertion_lines)
            if len(edit.path) > depth
            and isinstance(edit.path[depth].parent, ast.FunctionDef)
            and edit.path[depth].field_name == "body"
        ]

    def compile_edit(self, edit: Edit) -> tuple[FunctionType, CodeType]:
        """Return the function that `edit` changes, and its new code. Raise an exception if there is none."""
        for node in edit.replacement if isinstance(edit.replacement, list) else [edit.replacement]:
            _fill_positions(node, edit.subject)
        tree, function = edit.build_tree(), self.value
        names = [self.node.name]
        if isinstance(tree, ast.ClassDef):  # A method is compiled in its class, for `super()` and private names.
            method = tree.body[edit.path[0].list_index or 0]
            assert isinstance(method, ast.FunctionDef)
            tree, function = copy.replace(tree, body=[method]), unwrap_function(vars(self.value)[method.name])
            names.append(method.name)
        code = compile_source(ast.Module([tree]), self.module.path)
        for name in names:
            code = next(item for item in code.co_consts if isinstance(item, CodeType) and item.co_name == name)
        return function, code


def unwrap_function(value: Any) -> Any:
    for attribute in _WRAPPED_ATTRIBUTES:
        value = getattr(value, attribute, value)
    return value


def find_definitions(importer: SubmissionImporter, roots: list[Any]) -> Iterator[LoadedDefinition]:
    """Yield the definition of each of `roots`, then those of the student's functions that they may call."""
    values = list(map(unwrap_function, roots))
    callees = {*importer.find_reachable_functions(value) for value in values}
    values += [unwrap_function(importer.modules[path].namespace.get(name)) for path, name in sorted(callees)]
    for value in {id(value): value for value in values if isinstance(value, FunctionType | type)}.values():
        for module in importer.modules.values():
            if node := _find_node(module, value):
                yield LoadedDefinition(module, node, value)
                break


def _find_node(module: LazyModule, value: FunctionType | type) -> Definition | None:
    if isinstance(value, type):
        if value.__module__ != module.stem or module.namespace.get(value.__name__) is not value:
            return None
    elif value.__globals__ is not module.namespace:
        return None
    for statement in reversed(module.bindings.get(value.__name__, [])):
        node = _parse_statement(statement) if statement.has_run else None
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first_line_number = min(item.lineno for item in (node, *node.decorator_list))
            if isinstance(value, type) or value.__code__.co_firstlineno == first_line_number:
                return _remove_documentation(node)
    return None


def _parse_statement(statement: Statement) -> object:
    if isinstance(statement.node, CompiledFunction):
        return ast.parse("\n" * (statement.line_number - 1) + statement.node.source).body[0]
    return statement.node


def _remove_documentation(node: Definition) -> Definition:
    """Annotations and docstrings would be compiled again for every edit."""
    if isinstance(node, ast.ClassDef):
        return node
    arguments = copy.replace(node.args, args=[copy.replace(item, annotation=None) for item in node.args.args])
    body = node.body[1:] if ast.get_docstring(node, clean=False) and len(node.body) > 1 else node.body
    return copy.replace(node, args=arguments, body=body, returns=None)


def _list_context_nodes(module: LazyModule) -> Iterator[ast.stmt]:
    """Yield the imports, and the signature of each function that is loaded."""
    for statement in module.statements:
        if statement.is_import and isinstance(statement.node, ast.stmt):
            yield statement.node
    for name, value in module.namespace.items():
        if isinstance(value, FunctionType):
            parameters = [ast.arg(item) for item in value.__code__.co_varnames[: value.__code__.co_argcount]]
            yield ast.FunctionDef(name, ast.arguments(args=parameters))


def _fill_positions(node: ast.AST, source: ast.AST) -> None:
    """Unlike `ast.fix_missing_locations`, this skips the original subtrees, which are most of the nodes."""
    if not hasattr(node, "lineno"):
        ast.copy_location(node, source)
    for child in ast.iter_child_nodes(node):
        # An operator may copy a call, with its position, and give the copy new children.
        if not hasattr(child, "lineno") or isinstance(child, ast.Call):
            _fill_positions(child, source)
