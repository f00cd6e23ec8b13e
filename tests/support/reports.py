"""Helpers that build and inspect reports."""

from grader.report import PartResult, Report, Status


def build_report(score, status=Status.PASSED):
    """Return a report on ex2 with one part, which is worth 100 points."""
    return Report("ex2", "Title", 1, [PartResult(1, "Part", "f", score, 100, status)], [])


def get_statuses(report):
    return [part.status for part in report.parts]
