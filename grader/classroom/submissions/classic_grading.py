"""Grade the outputs that the original course's clients compute on fixed inputs and send in place of code.

The course defines those inputs and the expected outputs: see `ASSIGNMENTS` in its classic.py.
"""

import json
import secrets
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from grader.classroom.assignments import is_exercise_open
from grader.classroom.gradebook.attempts import AttemptSource
from grader.classroom.gradebook.corrections import find_attempt
from grader.classroom.gradebook.students import Student
from grader.classroom.submissions.attempt_status import get_attempt_status
from grader.classroom.submissions.service import SubmissionService
from grader.course.authoring import Part
from grader.course.catalog import Course, Exercise
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import PASSED_FEEDBACK, PartResult, Report, Status

type OutputChecker = Callable[[NDArray[np.float64]], bool]

_SELF_REPORTED_NOTE = "Self-reported: the original course's client sent its own outputs on public inputs, and no code."


class ClassicAssignment(NamedTuple):
    """An exercise as one version of the protocol names it. Both lists have one item for each of its parts."""

    exercise: Exercise
    part_keys: list[str]
    checkers: list[OutputChecker]


class ClassicResult(NamedTuple):
    attempt_id: int
    part_results: dict[str, PartResult]  # By part key.


def load_assignments(course: Course) -> dict[str, ClassicAssignment]:
    """Return the assignments by slug, for the original protocol, and by key, for the 2021 protocol."""
    return {**load_exercise_assignments(exercise) for exercise in course.exercises}


def find_open_assignment(connection: Connection, course: Course, key: str, now: float) -> ClassicAssignment | None:
    assignment = load_assignments(course).get(key)
    return assignment if assignment and is_exercise_open(connection, assignment.exercise.name, now) else None


def validate_classic_course(course: Course) -> None:
    if not course.import_module("classic"):
        raise GraderError(f"--classic needs the built-in course: {course.directory} has no classic.py.")


@cache
def load_exercise_assignments(exercise: Exercise) -> dict[str, ClassicAssignment]:
    definition = getattr(exercise.course.import_module("classic"), "ASSIGNMENTS", {}).get(exercise.name)
    if definition is None:
        return {}
    checkers = list(definition.generate_checks(exercise.import_module("reference")))
    if len(checkers) != len(exercise.parts):
        raise GraderError(f"classic.py checks {len(checkers)} parts of {exercise.name}, not {len(exercise.parts)}.")
    part_numbers = [str(part.number) for part in exercise.parts]
    return {
        definition.slug: ClassicAssignment(exercise, part_keys=part_numbers, checkers=checkers),
        definition.key: ClassicAssignment(exercise, part_keys=definition.part_keys, checkers=checkers),
    }


def grade_output(part: Part, checker: OutputChecker, output: str) -> PartResult:
    """Grade `output`, which should be a whitespace-separated list of numbers."""
    result = PartResult(
        number=part.number, name=part.name, function=part.function, score=0, max_score=part.points, status=Status.WRONG
    )
    try:
        values = np.array([float(token) for token in output.split()])
    except ValueError:
        return result._replace(feedback="The output is not a list of numbers.")
    if not values.size:
        return result._replace(status=Status.MISSING, feedback="There is no output.")
    if checker(values):
        return result._replace(score=part.points, status=Status.PASSED, feedback=PASSED_FEEDBACK)
    if not np.isfinite(values).all():
        return result._replace(feedback="Your answer is incorrect. It contains NaN or Inf.")
    return result._replace(feedback="Your answer is incorrect.")


def record_outputs(
    service: SubmissionService,
    student: Student,
    assignment: ClassicAssignment,
    outputs: Mapping[str, str],
    received_at: float,
) -> ClassicResult:
    """Grade `outputs` (part key -> text), and store them as a self-reported attempt."""
    exercise = assignment.exercise
    part_outputs = {key: outputs.get(key, "") for key in assignment.part_keys}
    part_results = {
        key: grade_output(part, checker, part_outputs[key])
        for key, part, checker in zip(assignment.part_keys, exercise.parts, assignment.checkers, strict=True)
    }
    report = Report(
        exercise=exercise.name,
        title=exercise.title,
        seed=0,
        parts=list(part_results.values()),
        notes=[_SELF_REPORTED_NOTE],
        fingerprint=exercise.fingerprint,
    )
    attempt_id = service.record_submission(
        student,
        exercise,
        Submission({"outputs.json": json.dumps(part_outputs, indent=1)}),
        source=AttemptSource.CLASSIC,
        client_key=secrets.token_hex(),  # These clients send no idempotency key.
        received_at=received_at,
        self_reported_report=report,
    )
    return ClassicResult(attempt_id=attempt_id, part_results=part_results)


def get_visible_results(connection: Connection, result: ClassicResult, now: float) -> dict[str, PartResult]:
    """Return what the client prints: a score and feedback for each part key, which must carry any notice too."""
    status = get_attempt_status(connection, find_attempt(connection, result.attempt_id), now)
    if status.withheld_notice:  # The protocol needs numbers, so each part shows 0 / 0.
        feedback = f"Recorded. {status.withheld_notice}"
        return {
            key: part._replace(score=0, max_score=0, status=Status.MISSING, feedback=feedback)
            for key, part in result.part_results.items()
        }
    if not status.late_notice:
        return result.part_results
    last_key, last_part = list(result.part_results.items())[-1]
    return result.part_results | {last_key: last_part._replace(feedback=f"{last_part.feedback} {status.late_notice}")}
