"""The score table as HTML, for a notebook."""

from html import escape

from grader.report import PartResult, Report, Status
from grader.views.table import format_part_details, get_status_label

_STATUS_COLORS = {Status.PASSED: "#1a7f37", Status.MISSING: "#9a6700"}
_FAILURE_COLOR = "#cf222e"
_CELL_STYLE = 'style="text-align:left;vertical-align:top"'


def render_html(report: Report) -> str:
    header_row = "".join(f"<th {_CELL_STYLE}>{heading}</th>" for heading in ("Part", "Score", "Feedback"))
    total_row = f"<th></th><th {_CELL_STYLE}>{report.score}&nbsp;/&nbsp;{report.max_score}</th><th></th>"
    rows = "".join(f"<tr>{row}</tr>" for row in (header_row, *map(_render_part, report.parts), total_row))
    notes = "".join(f"<p>{escape(note)}</p>" for note in report.notes)
    return f"<table><caption>{escape(f'{report.exercise}: {report.title}')}</caption>{rows}</table>{notes}"


def _render_part(part: PartResult) -> str:
    label = f'<b style="color:{_STATUS_COLORS.get(part.status, _FAILURE_COLOR)}">{get_status_label(part)}</b>'
    details = "" if part.passed else f"<pre>{escape(format_part_details(part))}</pre>"
    cells = [escape(part.name), f"{part.score}&nbsp;/&nbsp;{part.max_score}", label + details + escape(part.warning)]
    return "".join(f"<td {_CELL_STYLE}>{cell}</td>" for cell in cells)
