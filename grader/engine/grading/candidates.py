"""The choice among several files that define one function: the definition that scores best counts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.grading.diagnosis_guard import guard_diagnosis
lazy from grader.engine.diagnosis.unwritten import diagnose_unwritten
lazy from grader.engine.submission.function_search import find_attempts_in_file

MAX_CANDIDATE_FILES = 10  # Stubs are ordered last, so they never displace an attempt.
MAX_HANGING_CANDIDATES = 3  # Each costs a timeout, so without this limit copies could stall a class.
_MAX_LISTED_FILES = 5

# Takes a candidate's index, a part, and the name of an output to ignore.
type CandidateEvaluator = Callable[[int, Part, str], PartEvaluation]


class _Rank(NamedTuple):
    points: int
    passed_count: int  # Optional parts have no points.
    points_without_byproducts: int  # A byproduct is not graded if the function that it records is wrong.


def select_best_candidate(
    parts: list[Part],
    candidate_count: int,
    evaluate_candidate: CandidateEvaluator,
    find_violation: Callable[[PartEvaluation], object],
    files: dict[str, str],
) -> int:
    """Return the index of the best candidate for `parts`. Of equals, it is the first that is more than starter code."""

    def earns_points(evaluation: PartEvaluation) -> bool:
        return evaluation.passed and not find_violation(evaluation)

    ranks: list[_Rank] = []
    hanging_count = 0
    for index in range(min(candidate_count, MAX_CANDIDATE_FILES)):
        evaluations = [evaluate_candidate(index, part, "") for part in parts]
        passed_parts = [evaluation.part for evaluation in evaluations if earns_points(evaluation)]
        if len(passed_parts) == len(parts):
            return index
        lenient_points = sum(
            part.points for part in parts if earns_points(evaluate_candidate(index, part, part.byproduct))
        )
        ranks.append(_Rank(sum(part.points for part in passed_parts), len(passed_parts), lenient_points))
        if any(evaluation.error and evaluation.error.is_timeout for evaluation in evaluations):
            hanging_count += 1
        if hanging_count == MAX_HANGING_CANDIDATES:
            break
    best_indices = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
    attempted_indices = (
        index for index in best_indices if _is_attempted(evaluate_candidate(index, parts[0], ""), files)
    )
    return next(attempted_indices, best_indices[0])


def is_starter_duplicate(
    function_name: str, candidate_files: Sequence[str], files: dict[str, str], exercise: Exercise
) -> bool:
    """Return whether the candidates are the starter notebook and the stub, of which at most one was worked in."""
    filenames = sorted(path.rpartition("/")[2] for path in candidate_files)
    return filenames == sorted([f"{exercise.name}.ipynb", f"{function_name}.py"]) and not all(
        function_name in find_attempts_in_file(path, files.get(path, ""), exercise) for path in candidate_files
    )


def format_selection_note(function_name: str, candidate_files: Sequence[str], best_index: int) -> str:
    other_files = [path for index, path in enumerate(candidate_files) if index != best_index]
    note = (
        f"{function_name} is in more than one file, and the best one counts. Graded: {candidate_files[best_index]}. "
        f"Not: {', '.join(other_files[:_MAX_LISTED_FILES])}."
    )
    if len(candidate_files) > MAX_CANDIDATE_FILES:
        return f"{note} At most {MAX_CANDIDATE_FILES} of the {len(candidate_files)} files are tried: remove old drafts."
    return note


def _is_attempted(evaluation: PartEvaluation, files: dict[str, str]) -> bool:
    if evaluation.passed or evaluation.is_function_missing:
        return evaluation.passed
    with guard_diagnosis(evaluation.group.exercise):
        diagnosis = diagnose_unwritten(evaluation, files)
        return not (diagnosis and diagnosis.is_unattempted)
    return True
