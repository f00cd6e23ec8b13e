"""Stored attempts, each with its submission, seed, time and report."""

import json
from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from grader.classroom.gradebook.schema import attempt_contents, attempts
from grader.engine.submission.collector import Submission
from grader.report import Report, Status

IS_NOT_VOIDED = attempts.c.voided_at.is_(None)
_IS_REGRADABLE = attempts.c.score.is_not(None) & ~attempts.c.self_reported & IS_NOT_VOIDED
_SELECT_ATTEMPTS = select(
    *attempts.c[
        "id",
        "student_id",
        "exercise",
        "source",
        "received_at",
        "lms_time",
        "lms_late",
        "self_reported",
        "score",
        "max_score",
        "parts",
        "seed",
        "fingerprint",
        "is_empty",
        "upload_number",
    ],
    attempts.c.voided_at.is_not(None),
).order_by(attempts.c.id)
_SELECT_SUBMISSION = select(attempt_contents.c.submission).where(attempt_contents.c.attempt_id == bindparam("id"))
_SELECT_REPORT = select(attempt_contents.c.report).where(attempt_contents.c.attempt_id == bindparam("id"))

type _UniqueKey = tuple[int, str]  # (student_id, idempotency_key)


class AttemptState(StrEnum):
    PENDING = "waiting"
    GRADED = "graded"
    CANCELED = "canceled"  # Voided before it was graded.


class AttemptSource(StrEnum):
    IMPORT = "import"  # A download, through `grader grade`.
    CLIENT = "client"  # The JSON API.
    UPLOAD = "upload"  # The upload form.
    CLASSIC = "classic"  # The original course's protocol.


class PartScore(NamedTuple):
    number: int
    score: int
    status: Status
    mistake: str | None

    @property
    def passed(self) -> bool:
        return self.status == Status.PASSED

    def to_dict(self) -> dict[str, Any]:
        return {"number": self.number, "score": self.score, "status": str(self.status), "mistake": self.mistake}


class Attempt(NamedTuple):
    id: int
    student_id: int
    exercise: str
    source: AttemptSource
    received_at: float
    lms_time: float | None
    lms_late: bool
    self_reported: bool
    score: int | None  # `score`, `max_score` and `parts` are None while the attempt is pending.
    max_score: int | None
    parts: str | None  # JSON, which `part_scores` decodes on demand.
    seed: int
    fingerprint: str | None = None
    is_empty: bool = False  # Whether every part has status `missing`.
    upload_number: int | None = None
    is_voided: bool = False

    @property
    def has_score(self) -> bool:
        """False for an empty attempt, unless release 1.0.0 recorded it: staff may have published that zero."""
        return self.score is not None and not (self.is_empty and self.fingerprint)

    @property
    def part_scores(self) -> tuple[PartScore, ...]:
        return _decode_part_scores(self.parts or "[]")


class NewAttempt(NamedTuple):
    student_id: int
    exercise: str
    idempotency_key: str
    source: AttemptSource
    seed: int
    received_at: float
    submission: Submission
    report: Report | None = None  # None stores the attempt as pending.
    self_reported: bool = False
    submitter_id: int | None = None
    lms_time: float | None = None
    lms_late: bool = False
    upload_number: int | None = None


def is_empty_report(report: Report) -> bool:
    """Whether the grader found none of the exercise's functions."""
    return all(part.status == Status.MISSING for part in report.parts)


def add_attempts(connection: Connection, new_attempts: Sequence[NewAttempt]) -> list[int]:
    """Insert each attempt whose `idempotency_key` is new for its student, and return the ids of all `new_attempts`."""
    attempt_ids = _find_attempt_ids(connection, new_attempts)
    missing_attempts: dict[_UniqueKey, NewAttempt] = {}
    for attempt in new_attempts:
        if (key := _get_unique_key(attempt)) not in attempt_ids:
            missing_attempts.setdefault(key, attempt)
    if missing_attempts:
        connection.execute(attempts.insert(), [_serialize_attempt(attempt) for attempt in missing_attempts.values()])
        attempt_ids = _find_attempt_ids(connection, new_attempts)
        content_rows = [
            {
                "attempt_id": attempt_ids[key],
                "submission": _encode_submission(attempt.submission),
                "report": _encode_report(attempt.report) if attempt.report else None,
            }
            for key, attempt in missing_attempts.items()
        ]
        connection.execute(attempt_contents.insert(), content_rows)
    return [attempt_ids[_get_unique_key(attempt)] for attempt in new_attempts]


def find_attempt_id(connection: Connection, attempt: NewAttempt) -> int | None:
    """Return the id of the student's stored attempt with the same `idempotency_key`, if there is one."""
    return _find_attempt_ids(connection, [attempt]).get(_get_unique_key(attempt))


def save_report(connection: Connection, attempt_id: int, report: Report) -> None:
    """Store `report` as the attempt's result, replacing any earlier report, and remove the attempt from the queue."""
    values = {**_serialize_result(report), "seed": report.seed, "lease_owner": None, "available_at": None}
    connection.execute(attempts.update().where(attempts.c.id == attempt_id), values)
    connection.execute(
        attempt_contents.update().where(attempt_contents.c.attempt_id == attempt_id), {"report": _encode_report(report)}
    )


def revive_attempt(connection: Connection, attempt_id: int, report: Report) -> None:
    """Make an attempt of an undone import count again, with a new `report`."""
    connection.execute(attempts.update().where(attempts.c.id == attempt_id), {"voided_at": None, "void_reason": None})
    save_report(connection, attempt_id, report)


def list_attempts(
    connection: Connection,
    *,
    exercise_name: str | None = None,
    student_ids: Collection[int] | None = None,
    include_voided: bool = False,
) -> list[Attempt]:
    """Return attempts in insertion order. A filter that is None matches every attempt."""
    conditions = _build_filters(exercise_name, student_ids)
    if not include_voided:
        conditions.append(IS_NOT_VOIDED)
    return query_attempts(connection, *conditions)


def list_regradable_attempts(
    connection: Connection, exercise_name: str, student_ids: Collection[int] | None = None, *, pending: bool = False
) -> list[Attempt]:
    """Return the graded attempts that have code or, with `pending`, the attempts in the queue."""
    condition = attempts.c.state == AttemptState.PENDING if pending else _IS_REGRADABLE
    return query_attempts(connection, *_build_filters(exercise_name, student_ids), condition)


def list_stale_attempt_ids(connection: Connection, exercise_name: str, fingerprint: str) -> list[int]:
    """Return the regradable attempts whose fingerprint is unknown or differs from `fingerprint`."""
    query = select(attempts.c.id).where(
        attempts.c.exercise == exercise_name, _IS_REGRADABLE, attempts.c.fingerprint.is_distinct_from(fingerprint)
    )
    return list(connection.scalars(query))


def list_flagged_late_attempts(connection: Connection, exercise_name: str) -> list[Attempt]:
    """Return the attempts that an LMS marked as late without giving a time."""
    has_only_flag = attempts.c.lms_late & attempts.c.lms_time.is_(None)
    return query_attempts(connection, attempts.c.exercise == exercise_name, has_only_flag, IS_NOT_VOIDED)


def list_attempt_ids_before(connection: Connection, exercise_name: str, lms_time: float) -> list[int]:
    """Return the attempts that are not voided, and whose LMS timestamp precedes `lms_time`."""
    query = select(attempts.c.id).where(
        attempts.c.exercise == exercise_name, attempts.c.lms_time < lms_time, IS_NOT_VOIDED
    )
    return list(connection.scalars(query.order_by(attempts.c.id)))


def list_latest_code_attempt_ids(connection: Connection, student_id: int, exercise_name: str, limit: int) -> list[int]:
    """Return the student's last `limit` attempts that are neither voided nor self-reported, newest first."""
    query = select(attempts.c.id).where(
        attempts.c.student_id == student_id,
        attempts.c.exercise == exercise_name,
        attempts.c.voided_at.is_(None),
        ~attempts.c.self_reported,
    )
    return list(connection.scalars(query.order_by(attempts.c.id.desc()).limit(limit)))


def count_attempts(connection: Connection, student_id: int, exercise_name: str) -> int:
    """Return how many of the student's attempts at the exercise are not voided."""
    query = select(func.count()).where(*_build_filters(exercise_name, [student_id]), IS_NOT_VOIDED)
    return connection.execute(query).scalar_one()


def _build_filters(exercise_name: str | None, student_ids: Collection[int] | None) -> list[ColumnElement[bool]]:
    conditions = []
    if exercise_name is not None:
        conditions.append(attempts.c.exercise == exercise_name)
    if student_ids is not None:
        conditions.append(attempts.c.student_id.in_(student_ids))
    return conditions


def query_attempts(connection: Connection, *conditions: ColumnElement[bool]) -> list[Attempt]:
    """Return the attempts that match `conditions`, in insertion order. For use inside this package only."""
    rows = connection.execute(_SELECT_ATTEMPTS.where(*conditions)).all()
    # Unpacking a row is several times faster than reading its attributes, and a class has thousands of rows.
    return [
        Attempt(
            id=attempt_id,
            student_id=student_id,
            exercise=exercise,
            source=AttemptSource(source),
            received_at=received_at,
            lms_time=lms_time,
            lms_late=lms_late,
            self_reported=self_reported,
            score=score,
            max_score=max_score,
            parts=parts,
            seed=seed,
            fingerprint=fingerprint,
            is_empty=is_empty,
            upload_number=upload_number,
            is_voided=is_voided,
        )
        for (
            attempt_id,
            student_id,
            exercise,
            source,
            received_at,
            lms_time,
            lms_late,
            self_reported,
            score,
            max_score,
            parts,
            seed,
            fingerprint,
            is_empty,
            upload_number,
            is_voided,
        ) in rows
    ]


def get_attempt(connection: Connection, attempt_id: int) -> Attempt | None:
    return next(iter(query_attempts(connection, attempts.c.id == attempt_id)), None)


def get_submission(connection: Connection, attempt_id: int) -> Submission:
    return _decode_submission(connection.execute(_SELECT_SUBMISSION, {"id": attempt_id}).scalar_one())


def get_report(connection: Connection, attempt_id: int) -> Report | None:
    """Return None for a pending attempt. `Report.student` dates from grading, so replace it before display."""
    encoded_report = connection.scalar(_SELECT_REPORT, {"id": attempt_id})
    return Report.from_dict(json.loads(encoded_report)) if encoded_report else None


def get_self_reporting_student_ids(connection: Connection, exercise_name: str) -> set[int]:
    return _query_student_ids(connection, exercise_name, attempts.c.self_reported)


def get_pending_student_ids(connection: Connection, exercise_name: str) -> set[int]:
    return _query_student_ids(connection, exercise_name, attempts.c.state == AttemptState.PENDING)


def _query_student_ids(connection: Connection, exercise_name: str, condition: ColumnElement[bool]) -> set[int]:
    query = (
        select(attempts.c.student_id).where(attempts.c.exercise == exercise_name, condition, IS_NOT_VOIDED).distinct()
    )
    return set(connection.scalars(query))


def _get_unique_key(attempt: NewAttempt) -> _UniqueKey:
    return attempt.student_id, attempt.idempotency_key


def _find_attempt_ids(connection: Connection, new_attempts: Sequence[NewAttempt]) -> dict[_UniqueKey, int]:
    query = select(attempts.c.student_id, attempts.c.idempotency_key, attempts.c.id).where(
        attempts.c.student_id.in_({attempt.student_id for attempt in new_attempts})
    )
    if len(new_attempts) == 1:
        query = query.where(attempts.c.idempotency_key == new_attempts[0].idempotency_key)
    return {(student_id, key): attempt_id for student_id, key, attempt_id in connection.execute(query).all()}


def _serialize_attempt(attempt: NewAttempt) -> dict[str, Any]:
    return {
        "student_id": attempt.student_id,
        "submitter_id": attempt.submitter_id,
        "exercise": attempt.exercise,
        "idempotency_key": attempt.idempotency_key,
        "source": attempt.source,
        "seed": attempt.seed,
        "received_at": attempt.received_at,
        "lms_time": attempt.lms_time,
        "lms_late": attempt.lms_late,
        "upload_number": attempt.upload_number,
        "self_reported": attempt.self_reported,
        **_serialize_result(attempt.report),
    }


def _serialize_result(report: Report | None) -> dict[str, Any]:
    if report and report.has_grader_error:
        raise ValueError("A report with status grader_error is never recorded as a score.")
    return {
        "state": AttemptState.GRADED if report else AttemptState.PENDING,
        "score": report.score if report else None,
        "max_score": report.max_score if report else None,
        "parts": _encode_part_scores(report) if report else None,
        "fingerprint": report.fingerprint if report else None,
        "is_empty": report is not None and is_empty_report(report),
    }


def _encode_report(report: Report) -> str:
    return json.dumps(report.to_dict())


def _encode_submission(submission: Submission) -> str:
    return json.dumps({"files": submission.files, "notes": submission.notes})


def _decode_submission(encoded_submission: str) -> Submission:
    data = json.loads(encoded_submission)
    return Submission(files=data["files"], notes=tuple(data["notes"]))


def _encode_part_scores(report: Report) -> str:
    rows = [(part.number, part.score, part.status, part.mistake) for part in report.parts]
    return json.dumps(rows, separators=(",", ":"))


@lru_cache(4096)  # A class has few distinct combinations of part scores.
def _decode_part_scores(encoded_parts: str) -> tuple[PartScore, ...]:
    return tuple(
        PartScore(number=number, score=score, status=Status(status), mistake=mistake)
        for number, score, status, mistake in json.loads(encoded_parts)
    )
