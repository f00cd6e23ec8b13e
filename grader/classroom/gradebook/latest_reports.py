"""The stored reports that show which course graded a gradebook's attempts."""

from sqlalchemy import Connection, func, select

from grader.classroom.gradebook.attempts import get_report
from grader.classroom.gradebook.schema import attempts
from grader.report import Report


def get_latest_reports(connection: Connection) -> list[Report]:
    """Return the report of each exercise's latest graded attempt, in order of exercise name."""
    query = select(func.max(attempts.c.id)).where(attempts.c.score.is_not(None))
    attempt_ids = connection.scalars(query.group_by(attempts.c.exercise).order_by(attempts.c.exercise)).all()
    return [report for attempt_id in attempt_ids if (report := get_report(connection, attempt_id))]
