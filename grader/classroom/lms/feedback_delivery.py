"""Which of the files in a feedback archive an LMS will deliver."""

import re

from grader.classroom.gradebook.matching import Submitter
from grader.classroom.lms.filename import Lms
from grader.classroom.results import Results

# An LMS ignores a file unless its name has these ids: Canvas's user and upload, and Moodle's participant or group.
_REQUIRED_ID_PATTERNS = {
    Lms.CANVAS: re.compile(r"(_\d+|anon_[A-Za-z0-9]{5})_\d+_$"),
    Lms.MOODLE: re.compile(r"_\d+_assignsubmission_"),
}
_CAUSES = {
    Lms.CANVAS: "they uploaded no file to the assignment, as with a text entry",
    Lms.MOODLE: "they are in the default group, or submitted nothing there",
}


def find_lms_submitter(results: Results, student_id: int) -> Submitter | None:
    """Return the submitter whose file name prefix addresses the student's feedback."""
    return next((submitter for submitter in reversed(results.submitters.get(student_id, [])) if submitter.lms), None)


def get_feedback_prefix(submitter: Submitter) -> str:
    prefix = submitter.feedback_filename_prefix
    if submitter.lms == Lms.CANVAS:
        # Canvas takes the first two numbers as the ids, so the 1 in team_1_101_9001_ must not stand alone.
        return re.sub(r"_(?=\d+(?:_LATE|_late)?_\d+_\d+_$)", "", prefix)
    return prefix


def list_delivery_warnings(results: Results) -> list[str]:
    """Name the students whose feedback files will be dropped by an LMS that the submissions came from."""
    submitters = {
        student: find_lms_submitter(results, student.id)
        for student in results.students
        if student.id in results.grades or student.id in results.submitters
    }
    used_lms_names = {submitter.lms for submitter in submitters.values() if submitter}
    warnings = []
    for lms, id_pattern in _REQUIRED_ID_PATTERNS.items():
        display_ids = [
            student.display_id
            for student, submitter in submitters.items()
            if not submitter or (submitter.lms == lms and not id_pattern.search(submitter.feedback_filename_prefix))
        ]
        if display_ids and lms in used_lms_names:
            warnings.append(
                f"{lms.display_name} will not deliver the feedback files of {', '.join(display_ids)}: {_CAUSES[lms]}. "
                "Attach each by hand."
            )
    return warnings
