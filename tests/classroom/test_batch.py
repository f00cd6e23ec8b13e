from grader.classroom.batch import BatchImport, ImportStatus
from grader.classroom.class_download import read_downloads
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.results import get_results
from grader.engine.grading import build_error_report, grade_submission
from tests.support.gradebook import SIGMOID_SOURCE, SynchronousPool, load_stored_attempts
from tests.support.samples import write_files


def test_grader_error_is_not_recorded_and_the_next_run_records_one_attempt(course, launcher, tmp_path, database_url):
    exercise = course.find_exercise("ex2")
    failing_pool = SynchronousPool(lambda _, seed: build_error_report(exercise, seed, "no disk"))
    working_pool = SynchronousPool(lambda submission, seed: grade_submission(exercise, submission, seed, launcher))
    download = read_downloads([write_files(tmp_path / "class", {"ada/sigmoid.py": SIGMOID_SOURCE})], exercise)
    results = []

    def run_import(pool, seed=None):
        """Return the ungraded reasons that result."""
        with Gradebook(database_url, create=True) as gradebook:
            batch = BatchImport(gradebook, exercise, download, seed or 1, is_replay=seed is not None)
            batch.grade_submissions(pool, results.append)
            with gradebook.read() as connection:
                return list(get_results(connection, exercise).ungraded_reasons.values())

    [ungraded_reason] = run_import(failing_pool)
    assert "no disk" in ungraded_reason
    assert load_stored_attempts(database_url) == []
    for seed in (None, None, 5):
        assert run_import(working_pool, seed) == []

    assert [result.status for result in results] == [
        ImportStatus.GRADER_ERROR,
        ImportStatus.RECORDED,
        ImportStatus.DUPLICATE,
        ImportStatus.DUPLICATE,
    ]
    assert results[-1].report.seed == 5
    assert len(load_stored_attempts(database_url)) == 1


def test_same_directory_name_under_two_paths_is_two_submitters(course, tmp_path):
    write_files(tmp_path, {f"{name}/sigmoid.py": SIGMOID_SOURCE for name in ("a/john", "a/ada", "b/john", "b/bo")})
    download = read_downloads([tmp_path / "a", tmp_path / "b", tmp_path / "a/../a"], course.find_exercise("ex2"))
    submitter_keys = [submission.submitter_key for submission in download.submissions]
    assert len(set(submitter_keys)) == len(submitter_keys) == 4


def test_path_of_a_single_submission_gives_its_students_key(course, tmp_path):
    write_files(tmp_path, dict.fromkeys(["ada/ex2/sigmoid.py", "bo/ex2/sigmoid.py", "cy.py"], SIGMOID_SOURCE))
    exercise = course.find_exercise("ex2")
    downloads = [read_downloads([tmp_path / path], exercise) for path in ("ada/ex2/sigmoid.py", "bo/ex2", "cy.py")]
    assert [download.submissions[0].submitter_key for download in downloads] == ["ada", "bo", "cy"]
