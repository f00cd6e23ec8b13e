"""Grouping of many small writes into few transactions, because each commit waits for the disk."""

import time
from collections.abc import Callable
from typing import Self

from sqlalchemy import Connection

from grader.classroom.gradebook.database import Gradebook

MAX_BUFFERED_ITEMS = 200
COMMIT_INTERVAL_SECONDS = 0.5


class CommitBuffer[Item]:
    """Passes buffered items to `write_items`, one transaction per flush. It flushes on exit, even after an error."""

    def __init__(self, gradebook: Gradebook, write_items: Callable[[Connection, list[Item]], None]) -> None:
        self._gradebook = gradebook
        self._write_items = write_items
        self._items: list[Item] = []
        self._flushed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.flush()

    def append(self, item: Item) -> None:
        self._items.append(item)

    def flush_if_due(self) -> None:
        """Flush if the buffer has MAX_BUFFERED_ITEMS, or COMMIT_INTERVAL_SECONDS have passed since the last flush."""
        if len(self._items) >= MAX_BUFFERED_ITEMS or time.monotonic() - self._flushed_at > COMMIT_INTERVAL_SECONDS:
            self.flush()

    def flush(self) -> None:
        if self._items:
            with self._gradebook.write() as connection:
                self._write_items(connection, self._items)
            self._items = []
        self._flushed_at = time.monotonic()
