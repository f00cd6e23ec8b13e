"""The progress file, and the choice of the next exercise."""

import pytest

from grader.errors import GraderError
from grader.learner.progress import ExerciseProgress, ProgressStore, find_next_exercise
from grader.report import Status
from tests.support.reports import build_report
from tests.support.samples import write_files


def get_ex2_summary(workspace, course):
    [summary] = [row for row in ProgressStore(workspace).summarize_course(course) if row.exercise.name == "ex2"]
    return summary


def test_version_1_file_is_read(tmp_path, course):
    document = '{"version": 1, "exercises": {"ex2": {"2": {"status": "wrong", "best": 30}}}}'
    write_files(tmp_path, {".grader/progress.json": document})

    assert get_ex2_summary(tmp_path, course) == (course.find_exercise("ex2"), 30, True, "sigmoid", 30, None)


def test_lower_score_does_not_replace_best_score(tmp_path, course):
    ProgressStore(tmp_path).record_report(build_report(5, Status.PASSED))
    ProgressStore(tmp_path).record_report(build_report(0, Status.WRONG))

    assert get_ex2_summary(tmp_path, course).best_score == 5


def test_practice_and_submitted_scores_are_kept_apart(tmp_path, course):
    ProgressStore(tmp_path).record_report(build_report(5, Status.PASSED))
    ProgressStore(tmp_path).record_report(build_report(0, Status.WRONG), is_submitted=True)

    row = get_ex2_summary(tmp_path, course).to_dict()

    assert (row["score"], row["practice_score"], row["submitted_score"]) == (5, 5, 0)


def test_grader_error_is_not_recorded(tmp_path):
    ProgressStore(tmp_path).record_report(build_report(0, Status.GRADER_ERROR))

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("document", "expected_message"),
    [("{", "is corrupt"), ('{"version": 1, "exercises": []}', "is corrupt"), ('{"version": 2}', "later release")],
)
def test_unreadable_file_is_reported_and_not_overwritten(tmp_path, document, expected_message):
    write_files(tmp_path, {".grader/progress.json": document})

    with pytest.raises(GraderError, match=expected_message):
        ProgressStore(tmp_path).record_report(build_report(5, Status.PASSED))

    assert (tmp_path / ".grader/progress.json").read_text() == document


@pytest.mark.parametrize(
    ("states", "expected_index"),
    [
        (["new", "new"], 0),
        (["new", "finished", "new"], 2),
        (["finished", "new", "started"], 2),
        (["new", "finished"], 0),
        (["finished", "finished"], None),
    ],
)
def test_next_exercise_continues_from_where_the_learner_started(course, states, expected_index):
    summaries = [
        ExerciseProgress(exercise, 0, is_started=state != "new", next_function=None if state == "finished" else "f")
        for exercise, state in zip(course.exercises, states)
    ]

    assert find_next_exercise(summaries) == (None if expected_index is None else summaries[expected_index])
