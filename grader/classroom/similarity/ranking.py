"""Ranking of submission pairs by the rare features that they share. docs/similarity.md describes the method."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grader.classroom.similarity.definitions import MAX_CHARACTERS, MAX_HELPERS
from grader.classroom.similarity.features import AnalyzedFunction, FeatureExtractor, FeatureKind
from grader.classroom.similarity.matrix import FeatureMatrix
from grader.course.authoring import Array
from grader.course.catalog import Exercise

REFERENCE_LABEL = "(reference)"
MAX_MATCHES_PER_STUDENT = 3  # Otherwise 20 copies of one solution would fill the ranking with their 190 pairs.
MIN_REFERENCE_SIMILARITY = 0.3
_ROWS_PER_BATCH = 100


class SimilarPair(NamedTuple):
    first_student: str
    second_student: str | None  # None if `first_student` is compared with the reference solution.
    similarity: float  # From 0 to 1.
    is_identical: bool  # Except for names, comments and layout.

    @property
    def second_label(self) -> str:
        return REFERENCE_LABEL if self.second_student is None else self.second_student


def serialize_pair(exercise_name: str, pair: SimilarPair) -> dict[str, object]:
    """Return one line of `grader similar --json`. The keys are public."""
    return {
        "version": 1,
        "exercise": exercise_name,
        "first": pair.first_student,
        "second": pair.second_label,
        "likeness": pair.similarity,
        "identical": pair.is_identical,
        "reference": pair.second_student is None,
    }


class SimilarityIndex:
    """The features of a class: one row for each `(student, files)` of `submissions`, and a last for the reference."""

    def __init__(self, exercise: Exercise, submissions: Iterable[tuple[str, dict[str, str]]]) -> None:
        self.exercise = exercise
        self.extractor = FeatureExtractor(exercise)
        self.students: list[str] = []
        self.warnings: list[str] = []
        self.reference_files = {} if exercise.is_recorded else {"reference.py": exercise.read_source("reference")}
        self._fingerprints: list[int] = []
        keys_by_kind: dict[FeatureKind, list[Array]] = {kind: [] for kind in FeatureKind}

        def add_row(functions: dict[str, AnalyzedFunction]) -> None:
            row = {kind: _collect_keys(functions, kind) for kind in FeatureKind}
            self._fingerprints.append(hash(tuple(keys.tobytes() for keys in row.values())))
            for kind, keys in row.items():
                keys_by_kind[kind].append(keys)

        for student, files in submissions:
            functions = self.extractor.analyze_submission(files)
            self.students.append(student)
            self.warnings += _build_warnings(student, functions)
            add_row(functions)
        add_row(self.extractor.analyze_submission(self.reference_files))
        self._matrices = {kind: FeatureMatrix(keys_by_kind.pop(kind)) for kind in FeatureKind}

    def rank_student_pairs(self) -> list[SimilarPair]:
        """Return each student's `MAX_MATCHES_PER_STUDENT` closest matches, in order of decreasing similarity."""
        pairs = {}
        for row_index, similarities in enumerate(self._compute_similarities(0, len(self.students))):
            similarities[row_index] = 0
            match_indices = np.flatnonzero(similarities > 0)
            match_indices = match_indices[np.argsort(-similarities[match_indices], kind="stable")]
            for match_index in match_indices[:MAX_MATCHES_PER_STUDENT].tolist():
                first_index, second_index = sorted((row_index, match_index))
                pairs[first_index, second_index] = SimilarPair(
                    first_student=self.students[first_index],
                    second_student=self.students[second_index],
                    similarity=float(similarities[match_index]),
                    is_identical=self._fingerprints[first_index] == self._fingerprints[second_index],
                )
        return _sort_pairs(pairs.values())

    def rank_reference_pairs(self) -> list[SimilarPair]:
        """Return the students who are similar to the reference. An identical one scores 1, whatever the weights."""
        reference_index = len(self.students)
        [similarities] = self._compute_similarities(reference_index, reference_index + 1)
        pairs = []
        for student, similarity, fingerprint in zip(self.students, similarities, self._fingerprints):
            if self.reference_files and fingerprint == self._fingerprints[reference_index]:
                pairs.append(SimilarPair(student, second_student=None, similarity=1.0, is_identical=True))
            elif similarity >= MIN_REFERENCE_SIMILARITY:
                pairs.append(
                    SimilarPair(student, second_student=None, similarity=float(similarity), is_identical=False)
                )
        return _sort_pairs(pairs)

    def get_feature_weights(self, function_name: str, kind: FeatureKind, feature_hashes: Iterable[int]) -> Array:
        return self._matrices[kind].get_weights(_compute_keys(function_name, feature_hashes))

    def _compute_similarities(self, start_index: int, stop_index: int) -> Iterator[Array]:
        """Yield each row's similarity to every student, as the maximum over the feature kinds."""
        for batch_start in range(start_index, stop_index, _ROWS_PER_BATCH):
            rows = slice(batch_start, min(batch_start + _ROWS_PER_BATCH, stop_index))
            similarities = np.maximum(*(matrix.compute_similarities(rows) for matrix in self._matrices.values()))
            yield from similarities[:, : len(self.students)].round(3)


def _build_warnings(student: str, functions: dict[str, AnalyzedFunction]) -> list[str]:
    if not functions:
        return [f"{student} has no graded function that differs from its stub."]
    return [
        f"{student}'s {name} was compared only up to {MAX_CHARACTERS:,} characters of code and {MAX_HELPERS} helpers."
        for name, function in functions.items()
        if function.is_truncated
    ]


def _compute_keys(function_name: str, feature_hashes: Iterable[int]) -> Array:
    """Salt `feature_hashes` with `function_name`, so that features match only within one graded function."""
    return np.fromiter(feature_hashes, np.int64) ^ hash(function_name)


def _collect_keys(functions: dict[str, AnalyzedFunction], kind: FeatureKind) -> Array:
    """Return the sorted keys of all features of `kind` in `functions`."""
    key_arrays = [_compute_keys(name, function.features[kind]) for name, function in functions.items()]
    return np.sort(np.concatenate(key_arrays)) if key_arrays else np.zeros(0, np.int64)


def _sort_pairs(pairs: Iterable[SimilarPair]) -> list[SimilarPair]:
    return sorted(pairs, key=lambda pair: (-pair.similarity, pair.first_student, pair.second_label))
