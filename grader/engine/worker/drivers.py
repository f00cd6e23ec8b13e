"""An exercise's drivers in a worker. A driver is public code that exercises a student's function or class."""

import builtins
import marshal
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.engine.protocol.request import DriverSpec
from grader.engine.worker.loader.importer import SubmissionImporter


def load_driver(spec: DriverSpec, importer: SubmissionImporter) -> Callable[..., Any]:
    """Run drivers.py, and return the driver. Of the course, it can import only `utils`."""

    def import_module(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name == "grader.course.authoring":  # For annotations.
            return SimpleNamespace(Array=np.ndarray, Rng=object)
        if level == 1 and name in ("", "utils"):
            return importer.utils if name else SimpleNamespace(utils=importer.utils)
        if level:
            raise ImportError("drivers.py can import installed libraries and `from . import utils`, and nothing else")
        return importer.import_library(name, fromlist or ())

    namespace: dict[str, Any] = {"__name__": "drivers", "__builtins__": {**vars(builtins), "__import__": import_module}}
    exec(marshal.loads(spec.bytecode), namespace)
    driver: Callable[..., Any] = namespace[spec.name]
    return driver


class Solution:
    """A driver's first argument. Each attribute is one of the student's functions or classes, loaded on first use."""

    def __init__(self, importer: SubmissionImporter, candidate_indices: Mapping[str, int]) -> None:
        self._importer = importer
        self._candidate_indices = candidate_indices

    def __getattr__(self, name: str) -> Any:
        if name not in self._candidate_indices:
            raise AttributeError(f"solution has no attribute {name!r}: add it to the part's `needs`")
        candidates = self._importer.find_candidate_modules(name)[self._candidate_indices[name] :]
        if not candidates:
            raise NameError(f"name {name!r} is not defined")
        return candidates[0].get_attribute(name)
