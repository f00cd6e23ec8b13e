"""The overhead of Dask: one class graded by local processes, then by as many Dask workers on loopback."""

import logging
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from distributed import LocalCluster

from benchmarks.common import measure_seconds, print_row, run_command, write_submissions
from grader.course.catalog import Course


def benchmark_cluster(working_directory: Path, student_count: int = 1000) -> None:
    exercise = Course().find_exercise("ex2")
    class_directory = write_submissions(working_directory / "class", exercise, student_count, mistake_fraction=0.3)
    with LocalCluster(
        n_workers=os.process_cpu_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
    ) as cluster:
        print_row(f"{student_count:,} submissions", "Seconds", "Gradebook, MB")
        for backend_name, options in {"cores": [], "cluster": ["--scheduler", cluster.scheduler_address]}.items():
            database_path = working_directory / f"{backend_name}.db"
            command = [sys.executable, "-m", "grader", "grade", "ex2", class_directory, "--db", database_path, *options]
            elapsed_seconds = measure_seconds(partial(run_command, command))
            print_row(backend_name, elapsed_seconds, database_path.stat().st_size / 1e6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        benchmark_cluster(Path(temporary_directory))
