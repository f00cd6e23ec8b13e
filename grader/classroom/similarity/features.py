"""The features of a submission's graded functions, excluding those of the stubs."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from grader.classroom.similarity.data_flow import extract_data_flow_features
from grader.classroom.similarity.definitions import (
    Definition,
    SourceLocation,
    collect_reachable_definitions,
    extract_definitions,
)
from grader.classroom.similarity.methods import extract_methods, is_class
from grader.classroom.similarity.tokens import extract_token_features
from grader.common.filenames import parse_filename
from grader.course.catalog import Exercise
from grader.course.stubs import generate_stubs

MAX_CANDIDATES = 20  # Definitions of one function that are searched for one that differs from the stub.
MAX_METHODS = 30  # Of one class, whose data flow is analyzed.


class FeatureKind(Enum):
    DATA_FLOW = auto()
    TOKENS = auto()


# For each kind, the location of each feature by its hash. Hashes are comparable only within one process.
type Features = dict[FeatureKind, dict[int, SourceLocation]]


class AnalyzedFunction(NamedTuple):
    definitions: list[Definition]  # The graded function, followed by its helpers.
    features: Features
    is_truncated: bool


class FeatureExtractor:
    def __init__(self, exercise: Exercise) -> None:
        self._function_names = exercise.function_names
        provided_definitions = extract_definitions("utils.py", exercise.utils_source or "", ())
        self._reserved_names = {*self._function_names, *(definition.name for definition in provided_definitions)}
        self._stubs: dict[str, AnalyzedFunction] = {}  # Empty while the stubs themselves are analyzed.
        self._stubs = self.analyze_submission(generate_stubs(exercise))

    def analyze_submission(self, files: dict[str, str]) -> dict[str, AnalyzedFunction]:
        """Return, by name, each graded function in `files` that differs from its stub."""
        # In order of precedence: earlier files first and, as in Python, a file's later definitions first.
        definitions = [
            definition
            for path, source in files.items()
            for definition in reversed(list(extract_definitions(path, source, self._function_names)))
        ]
        helpers: dict[str, Definition] = {}
        helpers_by_path: defaultdict[str, dict[str, Definition]] = defaultdict(dict)
        for definition in definitions:
            if definition.name not in self._reserved_names:
                helpers.setdefault(definition.name, definition)
                helpers_by_path[definition.path].setdefault(definition.name, definition)
        functions = {}
        for name in self._function_names:
            candidates = [definition for definition in definitions if definition.name == name]
            candidates.sort(key=_is_in_own_file, reverse=True)
            for candidate in candidates[:MAX_CANDIDATES]:
                function = self._analyze_function(candidate, ChainMap(helpers_by_path[candidate.path], helpers))
                if any(function.features.values()) or function.is_truncated:
                    functions[name] = function
                    break
        return functions

    def _analyze_function(self, definition: Definition, helpers: Mapping[str, Definition]) -> AnalyzedFunction:
        definitions, is_truncated = collect_reachable_definitions(definition, helpers)
        features = _extract_features(definitions)
        if stub := self._stubs.get(definition.name):
            for kind, stub_features in stub.features.items():
                for feature_hash in stub_features:
                    features[kind].pop(feature_hash, None)
        return AnalyzedFunction(definitions, features, is_truncated)


def _is_in_own_file(definition: Definition) -> bool:
    """Return whether the file is named after the function, as `sigmoid.py` is."""
    stem, _ = parse_filename(definition.path)
    return stem == definition.name.lower()


def _extract_features(definitions: list[Definition]) -> Features:
    if not definitions:
        return {kind: {} for kind in FeatureKind}
    entry_points = definitions[:1]
    if is_class(definitions[0]):
        entry_points = [*extract_methods(definition) for definition in definitions if is_class(definition)]
        header = definitions[0]._replace(statements=definitions[0].statements[:1])
        definitions = [header, *entry_points, *(helper for helper in definitions if not is_class(helper))]
    data_flow_features: dict[int, SourceLocation] = {}
    for entry_point in entry_points[:MAX_METHODS]:
        helpers = [helper for helper in definitions if helper is not entry_point]
        # Code that cannot be parsed is compared by its tokens only.
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            data_flow_features |= extract_data_flow_features([entry_point, *helpers])
    return {FeatureKind.DATA_FLOW: data_flow_features, FeatureKind.TOKENS: extract_token_features(definitions)}
