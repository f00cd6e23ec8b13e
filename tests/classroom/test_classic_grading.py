import pytest

from grader.classroom.submissions.classic_grading import grade_output, load_assignments
from grader.report import Status


@pytest.fixture(scope="module")
def assignments(course):
    return load_assignments(course)


def test_part_fails_if_a_value_is_changed_missing_or_added(assignments, load_classic_vector):
    assert len(assignments) == 16  # Eight exercises, by slug and by key.
    for assignment in assignments.values():
        for part, checker in zip(assignment.exercise.parts, assignment.checkers, strict=True):
            first, *rest = load_classic_vector(assignment.exercise.name, part.number).output
            assert grade_output(part, checker, " ".join(map(str, [first, *rest]))).passed
            for values in ([first + 0.02, *rest], ["NaN", *rest], ["x", *rest], rest, [first, *rest, 0], ["0.00000"]):
                assert not grade_output(part, checker, " ".join(map(str, values))).passed


@pytest.mark.parametrize(
    "slug, part_number, output, expected_status",
    [
        ("support-vector-machines", 2, "0.30000  0.10000 ", Status.PASSED),
        ("support-vector-machines", 2, "1.00000 0.30000 ", Status.WRONG),  # The stub's values.
        ("logistic-regression", 5, "0.76725 ", Status.WRONG),  # The intercept is regularized.
        ("logistic-regression", 5, " ", Status.MISSING),
        ("anomaly-detection-and-recommender-systems", 2, "0.84500 0.71429 ", Status.PASSED),
        ("anomaly-detection-and-recommender-systems", 2, "0.84000 0.71429 ", Status.WRONG),
    ],
)
def test_borderline_output_gets_expected_status(assignments, slug, part_number, output, expected_status):
    part, checker = assignments[slug].exercise.parts[part_number - 1], assignments[slug].checkers[part_number - 1]

    assert grade_output(part, checker, output).status == expected_status
