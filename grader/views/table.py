"""The score table as text, for a terminal or a file. The text that this module adds is ASCII."""

lazy import textwrap

import click

from grader.common.escaping import escape_to_single_line
from grader.report import PASSED_FEEDBACK, PartResult, Report, Status

STATUS_LABELS = {
    Status.PASSED: PASSED_FEEDBACK,
    Status.WRONG: "Wrong answer",
    Status.ERROR: "Error",
    Status.TIMEOUT: "Timed out",
    Status.LIMIT: "Over a limit",
    Status.MISSING: "Not written yet",
    Status.GRADER_ERROR: "Not graded",
}
PRACTICE_NOTE = "These are practice cases, and nothing was submitted. The class server uses other inputs."
_STATUS_COLORS = {Status.PASSED: "green", Status.MISSING: "yellow", Status.GRADER_ERROR: "magenta"}
_MISPLACED_CODE_MISTAKE_IDS = ("name-mismatch", "not-top-level", "markdown-cell")  # The code has been written.
_LINE_WIDTH = 100
_MIN_NAME_WIDTH = 43
_MAX_PRINTED_LINES = 8


def get_status_label(part: PartResult) -> str:
    is_misplaced = part.status == Status.MISSING and part.mistake in _MISPLACED_CODE_MISTAKE_IDS
    return "Not found" if is_misplaced else STATUS_LABELS[part.status]


def render_table(report: Report, *, color: bool = False) -> str:
    name_width = max(_MIN_NAME_WIDTH, *(len(part.name) for part in report.parts))

    def colorize(text: str, part: PartResult) -> str:
        return click.style(text, fg=_STATUS_COLORS.get(part.status, "red")) if color else text

    def format_row(name: str, score: str, feedback: str) -> str:
        return f"== {name:>{name_width}} | {score:>9} | {feedback}".rstrip()

    lines = ["==", format_row("Part Name", "Score", "Feedback"), format_row("-" * 9, "-" * 5, "-" * 8)]
    for part in report.parts:
        label = colorize(get_status_label(part), part)
        lines.append(format_row(part.name, f"{part.score} / {part.max_score:>3}", label))
    lines += [f"== {'':{name_width - 9}}{'-' * 32}", format_row("", f"{report.score} / {report.max_score}", ""), "=="]

    for part in _select_parts_to_explain(report):
        heading = f"Part {part.number}: {part.name}" + (f" ({part.file})" if part.file else "")
        lines += ["", colorize(heading, part), format_part_details(part)]

    remarks = [f"Warning: {warning}" for warning in dict.fromkeys(part.warning for part in report.parts) if warning]
    remarks += [f"Note: {note}" for note in report.notes]
    if remarks:
        lines += ["", *(_wrap_text(remark, first_indent="") for remark in remarks)]
    return "\n".join(lines)


def format_part_details(part: PartResult) -> str:
    """Return a failed part's location, its feedback, its example case, and its captured output."""
    rows = dict(part.example or {})
    if part.printed:
        rows["printed"] = _truncate_output(part.printed)
    label_width = max(map(len, rows), default=0)
    continuation = "\n" + " " * (label_width + 6)
    row_lines = [f"    {label:>{label_width}}  {text.replace('\n', continuation)}" for label, text in rows.items()]
    # On a line of its own, where terminals and editors turn it into a link.
    location_lines = [f"  {escape_to_single_line(str(part.location))}"] if part.location else []
    return "\n".join([*location_lines, _wrap_text(part.feedback, first_indent="  "), *row_lines])


def _select_parts_to_explain(report: Report) -> list[PartResult]:
    """Omit plain stubs, which their table row describes, and repeats of one function's feedback."""
    selected_parts: dict[tuple[str, str], PartResult] = {}
    for part in report.parts:
        is_stub = part.status == Status.MISSING and part.mistake is None
        if not part.passed and not is_stub:
            selected_parts.setdefault((part.function, part.feedback), part)
    return list(selected_parts.values())


def _truncate_output(output: str) -> str:
    lines = output.split("\n")
    kept_text = "\n".join(line[:_LINE_WIDTH] for line in lines[:_MAX_PRINTED_LINES])
    return f"{kept_text}\n..." if len(lines) > _MAX_PRINTED_LINES else kept_text


def _wrap_text(text: str, first_indent: str) -> str:
    return textwrap.fill(
        text,
        _LINE_WIDTH,
        initial_indent=first_indent,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
