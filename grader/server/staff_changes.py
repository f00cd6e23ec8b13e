"""What every staff form that changes the gradebook shares: a reason, one transaction, and a confirmation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request, Response
from sqlalchemy import Connection
from starlette.datastructures import FormData

from grader.classroom.attribution import current_reason
from grader.classroom.gradebook.events import get_latest_event_id
from grader.classroom.gradebook.policy import MAX_REASON_LENGTH
from grader.errors import GraderError
from grader.server.authentication import AuthenticatedUser
from grader.server.change_receipts import format_receipt_query
from grader.server.context import ContextDependency
from grader.server.forms import VerifiedDownloadForm, VerifiedForm, VerifiedSpreadsheetForm, get_form_field
from grader.server.rendering import redirect_to


class StaffChange:
    def __init__(
        self, request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedForm
    ) -> None:
        self.request, self.context, self.principal = request, context, principal
        self.form: FormData = form
        self._event_ids = range(0)

    def get_field(self, name: str) -> str:
        return get_form_field(self.form, name)

    @contextmanager
    def begin_write(self, reason_field: str = "reason") -> Iterator[Connection]:
        """Open a transaction whose events are logged with the text of `reason_field`, which is required."""
        reason = self.get_field(reason_field)
        if not 0 < len(reason) <= MAX_REASON_LENGTH:
            raise GraderError(f"Enter the {reason_field}, in up to {MAX_REASON_LENGTH:,} characters. It is logged.")
        with current_reason.set(reason), self.context.dispatcher.begin_write() as connection:
            previous_event_id = get_latest_event_id(connection)
            yield connection
            self._event_ids = range(previous_event_id + 1, get_latest_event_id(connection) + 1)

    def redirect_to(self, path: str) -> Response:
        """Redirect to `path` with a confirmation or, for a form on the Status page, back to that page."""
        path = "status" if self.get_field("from_status") else path
        return redirect_to(self.request, f"{path}?{format_receipt_query(self._event_ids)}")


def _get_spreadsheet_change(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedSpreadsheetForm
) -> StaffChange:
    return StaffChange(request, context, principal, form)


def _get_download_change(
    request: Request, context: ContextDependency, principal: AuthenticatedUser, form: VerifiedDownloadForm
) -> StaffChange:
    return StaffChange(request, context, principal, form)


Change = Annotated[StaffChange, Depends(StaffChange)]
ChangeWithSpreadsheet = Annotated[StaffChange, Depends(_get_spreadsheet_change)]
ChangeWithDownload = Annotated[StaffChange, Depends(_get_download_change)]
