"""The findings of an analysis: the library names that the code uses, and its deepest nest of loops."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from grader.engine.rules.values import LibraryName, Location, Values


class Loop(NamedTuple):
    description: str
    location: Location


class Trace:
    def __init__(self) -> None:
        self.names: dict[str, Location] = {}  # Each dotted name, with its first use.
        self.deepest_loops: tuple[Loop, ...] = ()  # The outermost first.
        self.open_loops: tuple[Loop, ...] = ()
        self.is_loading = False  # A loop that runs as a module loads sees no input, so it does not count.

    def record_names(self, values: Values, location: Location | None) -> None:
        for value in values:
            if isinstance(value, LibraryName) and (use_location := location or value.origin):
                self.names.setdefault(value.name, use_location)

    @contextmanager
    def enter_loop(self, description: str, location: Location | None, depth: int = 1) -> Iterator[None]:
        outer_loops = self.open_loops
        if location and not self.is_loading:
            self.open_loops += (Loop(description, location),) * depth
            self.deepest_loops = max(self.deepest_loops, self.open_loops, key=len)
        yield
        self.open_loops = outer_loops

    @contextmanager
    def enter_loading(self) -> Iterator[None]:
        was_loading, self.is_loading = self.is_loading, True
        yield
        self.is_loading = was_loading
