from grader.classroom.gradebook.attempts import AttemptSource, list_attempts
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.merge import import_roster, remove_student
from grader.classroom.gradebook.policy import set_override
from grader.classroom.gradebook.students import find_student, list_students
from grader.classroom.gradebook.submitters import link_submitter, register_submitters
from tests.support.gradebook import (
    SAMPLE_ROSTER,
    add_graded_attempt,
    make_roster_entry,
    match_to_roster,
    on_both_databases,
)


def test_submitters_with_the_same_name_stay_unmatched_until_linked(connection, roster_student):
    submitters = [Submitter(f"exampleada_{canvas_id}", "exampleada", "canvas", canvas_id) for canvas_id in ("1", "2")]
    assert match_to_roster(connection, *submitters) == [None, None]
    link_submitter(connection, "exampleada_2", roster_student)
    import_roster(connection, [make_roster_entry("8", "Bo")])
    assert match_to_roster(connection, *submitters) == [None, "007"]


@on_both_databases
def test_roster_changes_reassign_attempts_and_overrides(connection, course):
    [submitter] = register_submitters(connection, "ex2", [Submitter("Ada Example", "Ada Example")]).values()
    add_graded_attempt(connection, submitter.student_id, 80, source=AttemptSource.IMPORT, submitter_id=submitter.id)
    set_override(connection, course.find_exercise("ex2"), find_student(connection, "ada example"), 90, "appeal")

    import_roster(connection, SAMPLE_ROSTER)
    grade = get_grades(connection, "ex2")[find_student(connection, "007").id]
    assert (grade.score, grade.attempt.score) == (90, 80)
    assert len(list_students(connection)) == len(SAMPLE_ROSTER)

    import_roster(connection, [make_roster_entry("008", "Ada Example")])
    assert match_to_roster(connection, submitter) == [None]

    remove_student(connection, find_student(connection, "008"))
    assert match_to_roster(connection, submitter) == ["007"]
    assert len(list_attempts(connection)) == 1
    assert len(list_students(connection)) == len(SAMPLE_ROSTER)
