"""Benchmark `grader serve` on loopback: a burst of submissions, a crash during one, idle latency, and page times."""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import requests

from benchmarks.common import generate_solution, install_grader, measure_interleaved, print_row
from benchmarks.serving import Credentials, ServerProcess, enroll_students, load_attempts
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.dates import SECONDS_PER_DAY
from grader.classroom.gradebook.policy import Policy, set_policy
from grader.course.catalog import Course
from grader.engine.submission.collector import Submission
from grader.report import Report

COURSE = Course()
BURST_STUDENT_COUNT = 1000
BURST_DURATION_SECONDS = 20
BURST_TIMEOUT_SECONDS = 300
ATTEMPTS_PER_EXERCISE = 3


class BurstResult(NamedTuple):
    attempt_id: int
    latency_seconds: float


def benchmark_burst(directory: Path, python: Path, *, crash_halfway: bool = False) -> None:
    """Each student sends a distinct solution on their own connection and waits for the report. 30% are wrong."""
    exercise = COURSE.find_exercise("ex2")
    all_credentials = enroll_students(directory / "gradebook.db", BURST_STUDENT_COUNT)
    has_mistake = [index % 10 < 3 for index in range(BURST_STUDENT_COUNT)]
    solutions = [
        generate_solution(exercise, index, has_mistake=has_mistake[index]) for index in range(BURST_STUDENT_COUNT)
    ]

    def submit_until_graded(index: int, scheduled_time: float) -> BurstResult:
        while time.perf_counter() < start_time + BURST_TIMEOUT_SECONDS:
            with suppress(requests.RequestException):  # Like the client, retry with the same idempotency key.
                body = server.submit(all_credentials[index], solutions[index], key="once").json()
                if body["report"]:
                    assert (body["report"]["score"] < 100) == has_mistake[index]
                    return BurstResult(body["attempt"], time.perf_counter() - scheduled_time)
            time.sleep(1)
        raise TimeoutError

    with ServerProcess(directory, python=python) as server, ThreadPoolExecutor(BURST_STUDENT_COUNT + 1) as executor:
        start_time, futures = time.perf_counter(), []
        for index in range(BURST_STUDENT_COUNT):
            scheduled_time = start_time + index * BURST_DURATION_SECONDS / BURST_STUDENT_COUNT
            time.sleep(max(0, scheduled_time - time.perf_counter()))
            futures.append(executor.submit(submit_until_graded, index, scheduled_time))
            if crash_halfway and index == BURST_STUDENT_COUNT // 2:
                executor.submit(server.crash_and_restart)
        results = [future.result() for future in futures]
        elapsed_seconds = time.perf_counter() - start_time

    attempts = load_attempts(directory / "gradebook.db")
    graded_ids = {attempt.id for attempt in attempts if attempt.score is not None}
    lost_count = len({result.attempt_id for result in results} - graded_ids)
    duplicate_count = sum(count - 1 for count in Counter(attempt.student_id for attempt in attempts).values())
    latencies = [result.latency_seconds for result in results]
    label = f"{BURST_STUDENT_COUNT:,} in {BURST_DURATION_SECONDS} s"
    if crash_halfway:
        label += ", killed halfway"
    print_row("Run", "Graded", "Lost", "Duplicated", "Last report, s", "Median latency, s", "Maximum, s")
    print_row(
        label,
        len(graded_ids),
        lost_count,
        duplicate_count,
        elapsed_seconds,
        statistics.median(latencies),
        max(latencies),
    )


def benchmark_idle_latency(directory: Path, python: Path) -> None:
    """Measure the time from opening a connection to receiving the report, on an otherwise idle server."""
    all_credentials = enroll_students(directory / "gradebook.db", len(COURSE.exercise_names))
    print_row("Round trip, ms", "First", "Median of the next 20")
    with ServerProcess(directory, python=python) as server:
        for credentials, exercise in zip(all_credentials, COURSE.exercises):
            latencies_ms = []
            for files in [generate_solution(exercise, index) for index in range(21)]:
                start_time = time.perf_counter()
                response = server.submit(credentials, files, exercise=exercise.name)
                latencies_ms.append(1e3 * (time.perf_counter() - start_time))
                assert response.json()["report"]["score"] == exercise.max_score
            print_row(exercise.name, round(latencies_ms[0]), round(statistics.median(latencies_ms[1:])))


def benchmark_pages(directory: Path, python: Path) -> None:
    """Measure each page at the end of a term: ATTEMPTS_PER_EXERCISE attempts per student, 10% of them late."""
    paths = ["class", "class?find=student+2", "class/ex2", "students/1", "students/1/ex2", "attempts/1", "health"]
    paths += ["class/ex2/parts/1", "class/ex2/similar", "status", "status?exercise=ex2", "log", "roster", "imports"]
    paths += ["term", "term/ex2", "staff"]
    paths += [f"export?exercise=ex2&format={name}" for name in ("csv", "xlsx", "json", "canvas", "moodle")]
    paths += [f"export?format={name}" for name in ("csv", "xlsx", "json")]
    columns = []
    for student_count in (30, 1000, 10_000):
        server_directory = directory / str(student_count)
        server_directory.mkdir()
        all_credentials = enroll_students(server_directory / "gradebook.db", student_count)
        with ServerProcess(server_directory, python=python) as server:
            _populate_gradebook(server, all_credentials)
            session = server.sign_in()
            actions = [partial(_fetch_page, session, f"{server.url}/{path}") for path in paths]
            round_count = 5 if student_count < 10_000 else 1
            columns.append([round(1e3 * duration) for duration in measure_interleaved(actions, round_count)])
    print_row("ms", "30", "1,000", "10,000")
    for path, *cells in zip(paths, *columns):
        print_row(f"/{path}", *cells)


def _fetch_page(session: requests.Session, url: str) -> None:
    assert session.get(url, allow_redirects=False).status_code == 200


def _populate_gradebook(server: ServerProcess, all_credentials: list[Credentials]) -> None:
    """Grade eight solutions to each exercise, and give every student attempts with a random choice of those reports."""
    rng, due_at = random.Random(0), time.time()
    for credentials, exercise in zip(all_credentials, COURSE.exercises):
        responses = [
            server.submit(
                credentials, generate_solution(exercise, index, has_mistake=index > 1), exercise=exercise.name
            )
            for index in range(8)
        ]
        reports = [Report.from_dict(response.json()["report"]) for response in responses]
        with Gradebook(server.directory / "gradebook.db") as gradebook, gradebook.write() as connection:
            set_policy(connection, exercise.name, Policy(due_at=due_at, penalty=10))
            for attempt_index in range(ATTEMPTS_PER_EXERCISE):
                attempts = [
                    NewAttempt(
                        student_id=student_id,
                        exercise=exercise.name,
                        idempotency_key=f"{exercise.name} {attempt_index}",
                        source=AttemptSource.CLIENT,
                        seed=student_id,
                        received_at=due_at + SECONDS_PER_DAY * rng.uniform(-9, 1),
                        submission=Submission({}),
                        report=rng.choice(reports),
                    )
                    for student_id in range(1, len(all_credentials) + 1)
                ]
                add_attempts(connection, attempts)


def main() -> None:
    """Run the benchmarks that the arguments name, or all of them."""
    benchmarks: dict[str, Callable[[Path, Path], None]] = {
        "burst": benchmark_burst,
        "crash": partial(benchmark_burst, crash_halfway=True),
        "latency": benchmark_idle_latency,
        "pages": benchmark_pages,
    }
    python = install_grader() / "python"
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as directory:
            benchmarks[name](Path(directory), python)


if __name__ == "__main__":
    main()
