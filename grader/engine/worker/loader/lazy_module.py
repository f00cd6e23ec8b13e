"""One file of a submission as a module whose statements run only when a requested name depends on them."""

import builtins
from collections.abc import Iterable
from functools import cached_property
from types import ModuleType
from typing import Any

from grader.common.filenames import get_module_name, parse_filename
from grader.engine.worker.loader.parsing import UnparsableStatement, is_notebook_source
from grader.engine.worker.loader.statements import Statement, parse_statements


class LazyModule:
    def __init__(self, path: str, source: str, builtins_namespace: dict[str, Any]) -> None:
        self.path = path
        self.source = source
        self.stem = parse_filename(path).stem
        self.name = get_module_name(path)
        self.module = ModuleType(self.stem)
        self.namespace = vars(self.module)
        self.namespace.update(__builtins__=builtins_namespace, __file__=path, __getattr__=self.get_attribute)
        del self.namespace["__spec__"]  # The traceback module warns about a spec without a loader.
        self.binding_errors: dict[str, BaseException] = {}  # Name -> the error in the statement that binds it.
        self.skipped_errors: list[BaseException] = []

    @cached_property
    def statements(self) -> list[Statement]:
        statements = self._parse_statements()
        if self._is_notebook:  # Cells are run in any order, so an import applies to all of them.
            statements.sort(key=lambda statement: not statement.is_import)
        return statements

    def _parse_statements(self) -> list[Statement]:
        return list(parse_statements(self.path, self.source))

    @cached_property
    def bindings(self) -> dict[str, list[Statement]]:
        """Each top-level name, with the statements that bind or mutate it."""
        imported_names = {*statement.bound_names for statement in self.statements if statement.is_import}
        bindings: dict[str, list[Statement]] = {}
        for statement in self.statements:
            modified_names = statement.method_receivers
            if statement.called_names:
                definitions = (*bindings.get(name, ()) for name in statement.called_names)
                modified_names = modified_names.union(*(definition.modified_globals for definition in definitions))
            for name in statement.bound_names | (modified_names - imported_names):
                if name != "utils" or statement.is_import:  # `utils` is the course's module, however it is loaded.
                    bindings.setdefault(name, []).append(statement)
        return {name: selected for name, found in bindings.items() if (selected := self._select_bindings(name, found))}

    def _select_bindings(self, name: str, statements: list[Statement]) -> list[Statement]:
        # A `__main__` block is a script's driver code. It runs only for a name that nothing else defines.
        unguarded_statements = [statement for statement in statements if not statement.is_guarded]
        if any(name in statement.bound_names for statement in unguarded_statements) or hasattr(builtins, name):
            statements = unguarded_statements
        if self._is_notebook:  # A later cell that reuses a function's name for a result does not remove the function.
            definitions = [statement for statement in statements if statement.is_definition]
            if any(name in definition.bound_names for definition in definitions):
                return definitions
        return statements

    def get_attribute(self, name: str) -> Any:
        """Return a top-level value. This is the module's `__getattr__`, so other files load only what they use."""
        self.load_names([name])
        if name in self.namespace:
            return self.namespace[name]
        raise self.binding_errors.get(name) or AttributeError(f"{self.path} does not define {name}")

    def load_names(self, names: Iterable[str]) -> None:
        required = self._find_dependencies([*self.bindings.get(name, ()) for name in names])
        if required and not self._is_notebook:
            # A script runs as Python would run it, up to the last required statement, without unused imports.
            last_index = max(index for index, statement in enumerate(self.statements) if statement in required)
            preceding = [
                s for s in self.statements[:last_index] if not (s.is_import or s.is_definition or s.is_guarded)
            ]
            required = self._find_dependencies([*required, *preceding, *filter(_is_stray_text, self.statements)])
        self.run_statements(required)

    def run_statements(self, statements: Iterable[Statement]) -> None:
        """Run those of `statements` that have not run yet, in the order of the file."""
        for statement in filter(set(statements).__contains__, self.statements):
            if statement.has_run:
                continue
            statement.has_run = True
            try:
                exec(statement.code, self.namespace)
            except BaseException as error:
                self._record_error(statement, error)

    @cached_property
    def _is_notebook(self) -> bool:
        return is_notebook_source(self.source)

    def _find_dependencies(self, roots: list[Statement]) -> set[Statement]:
        """Return the transitive closure of `roots`, without the statements that have already run."""
        required: set[Statement] = set()
        pending = roots + self.bindings.get("*", []) if roots else []
        while pending:
            statement = pending.pop()
            if statement in required or statement.has_run:
                continue
            required.add(statement)
            for name in statement.mentioned_names & self.bindings.keys():
                bindings = self._get_visible_bindings(name, statement)
                # `X.mean()` mentions `mean`, which is no reason to run a cell that assigns to that name.
                if all(s.is_import or s.is_definition for s in bindings) or name in statement.global_names:
                    pending += bindings
        return required

    def _get_visible_bindings(self, name: str, reader: Statement) -> list[Statement]:
        """Exclude a notebook's later cells that rebind a name, such as `sum` or `n`, that `reader` already sees."""
        bindings = self.bindings[name]
        if not self._is_notebook:
            return bindings
        earlier_bindings = [s for s in bindings if s.is_import or s.is_definition or s.line_number < reader.line_number]
        if not earlier_bindings and not hasattr(builtins, name):
            return bindings
        return earlier_bindings + [statement for statement in bindings if name not in statement.bound_names]

    def _record_error(self, statement: Statement, error: BaseException) -> None:
        """A failed statement affects only the code that uses the names that it binds."""

        def raise_syntax_error(*args: Any, **kwargs: Any) -> None:
            raise error.with_traceback(None)

        self.binding_errors.update(dict.fromkeys(statement.bound_names, error))
        if isinstance(error, SyntaxError) and statement.bound_names and statement.is_definition:
            self.namespace.update(dict.fromkeys(statement.bound_names, raise_syntax_error))
        elif not self._is_notebook:
            self.skipped_errors.append(error)


def _is_stray_text(statement: Statement) -> bool:
    return isinstance(statement.node, UnparsableStatement) and not statement.bound_names
