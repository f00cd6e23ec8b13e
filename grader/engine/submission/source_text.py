"""Reading of one submitted file as Python source."""

import io
from contextlib import suppress
lazy import tokenize

from grader.engine.submission.file_entries import FileEntry
from grader.engine.submission.notebook import extract_notebook_code
from grader.errors import GraderError

MAX_FILE_BYTES = 100_000_000


def read_source(entry: FileEntry) -> str:
    """Return a script's text or a notebook's code cells. Raise GraderError with a clause that says why it cannot."""
    if entry.size > MAX_FILE_BYTES:
        raise GraderError(f"it is over {MAX_FILE_BYTES // 10**6} MB; clear its saved outputs")
    text = _decode_source(entry.read())
    if entry.path.lower().endswith(".ipynb") or (text.lstrip().startswith("{") and '"cell_type"' in text):
        text = extract_notebook_code(text).encode(errors="replace").decode()  # JSON can hold lone surrogates.
    if "\0" in text:
        raise GraderError("it is not UTF-8 text; save it again with the encoding UTF-8")
    # Code that is pasted from a web page or a PDF has no-break spaces, which Python rejects.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _decode_source(contents: bytes) -> str:
    """UTF-8 comes first, because the client sends every file as UTF-8 and does not change its coding line."""
    with suppress(UnicodeDecodeError):
        return contents.decode("utf-8-sig")
    with suppress(SyntaxError, LookupError, UnicodeError):
        return contents.decode(tokenize.detect_encoding(io.BytesIO(contents).readline)[0], errors="replace")
    return contents.decode("utf-8-sig", errors="replace")
