"""A builder of class results, for tests of the LMS grade files."""

from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.merge import import_roster
from grader.classroom.results import get_results
from grader.classroom.roster.reader import read_roster
from tests.support.downloads import EX2


def build_results(roster_path, scores_by_name):
    """Return ex2's results for the students in `roster_path`. Those in `scores_by_name` have a grade."""
    with Gradebook(roster_path.with_name("gradebook.db"), create=True) as gradebook, gradebook.write() as connection:
        import_roster(connection, read_roster(roster_path).entries)
        results = get_results(connection, EX2)
    for student in results.students:
        if student.name in scores_by_name:
            results.grades[student.id] = create_grade(scores_by_name[student.name])
    return results


def create_grade(score, days_late=0, penalty=0):
    return Grade(score=score, attempt=None, attempt_count=1, days_late=days_late, penalty=penalty, override=None)
