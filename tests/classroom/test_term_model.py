"""Random sequences of operations give the same grades and totals as a model that shares no code with the grader."""

import random
import uuid
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

import pytest

from grader.classroom.gradebook.adjustments import Adjustment, add_adjustment, void_adjustment
from grader.classroom.gradebook.assignments import Assignment, TermPolicy, set_assignment, set_term_policy
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts, get_attempt
from grader.classroom.gradebook.corrections import restore_attempt, void_attempt
from grader.classroom.gradebook.grades import get_grades
from grader.classroom.gradebook.merge import import_roster
from grader.classroom.gradebook.policy import (
    AttemptSelection,
    Policy,
    set_excusal,
    set_extension,
    set_override,
    set_policy,
)
from grader.classroom.gradebook.students import list_students
from grader.classroom.student_term import get_student_term
from grader.classroom.term_grades import get_term_grades
from grader.engine.submission.collector import Submission
from grader.report import PartResult, Report, Status
from tests.support.gradebook import DUE_AT, make_roster_entry, on_both_databases

DAY = 86400
PART_POINTS = {"a": [20, 30, 50], "b": [10, 10, 20], "c": [5, 25, 30], "d": [40, 40, 20]}
EXERCISES = {name: SimpleNamespace(name=name, max_score=sum(points)) for name, points in PART_POINTS.items()}
NOW = DUE_AT + 100 * DAY


class Model:
    """Times are whole hours after DUE_AT, and scores are exact fractions."""

    def __init__(self, student_ids):
        self.slip_days = self.drop_lowest = 0
        self.weights = dict.fromkeys(EXERCISES, 1)
        self.policies = {}
        self.records = {
            (student_id, name): SimpleNamespace(
                attempts=[], extra_days=0, adjustments=[], override=None, is_excused=False
            )
            for student_id in student_ids
            for name in EXERCISES
        }

    def get_due_hour(self, student_id, name):
        return self.policies[name].due_hour + 24 * self.records[student_id, name].extra_days

    def evaluate_attempt(self, student_id, name, attempt, balance):
        """Try every number of slip days, and spend the fewest that give the most credit."""
        record, policy = self.records[student_id, name], self.policies[name]
        days_late = max(0, -((self.get_due_hour(student_id, name) - attempt.hour) // 24))
        points = 0
        for index, (is_passed, part_points) in enumerate(zip(attempt.passes, PART_POINTS[name])):
            changes = [change.points for change in record.adjustments if change.part_number == index + 1]
            credit = part_points if is_passed else sum(change for change in changes if change > 0)
            points += max(0, credit + sum(change for change in changes if change < 0))
        points = min(points, sum(PART_POINTS[name]))
        options = range(1 if record.is_excused or record.override is not None else balance + 1)
        fractions = [max(0, 1 - Fraction(policy.penalty * max(0, days_late - spent), 100)) for spent in options]
        if policy.cutoff is not None and days_late > policy.cutoff:
            fractions = [0]
        spent = fractions.index(max(fractions)) if points else 0
        return SimpleNamespace(
            score=points * max(fractions),
            spent=spent,
            days_late=days_late,
            has_credit=max(fractions) > 0,
            order=(attempt.hour, attempt.id),
        )

    def compute_scores(self, student_id):
        scores, balance = {}, self.slip_days
        for name in sorted(EXERCISES, key=lambda name: (self.get_due_hour(student_id, name), name)):
            record = self.records[student_id, name]
            values = [
                self.evaluate_attempt(student_id, name, item, balance) for item in record.attempts if not item.is_voided
            ]
            if self.policies[name].selection == "best":
                values.sort(key=lambda value: (value.score, -value.days_late, value.order))
            else:
                values.sort(key=lambda value: (value.has_credit, value.order))
            extra_points = sum(change.points for change in record.adjustments if change.part_number is None)
            if values:
                scores[name] = max(0, values[-1].score + extra_points)
                balance -= values[-1].spent
            elif extra_points > 0:
                scores[name] = extra_points
            if record.override is not None:
                scores[name] = record.override
        return scores, balance

    def compute_percent(self, student_id, scores):
        grades = [
            (Fraction(scores.get(name, 0)) / sum(PART_POINTS[name]), weight)
            for name, weight in self.weights.items()
            if weight and not self.records[student_id, name].is_excused
        ]
        for _ in range(min(self.drop_lowest, len(grades) - 1)):
            grades.remove(min(grades, key=lambda grade: (grade[0], -grade[1])))
        if not grades:
            return None
        return float(
            min(100, 100 * sum(share * weight for share, weight in grades) / sum(weight for _, weight in grades))
        )


class RandomOperations:
    """Each operation changes the gradebook and the model alike."""

    def __init__(self, connection, model, rng):
        self.connection, self.model, self.rng = connection, model, rng

    def submit_attempt(self, student, name, record):
        # The server's ids increase with time, so each exercise's attempts are added in order.
        hour = record.attempts[-1].hour if record.attempts else self.model.policies[name].due_hour - 30
        hour += self.rng.choice([0, 6, 24, 30, 54, 70])
        passes = [self.rng.random() < 0.6 for _ in PART_POINTS[name]]
        parts = [
            PartResult(
                index + 1, "Part", "f", points if is_passed else 0, points, Status.PASSED if is_passed else Status.WRONG
            )
            for index, (is_passed, points) in enumerate(zip(passes, PART_POINTS[name]))
        ]
        report, received_at = Report(name, "Title", 1, parts, []), DUE_AT + 3600 * hour
        attempt = NewAttempt(
            student.id, name, uuid.uuid4().hex, AttemptSource.CLIENT, 1, received_at, Submission({}), report
        )
        [attempt_id] = add_attempts(self.connection, [attempt])
        record.attempts.append(SimpleNamespace(id=attempt_id, hour=hour, passes=passes, is_voided=False))

    def toggle_void(self, student, name, record):
        if record.attempts:
            attempt = self.rng.choice(record.attempts)
            (restore_attempt if attempt.is_voided else void_attempt)(
                self.connection, get_attempt(self.connection, attempt.id)
            )
            attempt.is_voided = not attempt.is_voided

    def change_deadline(self, student, name, record):
        policy = self.model.policies[name] = SimpleNamespace(
            due_hour=24 * self.rng.randrange(4),
            penalty=self.rng.choice([0, 10, 25, 60, 100]),
            cutoff=self.rng.choice([None, None, None, 0, 2]),
            selection=self.rng.choice(["best", "best", "latest"]),
        )
        due_at = DUE_AT + 3600 * policy.due_hour
        set_policy(
            self.connection,
            name,
            Policy(due_at, "UTC", policy.penalty, 0, policy.cutoff, AttemptSelection(policy.selection)),
        )

    def change_extension(self, student, name, record):
        record.extra_days = self.rng.randrange(4)
        set_extension(self.connection, EXERCISES[name], student, None)
        if record.extra_days:
            set_extension(self.connection, EXERCISES[name], student, f"{record.extra_days}d")

    def change_adjustments(self, student, name, record):
        if record.adjustments and self.rng.random() < 0.3:
            void_adjustment(self.connection, name, student.id, record.adjustments.pop(0))
        else:
            points, part_number = self.rng.choice([-15, -3, 2, 5, 20]), self.rng.choice([None, 1, 2, 3])
            record.adjustments.append(Adjustment(points, uuid.uuid4().hex, part_number))
            add_adjustment(self.connection, name, student.id, record.adjustments[-1])

    def change_override(self, student, name, record):
        record.override = self.rng.choice([None, None, 0, 33])
        set_override(self.connection, EXERCISES[name], student, record.override, "appeal")

    def change_excusal(self, student, name, record):
        record.is_excused = self.rng.random() < 0.4
        set_excusal(self.connection, name, student, "" if record.is_excused else None)

    def change_term(self, student, name, record):
        self.model.slip_days, self.model.drop_lowest = self.rng.randrange(6), self.rng.choice([0, 0, 1, 2, 5])
        self.model.weights[name] = self.rng.choice([0, 1, 2, 7])
        set_term_policy(self.connection, TermPolicy(self.model.slip_days, self.model.drop_lowest))
        set_assignment(self.connection, name, Assignment(weight=self.model.weights[name]))

    def apply_operation(self, student):
        name = self.rng.choice(list(EXERCISES))
        weights = {
            self.submit_attempt: 14,
            self.change_adjustments: 5,
            self.toggle_void: 2,
            self.change_extension: 2,
            self.change_deadline: 1,
            self.change_override: 1,
            self.change_excusal: 1,
            self.change_term: 1,
        }
        [operation] = self.rng.choices(list(weights), list(weights.values()))
        operation(student, name, self.model.records[student.id, name])


def compare_with_model(connection, model, students, rng, coverage):
    exercises = list(EXERCISES.values())
    term = get_term_grades(connection, exercises, NOW)
    sampled_student, sampled_name = rng.choice(students), rng.choice(list(EXERCISES))
    for student in students:
        expected_scores, expected_balance = model.compute_scores(student.id)
        expected_percent = pytest.approx(model.compute_percent(student.id, expected_scores), abs=0.0051)
        expected_scores = {name: float(score) for name, score in expected_scores.items()}
        grades = {
            entry.exercise.name: entry.grades[student.id] for entry in term.exercises if student.id in entry.grades
        }
        assert {name: grade.score for name, grade in grades.items()} == expected_scores
        assert term.compute_total(student.id).percent == expected_percent
        for grade in grades.values():
            coverage.update(
                field for field in ("slip_days", "penalty", "adjustment_points", "override") if getattr(grade, field)
            )
        if student == sampled_student:
            student_term = get_student_term(connection, exercises, student, NOW)
            assert {name: status.grade for name, status in student_term.statuses.items() if status.grade} == grades
            assert (student_term.remaining_slip_days, student_term.total.percent) == (
                expected_balance,
                expected_percent,
            )
            assert get_grades(connection, sampled_name).get(student.id) == grades.get(sampled_name)


def run_random_term(connection, seed):
    rng, coverage = random.Random(seed), Counter()
    import_roster(connection, [make_roster_entry(f"s{index}", f"Student {index}") for index in range(12)])
    students = list_students(connection)
    model = Model([student.id for student in students])
    operations = RandomOperations(connection, model, rng)
    for name in EXERCISES:
        operations.change_deadline(None, name, None)
        operations.change_term(None, name, None)
    for _ in range(12):
        for _ in range(25):
            operations.apply_operation(rng.choice(students))
        compare_with_model(connection, model, students, rng, coverage)
    return coverage


@pytest.mark.parametrize("seed", range(1, 7))
def test_grades_and_totals_match_the_model(connection, seed):
    coverage = run_random_term(connection, seed)

    assert coverage.keys() == {"slip_days", "penalty", "adjustment_points", "override"}


@on_both_databases
def test_both_databases_match_the_model(connection, database_url):
    assert run_random_term(connection, seed=0).total() > 100
