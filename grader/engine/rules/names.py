"""Resolution of variables, imports and attributes. A top-level statement is evaluated only if the code reads it."""

import ast
import builtins
from collections.abc import Sequence

from grader.engine.rules.budget import Budget
from grader.engine.rules.modules import ModuleIndex, SourceModule
from grader.engine.rules.star_imports import find_exported_name
from grader.engine.rules.statements import StatementExecutor
from grader.engine.rules.values import (
    UNKNOWN,
    Arguments,
    Class,
    Descriptor,
    Function,
    Instance,
    LibraryName,
    Location,
    Namespace,
    Partial,
    Scope,
    Super,
    Values,
    wrap_value,
)
from grader.engine.worker.loader.statements import Statement

_MAX_NAME_LENGTH = 200


class NameResolver(StatementExecutor):
    def __init__(self, modules: ModuleIndex, budget: Budget) -> None:
        super().__init__(budget)
        self.modules = modules
        self._statement_variables: dict[Statement, dict[str, Values]] = {}
        self._active_star_imports: set[tuple[Statement, str]] = set()

    def resolve_name(self, name: str, scope: Scope, location: Location | None) -> Values:
        is_deferred = False
        current: Scope | None = scope
        while current:
            # A function sees neither the body of its class, nor the state of its module at the time of the `def`.
            if not is_deferred or (current.parent and not current.owner):
                if name in current.variables:
                    return current.variables[name]
                if (
                    current.owner
                    and name in current.owner.members
                    and (member := self._get_member(current.owner, name))
                ):
                    return member
            is_deferred |= current.is_function
            current = current.parent
        if values := self.resolve_global(scope.module, name, scope.statement, is_deferred=is_deferred):
            return values
        if name == "utils":
            return wrap_value(self.modules.provided_utils)
        return wrap_value(LibraryName(f"builtins.{name}", location)) if hasattr(builtins, name) else UNKNOWN

    def resolve_global(
        self, module: SourceModule, name: str, reader: Statement | None = None, *, is_deferred: bool = True
    ) -> Values:
        """Return no values if `module` does not bind `name`."""
        for statement in module.list_bindings(name, reader, is_deferred=is_deferred):
            if "*" in statement.bound_names:
                values = self._resolve_star_import(module, statement, name)
            else:
                values = self._execute_top_level(module, statement).get(name, frozenset())
            if values:
                return values
        return frozenset()

    def execute_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        location = scope.locate_node(node)
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                scope.variables[alias.asname or alias.name] = self._import_member(node, alias.name, scope)
            else:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                values = self.import_module(alias.name, (), scope.module, location)
                if name != alias.name:  # `import a.b` binds `a`.
                    values = self._wrap_submodule(values, alias.name, location)
                scope.variables[alias.asname or name] = values

    def import_module(
        self, name: str, imported_names: Sequence[str], importer: SourceModule, location: Location | None
    ) -> Values:
        return wrap_value(self.modules.resolve_import(name, imported_names, importer) or LibraryName(name, location))

    def get_attribute(self, owners: Values, name: str, location: Location | None) -> Values:
        return frozenset({*(self._get_owner_attribute(owner, name, location) or UNKNOWN) for owner in owners})

    def set_attribute(self, owners: Values, name: str, values: Values) -> None:
        for owner in owners:
            if isinstance(owner, Class):
                owner.attributes[name] = values
            elif isinstance(owner, Instance):
                owner.attributes[name] = owner.attributes.get(name, frozenset()) | values
                self.budget.charge_steps(len(owner.attributes[name]))

    def _get_owner_attribute(self, owner: object, name: str, location: Location | None) -> Values:
        match owner:
            case LibraryName(owner_name, origin) if len(owner_name) < _MAX_NAME_LENGTH:
                return wrap_value(LibraryName(f"{owner_name}.{name}", location or origin))
            case SourceModule():
                return self._get_module_attribute(owner, name)
            case Instance() if name == "__class__":
                return wrap_value(owner.owner)
            case Instance() | Namespace() if name in owner.attributes:
                return owner.attributes[name]
            case Instance(owner_class) | (Class() as owner_class):
                return self._find_member(self._linearize_class(owner_class), name, owner, location)
            case Super(owner_class, receivers):
                results: Values = frozenset()
                for receiver in receivers:
                    classes = self._linearize_class(receiver.owner if isinstance(receiver, Instance) else owner_class)
                    if owner_class in classes:
                        results |= self._find_member(
                            classes[classes.index(owner_class) + 1 :], name, receiver, location
                        )
                return results
        return frozenset()

    def _get_module_attribute(self, module: SourceModule, name: str) -> Values:
        values = self.resolve_global(module, name)
        if (
            not values
            and module is self.modules.provided_utils
            and (own_utils := self.modules.find_source("utils", ""))
        ):
            return self.resolve_global(own_utils, name)
        return values

    def _linearize_class(self, owner: Class) -> list[Class]:
        """Return the method resolution order, in which a shared base follows all of its subclasses."""
        classes = [owner, *(*self._linearize_class(base) for base in owner.bases)]
        self.budget.charge_steps(len(classes))
        return list(dict.fromkeys(reversed(classes)))[::-1]

    def _find_member(self, classes: list[Class], name: str, receiver: object, location: Location | None) -> Values:
        for owner in classes:
            if members := self._get_member(owner, name):
                return frozenset({*self._bind_member(member, receiver, location) for member in members})
        return frozenset()

    def _get_member(self, owner: Class, name: str) -> Values:
        if name not in owner.attributes and name in owner.members:
            owner.attributes[name] = frozenset()
            scope = owner.scope.create_child(owner=owner)
            with self.trace.enter_loading():
                self.execute_block(owner.members[name], scope)
            owner.attributes[name] = scope.variables.get(name, UNKNOWN)
        return owner.attributes.get(name, frozenset())

    def _bind_member(self, member: object, receiver: object, location: Location | None) -> Values:
        arguments = Arguments((wrap_value(receiver),))
        match member:
            case Descriptor("staticmethod", functions):
                return functions
            case Descriptor("classmethod", functions):
                owner = receiver.owner if isinstance(receiver, Instance) else receiver
                return wrap_value(Partial(functions, Arguments((wrap_value(owner),))))
            case Descriptor("property", functions) if isinstance(receiver, Instance):
                return self.call_values(functions, arguments, location)
            case Function() if isinstance(receiver, Instance):
                return wrap_value(Partial(wrap_value(member), arguments))
        return wrap_value(member)

    def _execute_top_level(self, module: SourceModule, statement: Statement) -> dict[str, Values]:
        if statement not in self._statement_variables:
            self._statement_variables[statement] = {}  # For circular imports.
            scope = Scope(module, statement)
            if isinstance(statement.node, ast.stmt):
                with self.trace.enter_loading():
                    self.execute_block([statement.node], scope)
            else:
                scope.variables = dict.fromkeys(statement.bound_names, UNKNOWN)
            self._statement_variables[statement] = scope.variables
        return self._statement_variables[statement]

    def _import_member(self, node: ast.ImportFrom, name: str, scope: Scope) -> Values:
        module_name, location = node.module or "", scope.locate_node(node)
        if module := self.modules.resolve_import(module_name, [alias.name for alias in node.names], scope.module):
            return self._get_module_attribute(module, name) or UNKNOWN
        if module := self.modules.resolve_import(f"{module_name}.{name}", (), scope.module):
            return wrap_value(module)
        return UNKNOWN if node.level else wrap_value(LibraryName(f"{module_name}.{name}", location))

    def _wrap_submodule(self, modules: Values, dotted_name: str, location: Location | None) -> Values:
        package_name, *components = dotted_name.split(".")
        if any(isinstance(module, LibraryName) for module in modules):
            return wrap_value(LibraryName(package_name, location))
        for component in reversed(components):
            modules = wrap_value(Namespace({component: modules}))
        return modules

    def _resolve_star_import(self, module: SourceModule, statement: Statement, name: str) -> Values:
        if (statement, name) in self._active_star_imports or not isinstance(statement.node, ast.stmt):
            return frozenset()
        self._active_star_imports.add((statement, name))
        values: Values = frozenset()
        for node in ast.walk(statement.node):  # The import may be inside `try`.
            self.budget.charge_steps()
            if isinstance(node, ast.ImportFrom) and node.module and node.names[0].name == "*":
                if source := self.modules.resolve_import(node.module, ["*"], module):
                    values = values or self._get_module_attribute(source, name)
                elif dotted_name := find_exported_name(node.module, name):
                    values = values or wrap_value(LibraryName(dotted_name, Scope(module, statement).locate_node(node)))
        self._active_star_imports.remove((statement, name))
        return values
