"""Latency of `submit.py` and its `--watch` mode, relative to `import numpy` and to a script with the same calls.

python -m benchmarks.learner [EXERCISE]...
"""

import json
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.common import (
    ENVIRONMENT,
    generate_solution,
    install_grader,
    measure_interleaved,
    measure_peak_megabytes,
    print_row,
    run_command,
    write_files,
)
from grader.course.catalog import Course, Exercise
from grader.engine.answer_key import build_answer_key

BASELINE_SCRIPT = """
import importlib, pickle
for function_name, calls in pickle.load(open("calls.pickle", "rb")):
    for args in calls:
        getattr(importlib.import_module(function_name), function_name)(*args)
"""


def benchmark_submit(python: Path, workspace_directory: Path, exercises: Sequence[Exercise]) -> None:
    print_row("Exercise", "ms", "x import numpy", "x baseline script", "With a mistake, x import numpy", "MB")
    for exercise in exercises:
        correct_directory = write_files(workspace_directory / "solutions" / exercise.name, generate_solution(exercise))
        incorrect_directory = write_files(
            workspace_directory / "incorrect" / exercise.name, generate_solution(exercise, has_mistake=True)
        )
        calls = [
            (group.function_name, [call.args for call in group.calls])
            for group in build_answer_key(exercise, random.randrange(10**9))
        ]
        (correct_directory / "calls.pickle").write_bytes(pickle.dumps(calls))
        submit_command = [python, "submit.py", exercise.name]
        submit_correct_solution = partial(
            run_command, [*submit_command, "--fail-under", "100"], cwd=workspace_directory
        )
        actions = [
            submit_correct_solution,
            partial(run_command, [python, "-c", "import numpy"]),
            partial(run_command, [python, "-c", BASELINE_SCRIPT], cwd=correct_directory),
            partial(run_command, [*submit_command, "--solutions", incorrect_directory], cwd=workspace_directory),
        ]
        round_count = 21 if exercise.name == "ex2" else 7
        correct_seconds, numpy_seconds, baseline_seconds, incorrect_seconds = measure_interleaved(actions, round_count)
        print_row(
            exercise.name,
            round(correct_seconds * 1e3),
            correct_seconds / numpy_seconds,
            correct_seconds / baseline_seconds,
            incorrect_seconds / numpy_seconds,
            round(measure_peak_megabytes(submit_correct_solution, 0)),
        )


def benchmark_watch(python: Path, workspace_directory: Path, exercise: Exercise) -> None:
    solutions_directory = write_files(workspace_directory / "solutions" / exercise.name, generate_solution(exercise))
    command = [str(python), "submit.py", exercise.name, "--watch", "--json"]
    latency_ratios = []
    process = subprocess.Popen(
        command, cwd=workspace_directory, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with ExitStack() as stack:
        stack.callback(process.terminate)
        assert process.stdout
        process.stdout.readline()
        for seed in range(1, 22):
            [numpy_seconds] = measure_interleaved([partial(run_command, [python, "-c", "import numpy"])], 1)
            source = generate_solution(exercise, seed)["predict.py"]
            start_time = time.perf_counter()
            (solutions_directory / "predict.py").write_text(source)
            assert json.loads(process.stdout.readline())["score"] == 100
            latency_ratios.append((time.perf_counter() - start_time) / numpy_seconds)
    print(f"--watch, save to result: {statistics.median(latency_ratios):.2f} x import numpy")


if __name__ == "__main__":
    bin_directory = install_grader()
    course = Course()
    selected_exercises = [course.find_exercise(name) for name in sys.argv[1:]] or course.exercises
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_command([bin_directory / "grader", "init", temporary_directory])
        benchmark_submit(bin_directory / "python", Path(temporary_directory), selected_exercises)
        benchmark_watch(bin_directory / "python", Path(temporary_directory), course.find_exercise("ex2"))
