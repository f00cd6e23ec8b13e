"""Reports as JUnit XML, for CI systems."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from grader.common.escaping import escape_control_characters
from grader.report import Report, Status
from grader.views.table import format_part_details

_STATUS_TAGS = {Status.WRONG: "failure", Status.MISSING: "skipped"}  # Any other failure is an "error".
_COUNTED_TAGS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render_junit(reports: Iterable[Report]) -> str:
    root = Element("testsuites")
    for report in reports:
        suite_name = escape_control_characters(".".join(filter(None, (report.exercise, report.student))))
        suite = SubElement(root, "testsuite", name=suite_name)
        for part in report.parts:
            test_case = SubElement(suite, "testcase", classname=suite_name, name=f"{part.number}. {part.name}")
            if not part.passed:
                failure = SubElement(
                    test_case,
                    _STATUS_TAGS.get(part.status, "error"),
                    message=escape_control_characters(part.feedback),
                    type=part.mistake or str(part.status),
                )
                failure.text = escape_control_characters(format_part_details(part))
    for element in (root, *root):
        for attribute, tag in _COUNTED_TAGS.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # junit-10.xsd allows this attribute on <testsuite> only.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
