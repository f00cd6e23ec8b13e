"""The verdict for outputs near a tolerance's boundary, where it would otherwise depend on the seed."""

from collections.abc import Callable

from grader.course.authoring import Part

BOUNDARY_FACTOR = 10  # An error from 1/10 of the tolerance to 10 times the tolerance is near the boundary.
# The seed of the fixed cases. It reveals no input, because a kit contains no case generators.
FIXED_SEED = 1 << 48


def select_tolerances(part: Part, passes_with: Callable[[Part], bool], passes_fixed_cases: Callable[[], bool]) -> Part:
    """Return `part` with the tolerances that give the final verdict on the drawn cases.

    `passes_with` compares the outputs on the drawn cases. Only if they are near the boundary is `passes_fixed_cases`
    called. Its result selects a tolerance on that side of the error, so feedback never has to show a fixed case.
    """
    if part.custom_check:  # A custom check has no measure of distance from its boundary.
        return part
    strict_part = _scale_tolerances(part, 1 / BOUNDARY_FACTOR)
    if passes_with(strict_part):
        return strict_part
    lenient_part = _scale_tolerances(part, BOUNDARY_FACTOR)
    if not passes_with(lenient_part):
        return part
    if passes_fixed_cases():
        return lenient_part
    return strict_part if passes_with(part) else part


def _scale_tolerances(part: Part, factor: float) -> Part:
    return part._replace(rtol=part.rtol * factor, atol=part.atol * factor)
