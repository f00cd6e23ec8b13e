"""A file that staff uploaded, for the readers that take a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from grader.errors import GraderError


class UploadedFile(NamedTuple):
    filename: str  # Has no directory.
    data: bytes

    @contextmanager
    def open_as_path(self, directory_name: str = "upload") -> Iterator[Path]:
        """Yield a private temporary copy in `directory_name`. A GraderError names the file without its directory."""
        with TemporaryDirectory(prefix="grader-") as temporary_directory:
            path = Path(temporary_directory, directory_name, self.filename)
            try:
                path.parent.mkdir()
                path.write_bytes(self.data)
            except OSError as error:
                raise GraderError(f"The server cannot store {self.filename}: {error.strerror}.") from None
            try:
                yield path
            except GraderError as error:
                raise type(error)(str(error).replace(str(path), self.filename)) from None
