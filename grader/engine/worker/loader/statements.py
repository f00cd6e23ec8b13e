"""The names that each top-level statement of a student's file binds and reads."""

import ast
import dis
import re
from collections.abc import Iterator
from functools import cached_property
from types import CodeType

from grader.engine.worker.loader.parsing import (
    CompiledFunction,
    Node,
    Parser,
    UnparsableStatement,
    compile_source,
    parse_source,
)

_DEFINITION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORT_TYPES = (ast.Import, ast.ImportFrom)
_MUTATING_METHODS = {"append", "extend", "add", "update", "setdefault"}
_MUTATING_OPCODES = {dis.opmap[name] for name in ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE")}


class Statement:
    def __init__(self, path: str, node: Node, line_offset: int, *, is_guarded: bool = False) -> None:
        self.path = path
        self.node = node
        self.line_number = line_offset + getattr(node, "lineno", 1)
        self.is_import = isinstance(node, _IMPORT_TYPES)
        self.bound_names: set[str] = set()
        self.method_receivers: set[str] = set()  # A statement such as `values.append(1)` may mutate `values`.
        self.called_names: set[str] = set()  # The functions that it calls for their effect, as in `setup()`.
        self.is_guarded = is_guarded  # Whether it is in an `if __name__ == "__main__":` block.
        self.has_run = False
        self._line_offset = line_offset
        if isinstance(node, UnparsableStatement):
            self.bound_names.update(re.findall(r"^\s*(?:def|class)\s+(\w+)", node.source, re.M)[:1])
        elif isinstance(node, CompiledFunction):
            self.bound_names.add(node.name)
        else:
            self._collect_bindings(node)

    @property
    def is_definition(self) -> bool:
        """Whether it defines a function: by `def`, a lambda, an alias, or a wrapper such as `f = np.vectorize(f)`."""
        match self.node:
            case ast.Assign(value=ast.Lambda() | ast.Name()):
                return True
            case ast.Assign([ast.Name(target_name)], ast.Call(args=[ast.Name(wrapped_name), *_])):
                return target_name == wrapped_name
            case ast.Expr(ast.Call(ast.Attribute(attr="register"))):  # A part of a `singledispatch` function.
                return True
        return isinstance(self.node, (*_DEFINITION_TYPES, CompiledFunction, UnparsableStatement))

    @property
    def is_stub(self) -> bool:
        node = ast.parse(self.node.source).body[0] if isinstance(self.node, CompiledFunction) else self.node
        if isinstance(node, ast.ClassDef):
            methods = [member for member in node.body if isinstance(member, ast.FunctionDef)]
            return bool(methods) and all(isinstance(method.body[-1], ast.Raise | ast.Pass) for method in methods)
        if not isinstance(node, ast.FunctionDef):
            return False
        has_placeholder_body = isinstance(node.body[-1], ast.Raise | ast.Pass) or len(node.body) == 1
        return has_placeholder_body and not any(isinstance(child, ast.Return) for child in ast.walk(node))

    @cached_property
    def code(self) -> CodeType:
        """Raises SyntaxError for an `UnparsableStatement`."""
        if isinstance(self.node, UnparsableStatement):
            error = self.node.error
            raise type(error)(error.msg, (self.path, (error.lineno or 1) + self._line_offset, 0, ""))
        if isinstance(self.node, CompiledFunction):
            return self.node.code
        if self._line_offset:
            ast.increment_lineno(self.node, self._line_offset)
            self._line_offset = 0  # If compilation fails, this property is evaluated again.
        # Decorators and base classes, such as `dataclass` and `singledispatch`, may evaluate annotations.
        reads_annotations = isinstance(self.node, ast.ClassDef) or bool(getattr(self.node, "decorator_list", None))
        return compile_source(ast.Module([self.node], []), self.path, keep_annotations=reads_annotations)

    @cached_property
    def mentioned_names(self) -> set[str]:
        """The global names that it reads, and attribute names too. This is faster to compute than `global_names`."""
        try:
            return set() if self.is_import else list_code_names(self.code)
        except SyntaxError:
            return set()

    @cached_property
    def global_names(self) -> set[str]:
        """Exactly the global names that it reads."""
        instructions = (*dis.get_instructions(code) for code in _walk_code_objects(self.code))
        return {step.argval for step in instructions if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}

    @cached_property
    def modified_globals(self) -> set[str]:
        """For a function definition, the global variables that a call of the function assigns or fills."""
        if isinstance(self.node, CompiledFunction) and not self._may_modify_globals(self.node):
            return set()
        node = ast.parse(self.node.source).body[0] if isinstance(self.node, CompiledFunction) else self.node
        if not isinstance(node, ast.FunctionDef):
            return set()
        declared_names: set[str] = set()
        mutated_names: set[str] = set()
        for child in ast.walk(node):
            match child:
                case ast.Global(names):
                    declared_names.update(names)
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    mutated_names.update(_find_root_names(child))
                case ast.Attribute(attr=method_name) if method_name in _MUTATING_METHODS:
                    mutated_names.update(_find_root_names(child))
        return declared_names | (mutated_names & self.global_names if mutated_names else set())

    def _may_modify_globals(self, function: CompiledFunction) -> bool:
        """A test of the bytecode, which saves parsing most functions."""
        opcodes = {*code.co_code[::2] for code in _walk_code_objects(function.code)}
        return bool(
            "global" in function.source or opcodes & _MUTATING_OPCODES or self.mentioned_names & _MUTATING_METHODS
        )

    def _collect_call(self, function: ast.expr) -> None:
        if isinstance(function, ast.Name):
            self.called_names.add(function.id)
        elif isinstance(function, ast.Attribute):
            self.method_receivers.update(_find_root_names(function))
        elif isinstance(function, ast.Call):
            self._collect_call(function.func)

    def _collect_bindings(self, node: ast.AST) -> None:
        if isinstance(node, _DEFINITION_TYPES):
            self.bound_names.add(node.name)
            for decorator in node.decorator_list:
                self._collect_call(decorator)
        elif isinstance(node, _IMPORT_TYPES):
            self.bound_names.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.Assign):  # The most common statement, for which the general case is slow.
            self.bound_names.update(*map(_find_root_names, node.targets))
        elif isinstance(node, ast.Expr):
            if isinstance(node.value, ast.Call):
                self._collect_call(node.value.func)
        else:
            for child in ast.iter_child_nodes(node):
                if isinstance(getattr(child, "ctx", None), ast.Store):
                    self.bound_names.update(_find_root_names(child))
                elif not isinstance(child, ast.expr):
                    self._collect_bindings(child)


def parse_statements(path: str, source: str, parser: Parser | None = None) -> Iterator[Statement]:
    for node, line_offset in parse_source(source, path, parser):
        yield from _create_statements(path, node, line_offset, is_guarded=False)


def _create_statements(path: str, node: Node, line_offset: int, *, is_guarded: bool) -> Iterator[Statement]:
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()]) | ast.Compare(_, [ast.Eq()], [ast.Name("__name__")]),
            body,
            orelse,
        ):
            for child in body:
                yield from _create_statements(path, child, line_offset, is_guarded=True)
            for child in orelse:
                yield from _create_statements(path, child, line_offset, is_guarded=is_guarded)
        case ast.Import([_, _, *_]):  # Split, so that one missing library does not prevent the other imports.
            for alias in node.names:
                yield Statement(path, ast.copy_location(ast.Import([alias]), node), line_offset, is_guarded=is_guarded)
        case _:
            yield Statement(path, node, line_offset, is_guarded=is_guarded)


def list_code_names(code: CodeType) -> set[str]:
    """Return the global and attribute names in `code` and in the functions nested in it."""
    return {*nested_code.co_names for nested_code in _walk_code_objects(code)}


def _walk_code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code_objects(constant)


def _find_root_names(target: ast.AST) -> Iterator[str]:
    """Yield the variables that an assignment target changes: `a, b.c[0]` gives a and b."""
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Attribute | ast.Subscript | ast.Starred):
        yield from _find_root_names(target.value)
    elif isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            yield from _find_root_names(element)
