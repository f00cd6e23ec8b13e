"""Reading and writing of CSV files and xlsx workbooks. Text is never converted to a number or run as a formula."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

lazy import openpyxl
lazy from bs4 import UnicodeDammit
lazy from openpyxl.cell import WriteOnlyCell

from grader.common.escaping import escape_control_characters, escape_to_single_line
from grader.errors import GraderError

MAX_FILE_BYTES = 50_000_000
MAX_UNCOMPRESSED_BYTES = 200_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 2000
FALLBACK_ENCODING = "windows-1252"
_XLSX_ROW_LIMIT = 2**20
_XLSX_TITLE_LIMIT = 31
_XLSX_COLUMN_WIDTHS = {"A": 14, "B": 26, "C": 30}
_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # Zip (xlsx) and OLE (xls, or encrypted xlsx).
_DELIMITERS = (",", ";", "\t", "|")
_FORMULA_PATTERN = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# A spreadsheet program in another locale splits at other delimiters, and the new cell could start a formula.
_NEEDS_QUOTING_PATTERN = re.compile(r"^'|[,;\t]\s*[=+\-@＝＋－＠]|[;\t\r]")

type Cell = str | float | None


class Sheet(NamedTuple):
    name: str  # Empty for a CSV file.
    rows: Iterable[list[str]]
    delimiter: str = ","
    encoding: str = ""


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """Return a workbook's visible sheets, or a text file parsed once with each possible delimiter."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise GraderError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB. Keep only the columns that identify students.")
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(path, data)

    # The encodings are tried in order. A roster is too short for statistical detection, which corrupts valid UTF-8.
    decoder = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=["utf-8", FALLBACK_ENCODING])
    text = decoder.unicode_markup or ""
    if encoding and decoder.original_encoding != encoding.lower():
        raise GraderError(f"{path} is not in the encoding {encoding}. Check --encoding, or save the file as .xlsx.")
    if "\0" in text:
        raise GraderError(f'{path} is not text in a supported encoding. Save it as "CSV UTF-8" or as .xlsx.')
    return [
        Sheet("", _limit_rows(path, _parse_csv(path, text, delimiter)), delimiter, decoder.original_encoding or "")
        for delimiter in _DELIMITERS
    ]


def _parse_csv(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise GraderError(f"{path}, line {reader.line_num}: {error}. Check for an unclosed quotation mark.") from None


def _limit_rows(path: Path, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    """Truncate each row to MAX_COLUMNS, and raise GraderError at a non-empty row after MAX_ROWS."""
    for row_index, row in enumerate(rows):
        if row_index >= MAX_ROWS and any(row):
            raise GraderError(f"{path} has over {MAX_ROWS:,} rows. Split it into smaller files.")
        yield row[:MAX_COLUMNS]


def _read_workbook(path: Path, data: bytes) -> list[Sheet]:
    try:
        uncompressed_bytes = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if uncompressed_bytes > MAX_UNCOMPRESSED_BYTES:
            raise GraderError(
                f"{path} is over {MAX_UNCOMPRESSED_BYTES // 10**6} MB uncompressed. Save the roster in its own file."
            )
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about unsupported styles and extensions.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [
                _read_worksheet(path, worksheet)
                for worksheet in workbook.worksheets
                if worksheet.sheet_state == "visible"
            ]
    except GraderError, ImportError:
        raise
    except Exception:  # A corrupt workbook can raise any error from the zip and XML parsers.
        raise GraderError(
            f"{path} is not a readable .xlsx workbook. Save it as .xlsx without a password, or as CSV."
        ) from None


def _read_worksheet(path: Path, worksheet: Any) -> Sheet:
    worksheet.reset_dimensions()  # Some programs record incorrect dimensions.
    rows = (list(map(_get_display_text, row[:MAX_COLUMNS])) for row in islice(worksheet.rows, _XLSX_ROW_LIMIT))
    return Sheet(worksheet.title, list(_limit_rows(path, rows)))


def _get_display_text(cell: Any) -> str:
    """Return the value of an openpyxl `cell` as text. An integer keeps the leading zeros of a format such as 000."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return str(int(value)).zfill(width)
    return "" if value is None else str(value)


def normalize_cell(cell: str) -> str:
    """Return `cell` on one line, without invisible characters or the text markers in `="007"` and `'007`."""
    text = " ".join(re.sub("[\ufeff\u200b\u200e\u200f]", "", cell).split())
    if match := re.fullmatch(r'="(.*)"|\'([=+\-@＝＋－＠].*|\d+)', text):
        text = match[1] or match[2] or ""
    return unicodedata.normalize("NFC", escape_to_single_line(text))


def escape_cell(cell: str) -> str:
    """Escape the control characters in `cell`, and prefix an apostrophe if it would be run as a formula."""
    text = escape_control_characters(cell)
    return f"'{text}" if _FORMULA_PATTERN.match(cell) else text


def to_csv(rows: Iterable[Sequence[Cell]], delimiter: str = ",", *, verbatim: bool = False) -> str:
    """Return `rows` as CSV with escaped text. Pass `verbatim` for cells that return to the program that wrote them."""
    buffer = io.StringIO()
    default_writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    quoting_writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [escape_cell(cell) if isinstance(cell, str) and not verbatim else cell for cell in row]
        if any(isinstance(cell, str) and _NEEDS_QUOTING_PATTERN.search(cell) for cell in cells):
            quoting_writer.writerow(cells)
        else:
            default_writer.writerow(cells)
    return buffer.getvalue()


def to_xlsx(title: str, rows: Iterable[Sequence[Cell]]) -> bytes:
    """Return a workbook with one sheet, called `title`, whose first row is a frozen header."""
    workbook = openpyxl.Workbook(write_only=True)
    worksheet = workbook.create_sheet(title[:_XLSX_TITLE_LIMIT])
    worksheet.freeze_panes = "A2"
    for column_letter, width in _XLSX_COLUMN_WIDTHS.items():
        worksheet.column_dimensions[column_letter].width = width
    for row in rows:
        worksheet.append([_create_text_cell(worksheet, cell) if isinstance(cell, str) else cell for cell in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _create_text_cell(worksheet: Any, text: str) -> Any:
    if not text:
        return None
    cell = WriteOnlyCell(worksheet, escape_control_characters(text))
    cell.data_type = "s"  # Otherwise openpyxl stores text that starts with = as a formula.
    return cell
