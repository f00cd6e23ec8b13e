"""The one grading function. Every command, the server and pytest call it, so they give the same scores."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache

import numpy as np

from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.grading.evaluator import SubmissionEvaluator
from grader.engine.runner.process import Launcher
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import get_source_location
from grader.errors import GraderError, InternalError
from grader.report import PASSED_FEEDBACK, PartResult, Report, Status

# A correct submission never needs these.
lazy from grader.engine.diagnosis.conventions import ConventionSearch
lazy from grader.engine.diagnosis.conventions.names import list_name_notes
lazy from grader.engine.diagnosis.diagnose import diagnose_failure
lazy from grader.engine.diagnosis.feedback import build_failure_result, format_load_error, get_failure_status
lazy from grader.engine.diagnosis.localization.locator import FaultLocator
lazy from grader.engine.grading.dependencies import resolve_dependencies
lazy from grader.engine.grading.diagnosis_guard import guard_diagnosis
lazy from grader.engine.rules.violations import Violation

_SEED_BYTES = 6  # Too many seeds to search, and small enough for any database or JSON parser.


def generate_seed() -> int:
    return int.from_bytes(os.urandom(_SEED_BYTES))


def grade_submission(
    exercise: Exercise,
    submission: Submission,
    seed: int,
    launcher: Launcher,
    part_numbers: Sequence[int] = (),
    *,
    locate_faults: bool = True,
) -> Report:
    """Grade the parts in `part_numbers`, or all parts. An internal error is returned as a report, not raised."""
    parts = _select_parts(exercise, part_numbers)
    session = WorkerSession(launcher, submission.files, exercise.utils_source, exercise.data_files)
    try:
        with closing(session), np.errstate(all="ignore"):
            evaluator = SubmissionEvaluator(exercise, seed, session, parts, submission.files)
            # Every verdict is decided before any diagnosis runs, so that a diagnosis cannot affect a score.
            verdicts = [_decide_verdict(part, evaluator) for part in parts]
            get_conventions = cache(lambda: ConventionSearch(submission.files, session, evaluator.create_probe_request))
            results = [_build_result(*verdict, submission, get_conventions) for verdict in verdicts]
            results = [
                _apply_violation(result, evaluator.find_violation(evaluation), submission.files)
                for result, (evaluation, _) in zip(results, verdicts)
            ]
            if locate_faults and not all(result.passed or result.status == Status.MISSING for result in results):
                with guard_diagnosis(exercise):  # Last, because the edits that it runs may corrupt the worker.
                    locator = FaultLocator(session, submission.files, evaluator.create_probe_request)
                    results = locator.locate_faults([evaluation for evaluation, _ in verdicts], results)
            notes = list(dict.fromkeys(_list_notes(exercise, evaluator, submission, results)))
    except (InternalError, GraderError) as error:
        return build_error_report(exercise, seed, str(error), part_numbers)
    except Exception as error:
        return build_error_report(exercise, seed, exercise.course.format_course_error(error), part_numbers)
    return Report(exercise.name, exercise.title, seed, results, notes, fingerprint=exercise.fingerprint)


def build_error_report(exercise: Exercise, seed: int, reason: str, part_numbers: Sequence[int] = ()) -> Report:
    """Return the report for a submission that could not be graded because of an internal error."""
    feedback = f"The grader failed, through no fault of yours: {reason}. Try again."
    results = [
        PartResult(part.number, part.name, part.function, 0, part.points, Status.GRADER_ERROR, feedback=feedback)
        for part in _select_parts(exercise, part_numbers)
    ]
    return Report(exercise.name, exercise.title, seed, results, notes=[])


def _select_parts(exercise: Exercise, part_numbers: Sequence[int]) -> list[Part]:
    return [part for part in exercise.parts if not part_numbers or part.number in part_numbers]


def _decide_verdict(part: Part, evaluator: SubmissionEvaluator) -> tuple[PartEvaluation, list[PartEvaluation]]:
    """Return the part's final evaluation, and the failed parts that it depends on."""
    evaluation = evaluator.evaluate_part(part)
    return (evaluation, []) if evaluation.passed else resolve_dependencies(evaluator, evaluation)


def _build_result(
    evaluation: PartEvaluation,
    failed_dependencies: list[PartEvaluation],
    submission: Submission,
    get_conventions: Callable[[], ConventionSearch],
) -> PartResult:
    part = evaluation.part
    result = PartResult(
        part.number,
        part.name,
        part.function,
        score=0,
        max_score=part.points,
        status=Status.WRONG,
        file=evaluation.graded_file,
        warning=_format_mutation_warning(evaluation),
    )
    if evaluation.passed:
        return result._replace(score=part.points, status=Status.PASSED, feedback=PASSED_FEEDBACK)
    diagnosis = None
    with guard_diagnosis(evaluation.group.exercise):
        diagnosis = get_conventions().diagnose(evaluation)
    with guard_diagnosis(evaluation.group.exercise):
        diagnosis = diagnosis or diagnose_failure(evaluation, failed_dependencies, submission.files)
    with guard_diagnosis(evaluation.group.exercise):
        return build_failure_result(evaluation, diagnosis, submission.files, result)
    return result._replace(status=get_failure_status(evaluation), feedback="This part did not pass.")


def _apply_violation(result: PartResult, violation: Violation | None, files: dict[str, str]) -> PartResult:
    """A broken rule comes before any other fault, because the code must be rewritten in any case."""
    if not violation or result.status == Status.MISSING:
        return result
    path, line_number = violation.location
    return result._replace(
        score=0,
        status=Status.WRONG,
        mistake=violation.mistake_id,
        feedback=violation.feedback,
        example=None,
        location=get_source_location(path, files[path], line_number),
    )


def _format_mutation_warning(evaluation: PartEvaluation) -> str:
    mutated_indices = evaluation.response.mutated_argument_indices
    mutated_names = [name for index, name in enumerate(evaluation.group.parameter_names) if index in mutated_indices]
    if not mutated_names:
        return ""
    return (
        f"{evaluation.part.function} modifies the caller's {' and '.join(mutated_names)} in place. "
        "That costs no points, but it can corrupt later results: use .copy()."
    )


def _list_notes(
    exercise: Exercise, evaluator: SubmissionEvaluator, submission: Submission, results: list[PartResult]
) -> Iterator[str]:
    yield from submission.notes
    yield from evaluator.notes
    for response in evaluator.responses.values():
        if response.load_error and not response.fatal_error:
            yield format_load_error(response.load_error, submission.files)
    if not all(result.passed for result in results):
        with guard_diagnosis(exercise):
            missing_names = [
                result.function for result in results if result.status == Status.MISSING and not result.file
            ]
            yield from list_name_notes(exercise, submission.files, list(dict.fromkeys(missing_names)))
            if ports := exercise.course.import_module("ports"):
                yield from ports.detect_other_port(exercise.name, submission.files)
