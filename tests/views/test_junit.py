from xml.etree import ElementTree

from grader.report import Status
from grader.views.junit import render_junit
from tests.support.reports import build_report


def test_only_testsuite_has_a_skipped_count_as_in_junit_10_xsd():
    root = ElementTree.fromstring(render_junit([build_report(0, Status.MISSING)]))

    assert set(root.attrib) == {"tests", "failures", "errors"}
    assert [suite.get("skipped") for suite in root] == ["1"]
