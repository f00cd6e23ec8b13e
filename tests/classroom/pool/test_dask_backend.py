"""Grading on a Dask cluster, with a real scheduler and workers on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
lazy from distributed import Client

from benchmarks.serving import ServerProcess, create_http_session, enroll_students
from grader.author.scaffold import scaffold_exercise
from grader.classroom.pool.grading_pool import GradingPool
from grader.common.paths import get_builtin_course_directory
from grader.engine.submission.collector import Submission
from tests.support.outages import wait_until
from tests.support.packaging import SAMPLE_SUBMISSIONS
from tests.support.postgres_fixtures import find_free_port
from tests.support.programs import requires_sandbox
from tests.support.samples import build_function_files, build_predict_source, write_files

pytestmark = requires_sandbox

WORKER_COUNT = 2
STARTUP_TIMEOUT_SECONDS = 60


class DaskCluster:
    def __init__(self, directory, exit_stack):
        self._directory, self._exit_stack, self._port = directory, exit_stack, find_free_port()
        self.scheduler_address = f"tcp://127.0.0.1:{self._port}"
        self.worker_processes = []

    def start_scheduler(self):
        self.scheduler_process = self._start_process("scheduler", "--port", str(self._port))

    def start_worker(self, thread_count=1):
        options = "--nthreads", str(thread_count), "--no-nanny"
        self.worker_processes.append(self._start_process("worker", self.scheduler_address, *options))

    def kill_workers(self):
        while self.worker_processes:
            self.worker_processes.pop().kill()

    def _start_process(self, *arguments):
        network_options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *network_options]
        process = subprocess.Popen(command, cwd=self._directory, stderr=subprocess.DEVNULL)
        self._exit_stack.enter_context(process)
        self._exit_stack.callback(process.terminate)
        return process


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as exit_stack:
        cluster = DaskCluster(tmp_path, exit_stack)
        cluster.start_scheduler()
        for _ in range(WORKER_COUNT):
            cluster.start_worker()
        with Client(cluster.scheduler_address, timeout=STARTUP_TIMEOUT_SECONDS) as client:
            client.wait_for_workers(WORKER_COUNT, STARTUP_TIMEOUT_SECONDS)
        yield cluster


def parse_scores(json_lines):
    return {report["student"]: report["score"] for report in map(json.loads, json_lines)}


def test_server_outlives_its_scheduler(tmp_path, cluster, correct_files):
    [credentials] = enroll_students(tmp_path / "gradebook.db", 1)
    with ServerProcess(tmp_path, "--scheduler", cluster.scheduler_address) as server, create_http_session() as session:
        cluster.scheduler_process.terminate()
        cluster.scheduler_process.wait()
        cluster.kill_workers()
        wait_until(lambda: session.get(f"{server.url}/health").status_code == 503)
        assert server.submit(credentials, correct_files, wait_seconds=0).status_code == 202

        cluster.start_scheduler()
        cluster.start_worker()

        wait_until(lambda: "Graded attempt 1: ex2, 100/100" in server.log)
        assert session.get(f"{server.url}/health").json() == {"status": "ok", "waiting": 0}
    assert "is unreachable" in server.log
    assert "Traceback" not in server.log


def test_pool_reports_outages_keeps_its_jobs_and_grows_with_the_cluster(course, cluster, correct_files, caplog):
    with GradingPool(course, scheduler=cluster.scheduler_address) as pool:
        cluster.kill_workers()
        wait_until(lambda: "has no workers" in caplog.text)
        future = pool.submit("ex2", Submission(correct_files), 1)
        cluster.scheduler_process.kill()
        wait_until(lambda: "is unreachable" in caplog.text)
        assert (pool.jobs, future.done()) == (0, False)

        cluster.start_scheduler()
        cluster.start_worker(thread_count=WORKER_COUNT + 1)

        assert future.result(STARTUP_TIMEOUT_SECONDS).score == 100
        wait_until(lambda: pool.jobs == WORKER_COUNT + 1)


def test_cluster_that_loses_a_worker_gives_the_same_scores_as_one_process(run_grader, tmp_path, cluster, postgres_url):
    slow_files = build_function_files(predict=build_predict_source("import time; time.sleep(0.02)"))
    reading_files = build_function_files(
        predict=build_predict_source(f"open('{get_builtin_course_directory()}/ex2/reference.py')")
    )
    submissions = {
        **SAMPLE_SUBMISSIONS,
        "reader": (reading_files, 95),
        **{f"slow{index}": (slow_files, 100) for index in range(14)},
    }
    for student, (files, _) in submissions.items():
        write_files(tmp_path / "class" / student, files)
    expected_scores = {student: score for student, (_, score) in submissions.items()}
    grade_arguments = ["grade", "ex2", "class", "--json"]
    assert parse_scores(run_grader(*grade_arguments, "--jobs", 1).stdout.splitlines()) == expected_scores

    cluster_options = ["--scheduler", cluster.scheduler_address, "--db", postgres_url]
    command = [sys.executable, "-m", "grader", *grade_arguments, *cluster_options]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as grading_process:
        first_lines = [grading_process.stdout.readline() for _ in range(7)]
        cluster.worker_processes[0].kill()
        assert parse_scores([*first_lines, *grading_process.stdout]) == expected_scores

    _, *exported_rows = run_grader("export", "ex2", "--db", postgres_url).stdout.splitlines()
    assert len(exported_rows) == len(expected_scores)


def test_cluster_grades_with_a_course_that_changed_after_its_workers_loaded_it(run_grader, tmp_path, cluster):
    scaffold_exercise(tmp_path / "course", "lab")
    source = "def rowMeans(X):\n    return X.mean(axis=1)"
    write_files(tmp_path / "class", {f"student{index}/lab.py": source for index in range(8)})
    options = ["--course", "course", "--scheduler", cluster.scheduler_address, "--json"]
    first_reports = list(map(json.loads, run_grader("grade", "lab", "class", *options).stdout.splitlines()))
    write_files(tmp_path, {"course/lab/reference.py": 'def rowMeans(X):\n    """Sums."""\n    return X.sum(axis=1)'})

    second_reports = list(map(json.loads, run_grader("regrade", "lab", *options).stdout.splitlines()))

    assert [report["score"] for report in first_reports + second_reports] == [100] * 8 + [0] * 8
    assert len({report["fingerprint"] for report in first_reports + second_reports}) == 2
