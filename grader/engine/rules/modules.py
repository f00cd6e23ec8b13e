"""The files of a submission, with the bindings and import resolution of the worker's loader."""

import ast
import re
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache

from grader.engine.protocol.limits import PRELOADABLE_LIBRARIES
from grader.engine.rules.budget import Budget
from grader.engine.worker.loader.importer import SubmissionImporter
from grader.engine.worker.loader.lazy_module import LazyModule
from grader.engine.worker.loader.statements import Statement, parse_statements

_LIBRARY_NAMES = frozenset({"numpy", *PRELOADABLE_LIBRARIES, *sys.stdlib_module_names})
_CELL_MAGIC = re.compile(r"(?<!# )%%\w|run_cell_magic")


@lru_cache(maxsize=32)
def _parse_provided_source(path: str, source: str) -> tuple[Statement, ...]:
    return tuple(parse_statements(path, source, ast.parse))


class SourceModule(LazyModule):
    """A module that is parsed and never run. If `is_provided`, it is the course's code, which breaks no rule."""

    def __init__(self, path: str, source: str, budget: Budget, *, is_provided: bool = False) -> None:
        super().__init__(path, source, {})
        self.is_provided = is_provided
        self._budget = budget

    def _parse_statements(self) -> list[Statement]:
        if self.is_provided:
            return list(_parse_provided_source(self.path, self.source))
        # The loader may search the whole source for each cell magic, and every binding for each statement.
        self._budget.charge_steps(len(_CELL_MAGIC.findall(self.source)) * len(self.source) // 500)
        statements = list(parse_statements(self.path, self.source, self._budget.parse_source))
        self._budget.charge_steps(len(statements) ** 2 // 200)
        return statements

    @cached_property
    def _statement_indices(self) -> dict[Statement, int]:
        return {statement: index for index, statement in enumerate(self.statements)}

    def list_bindings(self, name: str, reader: Statement | None, *, is_deferred: bool) -> list[Statement]:
        """Return the statements and star imports that may bind `name` for `reader`, the latest first.

        A function's body `is_deferred`: it runs after the module has loaded, so it sees later statements too.
        """
        bindings = self.bindings.get(name, [])
        if bindings and reader:
            bindings = self._get_visible_bindings(name, reader)
        self._budget.charge_steps(len(bindings) + len(self.bindings.get("*", ())))
        visible = {*(binding for binding in bindings if name in binding.bound_names), *self.bindings.get("*", ())}
        indices = self._statement_indices
        if reader and not is_deferred:
            visible = {binding for binding in visible if indices[binding] < indices[reader]}
        return sorted(visible, key=indices.__getitem__, reverse=True)


class ModuleIndex(SubmissionImporter):
    def __init__(
        self, files: dict[str, str], utils_source: str | None, preferred_paths: Sequence[str], budget: Budget
    ) -> None:
        super().__init__({}, None)
        self.sources = {path: SourceModule(path, source, budget) for path, source in files.items()}
        self.modules = {**self.sources}
        self.preferred_paths = preferred_paths
        self.provided_utils = SourceModule("utils.py", utils_source or "", budget, is_provided=True)
        self._budget = budget

    def find_source(self, name: str, importing_path: str) -> SourceModule | None:
        self._budget.charge_steps(len(self.sources) // 10)
        sibling = self._find_sibling(name, importing_path)
        return self.sources[sibling.path] if sibling else None

    def resolve_import(self, name: str, imported_names: Sequence[str], importer: SourceModule) -> SourceModule | None:
        """Return the file that `importer` gets for the module `name`, or None for a library or a directory."""
        is_library = name.partition(".")[0] in _LIBRARY_NAMES
        if not is_library and name.rpartition(".")[2] == "utils":
            return self.provided_utils
        if importer.is_provided or (is_library and not (imported_names and "." not in name)):
            return None
        source = self.find_source(name, importer.path)
        return None if is_library and not self._prefers_own_module(name, imported_names) else source
