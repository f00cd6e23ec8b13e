"""The feedback for a failed part: what happened, where it happened, the likely cause, and a small example."""

import re

import numpy as np

from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.comparison.structure import MismatchKind
from grader.engine.diagnosis.mismatch_text import build_example, describe_mismatch
from grader.engine.diagnosis.result import (
    DEGENERATE_OUTPUT_IDS,
    PREREQUISITE_MISTAKE_ID,
    TEXT_CELL_MISTAKE_ID,
    Diagnosis,
)
from grader.engine.diagnosis.source_search import format_frame, get_error_line
from grader.engine.protocol.response import CallError, ErrorKind, OsExit
from grader.engine.submission.notebook import get_source_location
from grader.report import PartResult, Status

_MAX_EXCEPTION_CHARACTERS = 250
_SHAPE_EXCEPTIONS = (ValueError, IndexError, np.exceptions.AxisError, np.linalg.LinAlgError)
_ERROR_SUMMARIES = {
    ErrorKind.TIMEOUT: "{function} timed out. Look for an infinite loop, or a call that waits",
    ErrorKind.OUTPUT_LIMIT: "{function} kept printing until it timed out. Look for an infinite loop",
    ErrorKind.RESOURCE_LIMIT: "{function} was stopped: it {message}",
    ErrorKind.CRASH: "Python stopped while {function} was loading or running: {message}",
}
_EXCEPTION_SUMMARIES = {
    MemoryError.__name__: "{function} ran out of memory. {message}",
    SystemExit.__name__: "{function} called sys.exit",
    OsExit.__name__: "{function} called os._exit",
    EOFError.__name__: "{function} waited for input (EOFError)",
}


def build_failure_result(
    evaluation: PartEvaluation, diagnosis: Diagnosis | None, files: dict[str, str], result: PartResult
) -> PartResult:
    """Complete `result` with the status and the feedback of a part that did not pass."""
    if evaluation.is_function_missing:
        function_name = evaluation.part.function
        if diagnosis:
            return result._replace(status=Status.MISSING, mistake=diagnosis.mistake_id, feedback=diagnosis.advice)
        return result._replace(status=Status.MISSING, feedback=f"Not written yet. No file defines {function_name}.")

    error = evaluation.error
    result = result._replace(
        mistake=diagnosis.mistake_id if diagnosis else None, printed=evaluation.response.captured_output
    )
    if diagnosis and diagnosis.is_unattempted:
        prefix = "" if diagnosis.mistake_id == TEXT_CELL_MISTAKE_ID else "Not written yet. "
        return result._replace(status=Status.MISSING, feedback=prefix + diagnosis.advice)
    if diagnosis and result.mistake == PREREQUISITE_MISTAKE_ID and error and error.is_exception(NotImplementedError):
        return result._replace(status=Status.ERROR, feedback=diagnosis.advice)

    observation = _describe_error(evaluation, error, files) if error else describe_mismatch(evaluation)
    advice = diagnosis.advice if diagnosis else ""
    if not diagnosis or diagnosis.mistake_id in DEGENERATE_OUTPUT_IDS:
        advice = f"{advice} {_describe_correct_results(evaluation)}".strip()
    if not error and (not diagnosis or evaluation.crashed_edge_indices):
        advice = f"{advice} {_describe_other_error(evaluation, files)}".strip()
    if diagnosis and (frame := diagnosis.fault_frame):
        result = result._replace(location=get_source_location(frame.path, files[frame.path], frame.line_number))
    has_example = evaluation.failing_indices and not evaluation.group.hides_expected_outputs
    return result._replace(
        status=get_failure_status(evaluation),
        feedback=f"{observation} {advice}".strip(),
        example=build_example(evaluation) if has_example else None,
    )


def format_load_error(error: CallError, files: dict[str, str]) -> str:
    return f"A top-level line was skipped. {_format_error_summary('It', error)}{_format_location(error, files, None)}."


def get_failure_status(evaluation: PartEvaluation) -> Status:
    if evaluation.is_function_missing:
        return Status.MISSING
    if (error := evaluation.error) is None:
        return Status.WRONG
    if error.kind == ErrorKind.TIMEOUT:
        return Status.TIMEOUT
    if error.kind in (ErrorKind.OUTPUT_LIMIT, ErrorKind.RESOURCE_LIMIT) or error.is_exception(MemoryError):
        return Status.LIMIT
    return Status.ERROR


def _describe_correct_results(evaluation: PartEvaluation) -> str:
    """Without a confirmed cause, state only what the cases show to be correct."""
    sentences, case_count = [], len(evaluation.outcomes)
    if passed_count := case_count - len(evaluation.failing_indices):
        sentences.append(f"It passes {passed_count} of the {case_count} inputs.")
    if evaluation.error:
        return " ".join(sentences)
    correct_names = [name for name in evaluation.group.output_names if _is_always_correct(evaluation, name)]
    if correct_names:
        sentences.append(f"{' and '.join(correct_names)} {'is' if len(correct_names) == 1 else 'are'} correct.")
    mismatch = evaluation.example_mismatch
    if all(not other or other.kind is MismatchKind.VALUE for other in evaluation.mismatches) and mismatch.output:
        expected = evaluation.get_expected_array(evaluation.example_case_index, mismatch.output)
        if expected is not None and expected.ndim:
            sentences.append(f"The shape of {mismatch.output} is correct.")
    return " ".join(sentences)


def _is_always_correct(evaluation: PartEvaluation, output_name: str) -> bool:
    if evaluation.part.custom_check:  # It judges the outputs together.
        return False
    pairs = zip(evaluation.cases, evaluation.outcomes)
    return not any(find_mismatch(evaluation.part, [output_name], case, outcome) for case, outcome in pairs)


def _describe_other_error(evaluation: PartEvaluation, files: dict[str, str]) -> str:
    for index in evaluation.failing_indices:
        if isinstance(outcome := evaluation.outcomes[index], CallError):
            edge = evaluation.cases[index].edge
            introduction = f"It also fails when {edge}." if edge else "Another input fails too."
            return f"{introduction} {_describe_error(evaluation, outcome, files)}"
    return ""


def _describe_error(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> str:
    summary = _format_error_summary(evaluation.part.function, error)
    if not error.driver_line_number or error.frames:
        return f"{summary}{_format_location(error, files, evaluation.graded_file)}."
    # The same driver line works with the reference, so what the student's code returned or lacks is the cause.
    driver_lines = evaluation.group.exercise.read_source("drivers").split("\n")
    source_line = "".join(driver_lines[error.driver_line_number - 1 : error.driver_line_number]).strip()
    return (
        f"{summary}, in the code that tests {evaluation.part.function} "
        f"(drivers.py, line {error.driver_line_number}): `{source_line}`."
    )


def _format_error_summary(function_name: str, error: CallError) -> str:
    if template := _ERROR_SUMMARIES.get(error.kind) or _EXCEPTION_SUMMARIES.get(error.exception_name):
        return template.format(function=function_name, message=error.message).rstrip(". ")
    first_line = re.sub(r", with gufunc signature \S+", "", error.message).partition("\\n")[0]
    return f"{error.exception_name}: {first_line[:_MAX_EXCEPTION_CHARACTERS]}".rstrip(".: ")


def _format_location(error: CallError, files: dict[str, str], graded_file: str | None) -> str:
    if not error.frames:
        return f" ({graded_file})" if graded_file else ""
    frame, source_line = error.frames[-1], get_error_line(error, files)
    location = f", at {format_frame(frame, files)}"
    names_in_line = set(re.findall(r"\w+", source_line))
    shapes = ", ".join(f"{name} is {shape}" for name, shape in error.array_shapes if name in names_in_line)
    if shapes and error.is_exception(*_SHAPE_EXCEPTIONS):
        location += f", where {shapes}"
    callers = [other for other in error.frames if other.function_name != frame.function_name]
    return (
        f"{location}, called from {format_frame(callers[-1], files)}" if callers and frame.function_name else location
    )
