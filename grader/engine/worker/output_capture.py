"""The replacement for standard output and standard error in a worker."""

import codecs
import io
import sys
from collections.abc import Buffer
from contextlib import suppress
from functools import cached_property
from typing import ClassVar

from grader.engine.protocol.limits import MAX_CAPTURED_CHARACTERS

_TRUNCATION_MARK = " [... output truncated]"


class _StandardStream:
    """It ignores `close`, which the finalizer of a student's wrapper calls, because later parts still print."""

    name = "<stdout>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass


class OutputCapture(_StandardStream, io.TextIOBase):
    """Stores the first `MAX_CAPTURED_CHARACTERS` characters, and only counts the rest.

    Every instance writes to the newest one, because a logging handler keeps its stream from one request to the next.
    """

    _newest: ClassVar[OutputCapture]
    encoding, errors, mode = "utf-8", "replace", "w"
    line_buffering = write_through = True
    character_count = 0
    _text = ""

    def __init__(self) -> None:
        OutputCapture._newest = self

    @property
    def text(self) -> str:
        for stream in (sys.stdout, sys.stderr):
            if stream is not self:
                with suppress(Exception):  # A student's wrapper may hold text, and may be any object.
                    stream.flush()
        if self.character_count > MAX_CAPTURED_CHARACTERS:
            return self._text[: MAX_CAPTURED_CHARACTERS - len(_TRUNCATION_MARK)] + _TRUNCATION_MARK
        return self._text

    def write(self, text: str) -> int:
        capture = OutputCapture._newest
        if capture.character_count < MAX_CAPTURED_CHARACTERS and isinstance(text, str):
            capture._text += text[: MAX_CAPTURED_CHARACTERS - capture.character_count]
        capture.character_count += len(text)
        return len(text)

    @cached_property
    def buffer(self) -> _BinaryCapture:
        return _BinaryCapture(self)

    def detach(self) -> _BinaryCapture:  # type: ignore[override]
        return self.buffer

    def reconfigure(self, **options: object) -> None:
        pass


class _BinaryCapture(_StandardStream, io.BufferedIOBase):
    mode = "wb"

    def __init__(self, capture: OutputCapture) -> None:
        self.raw = self
        self._capture = capture
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def write(self, data: Buffer) -> int:
        self._capture.write(self._decoder.decode(bytes(data)))
        return memoryview(data).nbytes
