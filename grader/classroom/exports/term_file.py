"""One Canvas or Moodle file that has a column for every open assignment, and one for the total."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from grader.classroom.gradebook.grades import Grade
from grader.classroom.gradebook.matching import Submitter
from grader.classroom.gradebook.students import Student
from grader.classroom.lms import canvas, moodle
from grader.classroom.lms.filename import Lms
from grader.classroom.lms.grade_file import GradeColumn, GradeFile
from grader.classroom.results import Results
from grader.classroom.term_grades import TermGrades
from grader.common.formatting import format_count
from grader.course.catalog import Course
from grader.errors import GraderError

TOTAL_HEADING = "Term total"


def parse_column_headings(course: Course, texts: Sequence[str]) -> dict[str, str]:
    """Parse values such as `ex2=Homework 2` into headings by exercise name."""
    headings = {}
    for text in texts:
        query, _, heading = text.partition("=")
        if not heading.strip():
            raise GraderError(f"With no exercise named, write --column as EXERCISE=HEADING, not {text!r}.")
        headings[course.find_exercise(query).name] = heading.strip()
    return headings


def build_term_file(
    lms: Lms,
    term: TermGrades,
    exercise_results: list[Results],
    students: list[Student],
    template: Path | None,
    headings: Mapping[str, str],
    undecided_ids: Collection[int],
) -> GradeFile:
    """`headings` has the LMS's title for each exercise whose title is not its name.

    The students in `undecided_ids` get no total, because it would count their ungraded work as 0.
    """
    columns = [
        GradeColumn(
            heading=headings.get(entry.exercise.name, entry.exercise.name),
            max_score=entry.max_score,
            scores={student_id: grade.score for student_id, grade in entry.grades.items()},
            excused_ids=entry.excusals.keys(),
        )
        for entry in term.exercises
        if entry.assignment and entry.assignment.is_open_at(term.now)
    ]
    if not columns:
        raise GraderError("No assignment has opened yet, so there is nothing to export. `grader assign` lists them.")
    submitters: dict[int, list[Submitter]] = {}
    for results in exercise_results:
        for student_id, student_submitters in results.submitters.items():
            submitters.setdefault(student_id, []).extend(student_submitters)
    percents = {student.id: term.compute_total(student.id).percent for student in students}
    totals = {
        student_id: percent
        for student_id, percent in percents.items()
        if percent is not None and student_id not in undecided_ids
    }
    total_column = GradeColumn(TOTAL_HEADING, 100, totals)
    # The LMS modules identify the students who have a grade in a Results.
    listed_ids = percents.keys() & {
        *totals,
        *(key for column in columns for key in (*column.scores, *column.excused_ids)),
    }
    listing = exercise_results[0]._replace(
        students=students, submitters=submitters, grades=dict.fromkeys(listed_ids, Grade(0))
    )

    if template and lms is Lms.CANVAS:
        return canvas.fill_term_template(listing, template, columns, total_column)
    if template:
        raise GraderError("A Moodle worksheet covers one assignment. Name its exercise, or omit --template.")
    build_file = canvas.build_term_file if lms is Lms.CANVAS else moodle.build_term_file
    text, warnings = build_file(listing, [*columns, total_column])
    if blank_count := sum(len(listed_ids - {*column.scores, *column.excused_ids}) for column in columns):
        warnings.append(
            f"The file has no score in {format_count(blank_count, 'cell')}. Importing it can erase a grade that was "
            f"entered there in {lms.display_name}, so check the preview."
        )
    if lms is Lms.MOODLE and any(listed_ids.intersection(column.excused_ids) for column in columns):
        warnings.append("An excused grade is blank, because Moodle's import cannot excuse it. The total omits it.")
    return GradeFile(text, warnings)
