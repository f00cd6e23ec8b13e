import pytest

from grader.classroom.gradebook.students import Student
from grader.classroom.student_search import search_students

STUDENTS = [
    Student(1, "s1", "Zoë García", "zg@example.org", "Sec A", None, "{}"),
    Student(2, "s2", "Ana García", "ag@example.org", "Sec B", None, "{}"),
    Student(3, "s3", "Søren O\N{RIGHT SINGLE QUOTATION MARK}Brien", "so@example.org", "Sec 1", None, "{}"),
    Student(4, "s4", "李明", "lm@example.org", "Sec 10", None, "{}"),
]


@pytest.mark.parametrize(
    ("query", "expected_ids"),
    [
        ("", [1, 2, 3, 4]),
        ("Sec A", [1]),
        ("sec 1", [3]),
        ("garcia", [1, 2]),
        ("garcia sec a", [1]),
        ("Zoe", [1]),
        ("O'Brien", [3]),
        ("obrien sor", [3]),
        ("ag@example.org", [2]),
        ("李", [4]),
        ("%", []),
    ],
)
def test_search_finds_exactly_the_matching_students(query, expected_ids):
    assert [student.id for student in search_students(STUDENTS, query)] == expected_ids
