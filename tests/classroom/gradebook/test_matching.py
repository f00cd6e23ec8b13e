import pytest

from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.merge import import_roster
from tests.support.gradebook import SAMPLE_ROSTER, match_to_roster


@pytest.mark.parametrize(
    ("submitter", "expected_display_id"),
    [
        (Submitter("007", "007"), "007"),
        (Submitter("07", "07"), None),
        *[
            (Submitter(name, name), "007")
            for name in ("ADA@example.org", "ada", "Example, Ada", "ex2-ada-ex", "007_Ada_Example")
        ],
        (Submitter("7_Ada_Example", "7_Ada_Example"), None),
        (Submitter("Li Wei", "Li Wei"), None),
        (Submitter("vandijkzoe_55", "vandijkzoe", "canvas", "55"), "7"),
        (Submitter("other_7", "other", "canvas", "7"), None),
        (Submitter("weili_102", "weili", "canvas", "102"), "S2"),
        (Submitter("Li Wei_41", "Li Wei", "moodle", "41"), "S1"),
        (Submitter("Participant_42", "Participant", "moodle", "42"), "S2"),
        (Submitter("Team A_41", "Team A", "moodle", "41"), None),
        (Submitter("zoe", "Z. van Dijk", "blackboard", "zoe"), "7"),
    ],
    ids=lambda value: getattr(value, "submitter_key", ""),
)
def test_submitter_matches_the_expected_student(connection, submitter, expected_display_id):
    import_roster(connection, SAMPLE_ROSTER)
    assert match_to_roster(connection, submitter) == [expected_display_id]
