"""`python submit.py` without an exercise, in a course with long exercise names."""

from pathlib import Path

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "examples"


def test_scores_are_aligned_for_names_of_different_lengths(run_grader):
    output = run_grader("submit", "--course", EXAMPLES_DIRECTORY).stdout

    first_offset, *other_offsets = [line.index(" / ") for line in output.splitlines()[:3]]
    assert other_offsets == [first_offset, first_offset]
