"""Grades. They are computed on every read, so a change to a deadline or an extension applies immediately."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, union

from grader.classroom.gradebook.adjustments import Adjustment, get_adjustments
from grader.classroom.gradebook.assignments import get_assignments, get_term_policy
from grader.classroom.gradebook.attempts import IS_NOT_VOIDED, Attempt, AttemptSource, query_attempts
from grader.classroom.gradebook.grade_rules import Grade as Grade
from grader.classroom.gradebook.grade_rules import GradeRules
from grader.classroom.gradebook.policy import (
    AttemptSelection,
    Extension,
    Override,
    Policy,
    get_excusals,
    get_extensions,
    get_overrides,
    get_policy,
)
from grader.classroom.gradebook.schema import adjustments, attempts, overrides, policies, students, submitters

_MAX_FILTERED_STUDENTS = 1000  # With more ids than this, reading the whole class is as fast.


class GradeWithRules(NamedTuple):
    grade: Grade | None
    rules: GradeRules


class _ExerciseInputs(NamedTuple):
    """The records of one exercise. Each dict is keyed by student id."""

    policy: Policy
    extensions: dict[int, Extension]
    adjustments: dict[int, list[Adjustment]]
    overrides: dict[int, Override]
    excusals: dict[int, str]
    candidates: dict[int, list[Attempt]]
    attempt_counts: dict[int, int]

    def compute_grade(self, student_id: int, available_slip_days: int = 0) -> GradeWithRules:
        rules = GradeRules(
            policy=self.policy,
            extension=self.extensions.get(student_id),
            adjustments=self.adjustments.get(student_id, ()),
            override=self.overrides.get(student_id),
            is_excused=student_id in self.excusals,
            available_slip_days=available_slip_days,
        )
        grade = rules.compute_grade(self.candidates.get(student_id, ()), self.attempt_counts.get(student_id, 0))
        return GradeWithRules(grade, rules)

    def get_late_student_ids(self) -> set[int]:
        return {
            student_id
            for student_id, candidates in self.candidates.items()
            if any(self.policy.get_days_late(attempt, self.extensions.get(student_id)) for attempt in candidates)
        }


def get_grades(
    connection: Connection,
    exercise_name: str,
    student_ids: Collection[int] | None = None,
    *,
    self_reported: bool = False,
) -> dict[int, Grade]:
    """Return grades by student id, for `student_ids` or all students. `self_reported` includes such attempts."""
    return get_grades_by_exercise(connection, [exercise_name], student_ids, self_reported=self_reported)[exercise_name]


def get_grades_by_exercise(
    connection: Connection,
    exercise_names: Iterable[str],
    student_ids: Collection[int] | None = None,
    *,
    self_reported: bool = False,
) -> dict[str, dict[int, Grade]]:
    """Like `get_grades` for each of `exercise_names`, but the slip days are allocated only once."""
    inputs = {name: _load_inputs(connection, name, student_ids, self_reported=self_reported) for name in exercise_names}
    slip_days = get_term_policy(connection).slip_days
    slip_names = _list_slip_day_exercises(connection) if slip_days else []
    late_ids = {*inputs[name].get_late_student_ids() for name in slip_names if name in inputs}
    slip_grades = {}
    if late_ids:
        id_filter = late_ids if len(late_ids) <= _MAX_FILTERED_STUDENTS else None
        slip_inputs = {
            name: inputs.get(name) or _load_inputs(connection, name, id_filter, self_reported=self_reported)
            for name in slip_names
        }
        slip_grades = {student_id: _allocate_slip_days(slip_inputs, student_id, slip_days) for student_id in late_ids}

    grades: dict[str, dict[int, Grade]] = {name: {} for name in inputs}
    for name, exercise_inputs in inputs.items():
        for student_id in exercise_inputs.candidates | exercise_inputs.adjustments | exercise_inputs.overrides:
            grade, _ = slip_grades.get(student_id, {}).get(name) or exercise_inputs.compute_grade(student_id)
            if grade:
                grades[name][student_id] = grade
    return grades


def get_student_grades(
    connection: Connection, exercise_names: Iterable[str], student_id: int
) -> dict[str, GradeWithRules]:
    """Return one student's grade in each of `exercise_names`, and in each other exercise that can take slip days."""
    slip_days = get_term_policy(connection).slip_days
    slip_names = _list_slip_day_exercises(connection) if slip_days else []
    inputs = {name: _load_inputs(connection, name, [student_id]) for name in {*exercise_names, *slip_names}}
    grades = _allocate_slip_days({name: inputs[name] for name in slip_names}, student_id, slip_days)
    return {name: grades.get(name) or inputs[name].compute_grade(student_id) for name in inputs}


def _list_slip_day_exercises(connection: Connection) -> list[str]:
    """Return the exercises that have a deadline and are part of the term."""
    assignments = get_assignments(connection)
    names = connection.scalars(select(policies.c.exercise).where(policies.c.due_at.is_not(None)))
    return [name for name in names if not assignments or name in assignments]


def _allocate_slip_days(
    inputs: Mapping[str, _ExerciseInputs], student_id: int, balance: int
) -> dict[str, GradeWithRules]:
    """Grade each exercise in the order of the student's own deadlines, with the slip days that remain."""
    grades = {}
    deadlines = [
        (records.policy.get_due_at(records.extensions.get(student_id)), name) for name, records in inputs.items()
    ]
    for _, name in sorted(deadlines):
        grades[name] = inputs[name].compute_grade(student_id, balance)
        if grade := grades[name].grade:
            balance -= grade.slip_days
    return grades


def _load_inputs(
    connection: Connection, exercise_name: str, student_ids: Collection[int] | None, *, self_reported: bool = False
) -> _ExerciseInputs:
    is_eligible = (attempts.c.exercise == exercise_name) & attempts.c.score.is_not(None) & IS_NOT_VOIDED
    if not self_reported:
        is_eligible &= ~attempts.c.self_reported
    policy = get_policy(connection, exercise_name)
    return _ExerciseInputs(
        policy=policy,
        extensions=get_extensions(connection, exercise_name),
        adjustments=get_adjustments(connection, exercise_name, student_ids),
        overrides={
            student_id: override
            for student_id, override in get_overrides(connection, exercise_name).items()
            if student_ids is None or student_id in student_ids
        },
        excusals=get_excusals(connection, exercise_name),
        candidates=_select_candidate_attempts(connection, exercise_name, policy, is_eligible, student_ids),
        attempt_counts=_count_attempts(connection, is_eligible, student_ids),
    )


def list_empty_selected_attempts(connection: Connection, exercise_name: str) -> list[Attempt]:
    """Return the last attempt of each student whose graded attempts are all empty."""
    is_eligible = (attempts.c.exercise == exercise_name) & attempts.c.score.is_not(None) & IS_NOT_VOIDED
    empty_attempts = query_attempts(connection, is_eligible, attempts.c.is_empty)
    if not empty_attempts:
        return []
    other_ids = set(connection.scalars(select(attempts.c.student_id).where(is_eligible, ~attempts.c.is_empty)))
    last_attempts = {attempt.student_id: attempt for attempt in empty_attempts if attempt.student_id not in other_ids}
    return list(last_attempts.values())


def get_started_exercise_names(connection: Connection) -> set[str]:
    """Return the name of each exercise that has an attempt, an override, an adjustment or a submitter."""
    query = union(
        select(attempts.c.exercise).where(IS_NOT_VOIDED).distinct(),
        select(overrides.c.exercise).distinct(),
        select(adjustments.c.exercise).where(adjustments.c.voided_at.is_(None)).distinct(),
        select(submitters.c.exercise).where(~submitters.c.is_withdrawn).distinct(),
    )
    return set(connection.scalars(query))


def _count_attempts(
    connection: Connection, is_eligible: ColumnElement[bool], student_ids: Collection[int] | None
) -> dict[int, int]:
    query = select(attempts.c.student_id, func.count()).where(is_eligible).group_by(attempts.c.student_id)
    if student_ids is not None:
        query = query.where(attempts.c.student_id.in_(student_ids))
    return dict(connection.execute(query).all())


def _select_candidate_attempts(
    connection: Connection,
    exercise_name: str,
    policy: Policy,
    is_eligible: ColumnElement[bool],
    student_ids: Collection[int] | None,
) -> dict[int, list[Attempt]]:
    """Return, by student id, the attempts that `policy` could select.

    Of a student's on-time server attempts, only the best or the latest is loaded, which keeps class pages fast.
    """
    is_on_time = attempts.c.source != AttemptSource.IMPORT
    if policy.due_at is not None:
        is_on_time &= attempts.c.received_at <= policy.due_at
    # Ids increase in order of arrival, so the highest id is the latest attempt, and wins a tie.
    ordering = [attempts.c.id.desc()]
    if policy.attempt_selection == AttemptSelection.BEST:
        ordering.insert(0, attempts.c.score.desc())
    ordering.insert(0, attempts.c.is_empty.asc())
    top_attempt_id = (
        select(attempts.c.id)
        .where(attempts.c.student_id == students.c.id, is_eligible, is_on_time)
        .order_by(*ordering)
        .limit(1)
        .correlate(students)
    )
    on_time_ids = select(top_attempt_id.scalar_subquery()).select_from(students)
    # An adjustment to a part can change which attempt is the best.
    adjusted_ids = select(adjustments.c.student_id).where(
        adjustments.c.exercise == exercise_name, adjustments.c.part_number.is_not(None)
    )
    other_ids = select(attempts.c.id).where(is_eligible, ~is_on_time | attempts.c.student_id.in_(adjusted_ids))
    if student_ids is not None:
        on_time_ids = on_time_ids.where(students.c.id.in_(student_ids))
        other_ids = other_ids.where(attempts.c.student_id.in_(student_ids))

    candidates = defaultdict(list)
    for attempt in query_attempts(connection, attempts.c.id.in_(on_time_ids.union_all(other_ids))):
        candidates[attempt.student_id].append(attempt)
    return candidates
