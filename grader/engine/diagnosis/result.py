"""The result of a diagnosis rule."""

from typing import NamedTuple

from grader.engine.protocol.response import StackFrame

PREREQUISITE_MISTAKE_ID = "prerequisite"
TEXT_CELL_MISTAKE_ID = "markdown-cell"
# What is reported in place of a known mistake whose outputs are zeros, NaN or infinity, which identify no mistake.
DEGENERATE_OUTPUT_IDS = frozenset({"all-zeros", "not-computed", "result-unused", "nan", "infinite"})


class Diagnosis(NamedTuple):
    mistake_id: str | None  # Public: this is `parts[].mistake` in a report. None if no cause is stated.
    advice: str
    is_unattempted: bool = False
    fault_frame: StackFrame | None = None  # The faulty line, if the rule has confirmed it.
