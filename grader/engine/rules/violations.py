"""The comparison of a trace with a part's rules."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.common.escaping import escape_to_single_line
from grader.course.authoring import Part
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.rules.analysis import trace_calls
from grader.engine.rules.trace import Loop
from grader.engine.rules.values import Location
from grader.engine.submission.notebook import format_source_location

_MAX_NAME_CHARACTERS = 100


class Violation(NamedTuple):
    mistake_id: str
    feedback: str
    location: Location


def find_violation(
    part: Part, group: CaseGroup, files: dict[str, str], graded_file: str, preferred_paths: Sequence[str] = ()
) -> Violation | None:
    """Return the first rule of `part` that its function in `graded_file` breaks."""
    trace = trace_calls(files, [(group, graded_file)], preferred_paths)
    for name, location in sorted(trace.names.items(), key=lambda item: (item[1], item[0])):
        if rule := next((rule for rule in part.forbid if _is_forbidden(name, rule)), None):
            feedback = (
                f"{part.function} uses {name.removeprefix('builtins.')[:_MAX_NAME_CHARACTERS]} "
                f"({_format_location(location, files)}), but this part does not allow {rule}. Compute it yourself."
            )
            return Violation("forbidden-name", escape_to_single_line(feedback), location)
    if part.max_loop_depth is not None and len(trace.deepest_loops) > part.max_loop_depth:
        loops = trace.deepest_loops[: part.max_loop_depth + 1]
        feedback = _describe_loops(part, loops, files)
        return Violation("loop-depth", escape_to_single_line(feedback), loops[-1].location)
    return None


def _is_forbidden(name: str, rule: str) -> bool:
    if rule in (name, name.removeprefix("builtins.")):
        return True
    # An exception class, such as numpy.linalg.LinAlgError, computes nothing.
    return name.startswith((f"{rule}.", f"builtins.{rule}.")) and not name.endswith(("Error", "Warning"))


def _describe_loops(part: Part, loops: Sequence[Loop], files: dict[str, str]) -> str:
    descriptions = [
        f"{loop.description} ({_format_location(loop.location, files)})" for loop in dict.fromkeys(reversed(loops))
    ]
    if part.max_loop_depth == 0:
        return f"{part.function} iterates with {descriptions[0]}, but this part allows no loops. Use array operations."
    return (
        f"{part.function} nests {len(loops)} loops, but this part allows {part.max_loop_depth}: "
        f"{', inside '.join(descriptions)}. Replace a loop with array operations."
    )


def _format_location(location: Location, files: dict[str, str]) -> str:
    return format_source_location(location.path, files[location.path], location.line_number)
