"""The files of a staff form. A confirmation page carries its file in hidden fields, so the server keeps no state."""

import base64
import re

from starlette.datastructures import FormData, UploadFile

from grader.classroom.uploaded_file import UploadedFile
from grader.errors import GraderError
from grader.server.forms import MAX_SPREADSHEET_BYTES, get_form_field

_MAX_FILENAME_BYTES = 200


def get_upload(form: FormData, name: str, max_bytes: int = MAX_SPREADSHEET_BYTES) -> UploadedFile | None:
    """Return the file of the field `name`, or the one that `encode_upload` put in the form."""
    upload = form.get(name)
    if isinstance(upload, UploadFile) and upload.filename:
        filename, data = upload.filename, upload.file.read()
    elif filename := get_form_field(form, f"{name}_filename"):
        try:
            data = base64.b64decode(get_form_field(form, f"{name}_data"), validate=True)
        except ValueError:
            raise GraderError("The form's copy of the file is damaged. Upload the file again.") from None
    else:
        return None
    filename = _sanitize_filename(filename)
    if len(data) > max_bytes:
        raise GraderError(f"{filename} is over the limit of {max_bytes // 10**6} MB.")
    return UploadedFile(filename, data)


def require_upload(form: FormData, name: str, max_bytes: int = MAX_SPREADSHEET_BYTES) -> UploadedFile:
    if upload := get_upload(form, name, max_bytes):
        return upload
    raise GraderError(f"Choose the {name} file to upload.")


def encode_upload(name: str, upload: UploadedFile) -> dict[str, str]:
    return {f"{name}_filename": upload.filename, f"{name}_data": base64.b64encode(upload.data).decode()}


def _sanitize_filename(filename: str) -> str:
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", filename)[-1]))
    return name.encode()[-_MAX_FILENAME_BYTES:].decode(errors="ignore").lstrip(". ") or "upload"
