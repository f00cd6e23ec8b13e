"""Reading of zip archives in memory, within limits. Nothing is extracted to disk."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Exercise
from grader.engine.submission.collector import Submission, format_read_error, scan_sources
from grader.engine.submission.file_entries import (
    LINK_ERROR,
    MAX_DEPTH,
    MAX_ENTRIES,
    FileEntry,
    ReadError,
    is_ignored_path,
)
from grader.errors import GraderError

MAX_TOTAL_BYTES = 300_000_000  # The total read for one submission: its archives, and the source in or beside them.
MAX_LISTED_NAMES = (
    100_000  # Names in all of one submission's archives, including ignored ones such as a virtual environment.
)
MAX_ZIPS = 200
MAX_ZIP_DEPTH = 4
UNSUPPORTED_ARCHIVE_SUFFIXES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_MAX_NOTES = 10
_PATH_TRAVERSAL = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_CENTRAL_DIRECTORY_SIGNATURE = b"PK\1\2"
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
# zipfile reports a corrupt archive through whichever operation fails first.
_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)


def read_submission(entries: Iterable[FileEntry], exercise: Exercise) -> Submission:
    """Like `collect_sources`, with archives opened. A read error is a note, or a GraderError if no source remains."""
    expanded_entries = expand_archives(entries)
    scan = scan_sources(expanded_entries, exercise)
    archive_errors = [
        format_read_error(entry.path, entry.read.reason)
        for entry in expanded_entries
        if isinstance(entry.read, ReadError)
    ]
    notes = tuple(dict.fromkeys((*scan.read_errors, *scan.hints, *archive_errors[:_MAX_NOTES])))
    if not scan.files and (scan.read_errors or archive_errors):
        raise GraderError(" ".join(notes[:_MAX_NOTES]))
    if not scan.files and not notes:
        example = f", only files such as {escape_to_single_line(expanded_entries[0].path)}" if expanded_entries else ""
        notes = (f"No .py or .ipynb file for {exercise.name} was submitted{example}.",)
    return Submission(scan.files, notes)


def expand_archives(entries: Iterable[FileEntry]) -> list[FileEntry]:
    """Replace each zip of one submission by its contents, as if it were a directory of that name.

    An archive that cannot be opened remains, with a `ReadError` as its `read`. `read_submission` reports those.
    """
    entries_by_path: dict[str, FileEntry] = {}
    shadowed_entries = []
    for entry in _expand_entries(entries, _ReadBudget(), nesting_depth=0):
        if entry.path in entries_by_path:
            error = ReadError("a later file has the same name")
            shadowed_entries.append(FileEntry(f"{entry.path} (the earlier)", 0, error))
        entries_by_path[entry.path] = entry
    if len(entries_by_path) > MAX_ENTRIES:
        raise GraderError(f"There are over {MAX_ENTRIES:,} files. Submit only the exercise's files.")
    return [*entries_by_path.values(), *shadowed_entries]


def is_zip_filename(name: str) -> bool:
    return name[-4:].lower() == ".zip"


def is_path_traversal(path: str) -> bool:
    return bool(_PATH_TRAVERSAL.search(path))


def list_zip_entries(file: str | io.BytesIO) -> list[FileEntry]:
    """List every member of a zip, without validation. The path of a directory ends in a slash."""
    try:
        archive = zipfile.ZipFile(file)
    except _CORRUPTION_ERRORS as error:
        raise GraderError(getattr(error, "strerror", None) or "it is damaged or is not a zip; zip it again") from None
    return [_create_member_entry(archive, member) for member in archive.infolist()]


def list_nested_zip_entries(entry: FileEntry) -> list[FileEntry]:
    """List the members of a zip that has to be read into memory."""
    return _ReadBudget().open_zip(entry)


class _ReadBudget:
    """The remainder of one submission's limits. A size is deducted before the data is read."""

    def __init__(self) -> None:
        self._remaining_bytes = MAX_TOTAL_BYTES
        self._remaining_names = MAX_LISTED_NAMES
        self._remaining_zips = MAX_ZIPS

    def read_entry(self, entry: FileEntry) -> bytes:
        if entry.size > self._remaining_bytes:
            raise GraderError(f"the submission unpacks to over {MAX_TOTAL_BYTES // 10**6} MB; submit only the source")
        self._remaining_bytes -= entry.size
        return entry.read()

    def open_zip(self, entry: FileEntry) -> list[FileEntry]:
        self._remaining_zips -= 1
        if self._remaining_zips < 0:
            raise GraderError(f"there are over {MAX_ZIPS} zips; submit one")
        contents = self.read_entry(entry)
        name_count = contents.count(_CENTRAL_DIRECTORY_SIGNATURE)  # Counted first, because zipfile loads every name.
        if name_count > self._remaining_names:
            raise GraderError(f"the submission's zips list over {MAX_LISTED_NAMES:,} files; submit only the source")
        self._remaining_names -= name_count
        return list_zip_entries(io.BytesIO(contents))


def _expand_entries(entries: Iterable[FileEntry], budget: _ReadBudget, nesting_depth: int) -> Iterator[FileEntry]:
    for entry in entries:
        path = entry.path
        if is_path_traversal(path):
            raise GraderError(
                f"The path {escape_to_single_line(path)} leads out of the submission. Zip the directory itself."
            )
        if path.endswith("/") or is_ignored_path(path):
            continue
        if isinstance(entry.read, ReadError):
            yield entry
        elif path.count("/") > MAX_DEPTH:
            yield FileEntry(path, 0, ReadError(f"it is over {MAX_DEPTH} directories deep; move it nearer the top"))
        elif is_zip_filename(path):
            yield from _expand_zip(entry, budget, nesting_depth)
        elif path.lower().endswith(UNSUPPORTED_ARCHIVE_SUFFIXES):
            yield FileEntry(path, 0, ReadError("only zip archives are opened; submit a .zip"))
        else:
            yield FileEntry(path, entry.size, partial(budget.read_entry, entry))


def _expand_zip(archive: FileEntry, budget: _ReadBudget, nesting_depth: int) -> Iterable[FileEntry]:
    try:
        if nesting_depth >= MAX_ZIP_DEPTH:
            raise GraderError(f"zips are nested over {MAX_ZIP_DEPTH} deep; submit one zip")
        members = budget.open_zip(archive)
        if unsafe_path := next((member.path for member in members if is_path_traversal(member.path)), None):
            raise GraderError(
                f"its path {escape_to_single_line(unsafe_path)} leads out of it; zip the directory itself"
            )
    except (GraderError, OSError) as error:
        return [FileEntry(archive.path, 0, ReadError(getattr(error, "strerror", None) or str(error)))]
    prefixed_members = (FileEntry(f"{archive.path}/{member.path}", member.size, member.read) for member in members)
    return _expand_entries(prefixed_members, budget, nesting_depth + 1)


def _create_member_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> FileEntry:
    filename = member.filename
    if not filename.isascii() and not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without setting the flag.
            filename = filename.encode("cp437").decode()
    path = re.sub(r"(?<![^/])\./|(?<=/)/", "", filename.replace("\\", "/"))
    if stat.S_ISLNK(member.external_attr >> 16):
        return FileEntry(path, 0, LINK_ERROR)
    if member.flag_bits & _ENCRYPTED_FLAG:
        return FileEntry(path, 0, ReadError("it is encrypted; zip it again without a password"))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile does not bound the output of the other methods.
        return FileEntry(path, 0, ReadError("its compression method is unsupported; zip it again with Deflate"))
    return FileEntry(path, max(member.file_size, member.compress_size), partial(_read_member, archive, member))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # The count bounds decompression if the stated size is false.
    except _CORRUPTION_ERRORS:
        raise GraderError("it is damaged; zip it again") from None
