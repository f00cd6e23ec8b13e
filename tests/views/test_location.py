import json

import pytest

from grader.distribution.gradescope_runner import serialize_report
from grader.report import PartResult, Report, SourceLocation, Status
from grader.views.html import render_html
from grader.views.junit import render_junit
from grader.views.table import render_table


def build_report(location):
    return Report("ex2", "Title", 1, [PartResult(1, "Cost", "cost", 0, 5, Status.WRONG, location=location)], [])


@pytest.mark.parametrize(
    "render",
    [render_table, render_html, lambda report: render_junit([report]), lambda report: str(serialize_report(report))],
)
@pytest.mark.parametrize(
    ("location", "expected"),
    [(SourceLocation("cost.py", 7), "cost.py:7"), (SourceLocation("a.ipynb", 7, 3), "a.ipynb:cell 3:7")],
)
def test_every_view_shows_location(render, location, expected):
    assert expected in render(build_report(location))


@pytest.mark.parametrize("location", [None, SourceLocation("cost.py", 7), SourceLocation("a.ipynb", 7, 3)])
def test_location_survives_json(location):
    report = build_report(location)

    assert Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report


def test_file_name_in_location_is_escaped():
    report = build_report(SourceLocation("<b>\x1b[2J.py", 1))

    assert "\x1b" not in render_table(report)
    assert "<b>" not in render_html(report)
