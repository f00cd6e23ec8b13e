"""A student's text stays text in each view of a report."""

from xml.etree import ElementTree

from grader.report import PartResult, Report, Status
from grader.views.html import render_html
from grader.views.junit import render_junit

MARKUP = '</pre>"><img src=x>'
REPORT = Report(
    "ex2",
    "Title",
    1,
    [
        PartResult(
            1,
            "Sigmoid",
            "sigmoid",
            0,
            5,
            Status.WRONG,
            feedback=MARKUP,
            example={"got": MARKUP},
            printed=MARKUP,
            warning=MARKUP,
        )
    ],
    [MARKUP],
)


def test_html_escapes_markup_in_every_field():
    html = render_html(REPORT)
    assert "<img" not in html
    assert html.count("&lt;img src=x&gt;") == 5


def test_junit_keeps_markup_as_text():
    [failure] = ElementTree.fromstring(render_junit([REPORT])).iter("failure")
    assert failure.get("message") == MARKUP
    assert failure.text.count(MARKUP) == 3
