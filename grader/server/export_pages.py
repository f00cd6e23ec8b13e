"""Downloads of grades and feedback files. A TA gets only their section's."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response

from grader.classroom.accounts import Principal, list_accessible_students
from grader.classroom.exports.feedback import export_feedback
from grader.classroom.exports.grades import ExportFormat, export_grades
from grader.classroom.uploaded_file import UploadedFile
from grader.server.authentication import AuthenticatedUser
from grader.server.authorization import ALLOW_STAFF
from grader.server.context import AppContext, ContextDependency
from grader.server.forms import VerifiedSpreadsheetForm, get_form_field, parse_choice_field
from grader.server.parameters import IncludeSelfReported
from grader.server.rendering import render_page, send_file
from grader.server.uploads import encode_upload, get_upload

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {
    ExportFormat.CSV: "text/csv",
    ExportFormat.JSON: "application/json",
    ExportFormat.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

# Whether any warnings that the command would print are shown before the download.
ReviewWarnings = Annotated[bool, Query(alias="review")]


class _ExportRequest(NamedTuple):
    exercise_name: str  # Empty for the whole term.
    export_format: ExportFormat
    include_self_reported: bool
    review_warnings: bool
    template: UploadedFile | None = None
    column_text: str = ""  # One heading on each line.

    def to_form_fields(self) -> dict[str, str]:
        fields = {"exercise": self.exercise_name, "format": self.export_format, "column": self.column_text}
        fields["self_reported"] = "on" if self.include_self_reported else ""
        return fields | (encode_upload("template", self.template) if self.template else {})


@router.get("/export", dependencies=[ALLOW_STAFF])
def download_export(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    *,
    exercise_name: Annotated[str, Query(alias="exercise")] = "",
    export_format: Annotated[ExportFormat, Query(alias="format")] = ExportFormat.CSV,
    include_self_reported: IncludeSelfReported = False,
    review_warnings: ReviewWarnings = False,
) -> Response:
    options = _ExportRequest(exercise_name, export_format, include_self_reported, review_warnings)
    return _send_export(request, context, principal, options)


@router.post("/export", dependencies=[ALLOW_STAFF])
def download_export_with_template(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedSpreadsheetForm
) -> Response:
    options = _ExportRequest(
        exercise_name=get_form_field(form, "exercise"),
        export_format=parse_choice_field(form, "format", ExportFormat),
        include_self_reported=bool(get_form_field(form, "self_reported")),
        review_warnings=bool(get_form_field(form, "review")),
        template=get_upload(form, "template"),
        column_text=get_form_field(form, "column"),
    )
    return _send_export(request, context, principal, options)


@router.get("/feedback/{exercise_name}", dependencies=[ALLOW_STAFF])
def download_feedback(
    request: Request,
    context: ContextDependency,
    principal: AuthenticatedUser,
    exercise_name: str,
    *,
    include_self_reported: IncludeSelfReported = False,
    review_warnings: ReviewWarnings = False,
) -> Response:
    exercise = context.get_exercise_or_404(exercise_name)
    with TemporaryDirectory(prefix="grader-") as directory, context.gradebook.read() as connection:
        path = Path(directory, f"feedback-{exercise.name}.zip")
        students = list_accessible_students(connection, principal)
        export = export_feedback(connection, exercise, path, self_reported=include_self_reported, students=students)
        data = path.read_bytes()
    if review_warnings and export.warnings:
        url = f"feedback/{exercise.name}?self_reported={include_self_reported}"
        return render_page(request, "export_warnings.html", warnings=export.warnings, download_url=url, fields=None)
    return send_file(data, path.name, "application/zip")


def _send_export(request: Request, context: AppContext, principal: Principal, options: _ExportRequest) -> Response:
    exercise = context.get_exercise_or_404(options.exercise_name) if options.exercise_name else None
    export_format, template = options.export_format, options.template
    with template.open_as_path() if template else nullcontext() as path, context.gradebook.read() as connection:
        data, warnings = export_grades(
            connection,
            context.course,
            exercise,
            export_format,
            self_reported=options.include_self_reported,
            template=path,
            columns=[line.strip() for line in options.column_text.splitlines() if line.strip()],
            students=list_accessible_students(connection, principal),
        )
    if options.review_warnings and warnings:
        warnings = [warning.replace(str(path), path.name) for warning in warnings] if path else warnings
        return render_page(request, "export_warnings.html", warnings=warnings, fields=options.to_form_fields())
    prefix = exercise.name if exercise else "all"
    if export_format in _MEDIA_TYPES:
        return send_file(data, f"{prefix}-grades.{export_format}", _MEDIA_TYPES[export_format])
    return send_file(data, f"{prefix}-{export_format}.csv", _MEDIA_TYPES[ExportFormat.CSV])  # An LMS imports CSV.
