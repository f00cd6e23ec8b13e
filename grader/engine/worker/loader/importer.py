"""A submission's files as modules: which file defines a function, and how the files import each other.

The files have their own `__import__` and never enter `sys.modules`, so a student's `random.py` shadows nothing.
"""

import ast
import builtins
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from grader.engine.protocol.limits import PRELOADABLE_LIBRARIES
from grader.engine.worker.loader.lazy_module import LazyModule
from grader.engine.worker.loader.statements import Statement, list_code_names

_MAX_CAUSE_DEPTH = 10


class SubmissionImporter:
    def __init__(
        self,
        files: dict[str, str],
        utils_code: CodeType | None,
        import_context: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """`import_context` is entered around each import of an installed library."""
        self._utils_code = utils_code
        self._import_context = import_context
        self.preferred_paths: Sequence[str] = ()
        self.utils = ModuleType("utils")
        vars(self.utils)["__getattr__"] = self._get_utils_attribute
        builtins_namespace = {**vars(builtins), "__import__": self._import_module, "utils": self.utils}
        self.modules = {path: LazyModule(path, source, builtins_namespace) for path, source in files.items()}

    def find_candidate_modules(self, function_name: str) -> list[LazyModule]:
        """Return the modules that define `function_name`, the most likely first. An attempt ranks before a stub."""
        stem = function_name.lower()

        def is_reexport(statement: Statement) -> bool:
            """Whether it imports the function, under its own name, from another file of the submission."""
            match statement.node:
                case ast.ImportFrom(module_name, aliases) if any(alias.name == function_name for alias in aliases):
                    return bool(self._find_sibling(module_name or function_name))
            return isinstance(statement.node, ast.Import) and bool(self._find_sibling(function_name))

        def defines_function(module: LazyModule) -> bool:
            if module.stem == stem:
                return True
            return function_name in module.source and not all(map(is_reexport, module.bindings.get(function_name, ())))

        def rank_module(module: LazyModule) -> tuple[bool, bool, bool, bool]:
            bindings = module.bindings.get(function_name)
            return (
                not bindings or bindings[-1].is_stub,
                not bindings or bindings[-1].is_import,
                not bindings or not bindings[-1].is_definition,  # A variable of that name may hold only a result.
                module.stem != stem,
            )

        candidates = list(filter(defines_function, self.modules.values()))
        return sorted(candidates, key=rank_module) if len(candidates) > 1 else candidates

    def find_reachable_functions(self, function: object) -> frozenset[tuple[str, str]]:
        """Return the path and name of each of the student's other functions that `function` may call."""
        visited: list[FunctionType] = []
        visited_classes: set[type] = set()
        pending: list[object] = [function]
        while pending:
            caller = pending.pop()
            if isinstance(caller, type) and caller not in visited_classes:
                visited_classes.add(caller)
                pending += [
                    getattr(member, "__func__", member) for member in (*vars(caller).values(), *caller.__bases__)
                ]
            if not isinstance(caller, FunctionType) or caller in visited:
                continue
            if caller.__code__.co_filename not in self.modules:
                continue
            visited.append(caller)
            names = list_code_names(caller.__code__)
            global_values = [caller.__globals__.get(name) for name in names]
            pending += global_values
            for module in self.modules.values():
                if any(module.module is value for value in global_values):
                    pending += map(module.namespace.get, names)
        return frozenset((callee.__code__.co_filename, callee.__qualname__.partition(".")[0]) for callee in visited[1:])

    def find_root_cause(self, error: BaseException) -> BaseException:
        """For a NameError on a name whose binding statement failed, return the error of that statement."""
        for _ in range(_MAX_CAUSE_DEPTH):
            traceback = error.__traceback__
            while traceback and traceback.tb_next:
                traceback = traceback.tb_next
            module = self.modules.get(traceback.tb_frame.f_code.co_filename) if traceback else None
            if not (module and isinstance(error, NameError) and error.name in module.binding_errors):
                break
            error = module.binding_errors[error.name]
        return error

    def import_library(self, name: str, imported_names: Sequence[str]) -> Any:
        with self._import_context():
            return builtins.__import__(name, None, None, imported_names, 0)

    def _find_sibling(self, module_name: str, importing_path: str = "") -> LazyModule | None:
        """Of several files with the name, prefer the best-scoring one, then one beside `importing_path`."""
        name = module_name.rpartition(".")[2].lower()
        matches = [module for module in self.modules.values() if module.name == name]

        def rank_module(module: LazyModule) -> tuple[bool, bool, bool, bool]:
            return (
                module.path not in self.preferred_paths,
                module.path == importing_path,
                any(statement.is_stub for statement in module.statements),
                module.path.rpartition("/")[0] != importing_path.rpartition("/")[0],
            )

        return min(matches, key=rank_module) if len(matches) > 1 else next(iter(matches), None)

    def _import_module(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        imported_names, importing_path = fromlist or (), (globals or {}).get("__file__", "")
        if not level and not self._prefers_own_module(name, imported_names):
            try:
                return self.import_library(name, imported_names)
            except ModuleNotFoundError as error:
                if error.name != name.partition(".")[0] or not self._find_own_module(name, imported_names):
                    raise
        if "*" in imported_names and (sibling := self._find_sibling(name, importing_path)):
            importing_module = self.modules.get(importing_path, sibling)
            sibling.load_names(set(re.findall(r"\w+", importing_module.source)))
        module = self._find_own_module(name, imported_names, importing_path)
        if module is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if not imported_names:  # `import a.b` binds the top-level package.
            for component in reversed(name.split(".")[1:]):
                module = SimpleNamespace(**{component: module})
        return module

    def _prefers_own_module(self, name: str, imported_names: Sequence[str]) -> bool:
        """A file named like an installed library is used only if it binds every one of `imported_names`."""
        if name == "utils":
            return True
        if "." in name or not (sibling := self._find_sibling(name)):
            return False
        is_installed = name in sys.modules or name in sys.stdlib_module_names or name in PRELOADABLE_LIBRARIES
        return not is_installed or (bool(imported_names) and set(imported_names) <= sibling.bindings.keys())

    def _find_own_module(
        self, name: str, imported_names: Sequence[str] = (), importing_path: str = ""
    ) -> object | None:
        """Return the student's module `name`, or a namespace for the directory in `from directory import module`."""
        if name.rpartition(".")[2] == "utils":
            return self.utils
        if sibling := self._find_sibling(name, importing_path):
            return sibling.module
        members = {
            member_name: self._find_own_module(member_name, (), importing_path) for member_name in imported_names
        }
        return SimpleNamespace(**members) if members and all(members.values()) else None

    @cached_property
    def _course_helpers(self) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "utils"}
        exec(self._utils_code or "", namespace)
        return {name: value for name, value in namespace.items() if not name.startswith("_")}

    def _get_utils_attribute(self, name: str) -> Any:
        """Look in the course's utils.py first, then in the student's own utils.py."""
        vars(self.utils).update(self._course_helpers)
        if name in self._course_helpers:
            return self._course_helpers[name]
        student_utils = self._find_sibling("utils")
        student_bindings = student_utils.bindings if student_utils else {}
        if student_utils and name in student_bindings:
            return student_utils.get_attribute(name)
        if name == "__all__":
            added_names = [name for name, statements in student_bindings.items() if statements[-1].is_definition]
            return [*self._course_helpers, *added_names]
        raise AttributeError(f"module 'utils' has no attribute {name!r}")
