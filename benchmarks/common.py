"""Shared benchmark utilities: virtual environments, generated submissions, and time and memory measurement."""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import psutil

from grader.common.paths import PACKAGE_DIRECTORY
from grader.course.catalog import Exercise
from grader.course.reference_source import split_function_source
from grader.course.stubs import CODE_MARKER, generate_stubs
from grader.engine.answer_key.mutants import apply_mutation, get_declared_mistakes

CACHE_DIRECTORY = Path(tempfile.gettempdir(), "ml-grader-benchmarks")
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GRADER_", "OPENBLAS"))
}


def create_virtual_environment(name: str, *packages: str) -> Path:
    """Install `packages` with compiled bytecode in the virtual environment `name`, and return its `bin` directory."""
    directory = CACHE_DIRECTORY / name
    if not directory.exists():
        run_command([sys.executable, "-m", "venv", "--without-pip", directory])
    uv_arguments = ["pip", "install", "-q", "--compile-bytecode", "--reinstall-package", "ml-exercise-grader"]
    run_command([sys.executable, "-m", "uv", *uv_arguments, "--python", directory / "bin" / "python", *packages])
    return directory / "bin"


def install_grader() -> Path:
    """Install the checkout as users do, and return the `bin` directory.

    An editable install would slow down the `import numpy` baseline, and so understate the grader's overhead.
    """
    return create_virtual_environment("grader", f"{PACKAGE_DIRECTORY.parent}[class]")


def run_command(command: Sequence[object], **options: Any) -> str:
    """Return the standard output of `command`, or exit if it fails. `options` are passed to `subprocess.run`."""
    options = {"env": ENVIRONMENT, "stdin": subprocess.DEVNULL, **options}
    result: subprocess.CompletedProcess[str] = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, **options
    )
    if result.returncode:
        sys.exit(f"{command} exited with status {result.returncode}:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    return result.stdout


def measure_seconds(action: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    action()
    return time.perf_counter() - start_time


def measure_interleaved(actions: Sequence[Callable[[], object]], round_count: int) -> list[float]:
    """Return each action's median seconds over `round_count` rounds, after one warm-up round.

    Every round runs every action, so that machine noise affects all of them equally.
    """
    durations_by_round = [[measure_seconds(action) for action in actions] for _ in range(round_count + 1)]
    return [statistics.median(durations) for durations in zip(*durations_by_round[1:])]


def measure_peak_megabytes(action: Callable[[], object], poll_interval_seconds: float) -> float:
    """Return the peak total proportional set size (PSS) of the child processes while `action` runs."""
    thread = threading.Thread(target=action)
    thread.start()
    peak_bytes = 0
    while thread.is_alive():
        try:
            total_bytes = sum(child.memory_full_info().pss for child in psutil.Process().children(recursive=True))
        except psutil.Error:  # A child exited during sampling.
            continue
        peak_bytes = max(peak_bytes, total_bytes)
        time.sleep(poll_interval_seconds)
    return peak_bytes / 1e6


def generate_solution(exercise: Exercise, seed: int = 0, *, has_mistake: bool = False) -> dict[str, str]:
    """Return the stubs completed with the reference code, with variable names and comments that depend on `seed`.

    If `has_mistake`, one function contains one of the exercise's declared mistakes.
    """
    rng = random.Random(seed)
    candidates = [
        (function_name, mistake)
        for function_name, mistakes in get_declared_mistakes(exercise).items()
        for mistake in mistakes
        if not mistake.unwritten
    ]
    mistakes_by_function = dict([rng.choice(candidates)]) if has_mistake else {}
    files = generate_stubs(exercise)
    for function_name in exercise.function_names:
        header, body = split_function_source(exercise, function_name)
        if function_name in mistakes_by_function:
            body = apply_mutation(exercise, function_name, mistakes_by_function[function_name]).removeprefix(header)
        signature = header.partition('"""')[0]
        for variable in re.findall(r"^    (\w+) = ", body, re.M):
            if not re.search(rf"\b{variable}\b", signature):
                body = re.sub(rf"(?<![\w.\"'\\]){variable}\b(?!=)", f"{variable}_{seed}", body)
        filename = f"{function_name}.py"
        imports = files[filename].partition(header)[0]
        files[filename] = f"{imports}{header}\n    # Attempt {rng.random()}\n{body.replace(CODE_MARKER, '')}\n"
    return files


def write_files(directory: Path, files: dict[str, str]) -> Path:
    """Write `files`, keyed by relative path, under `directory`, and return `directory`."""
    for relative_path, text in files.items():
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return directory


def write_submissions(directory: Path, exercise: Exercise, student_count: int, mistake_fraction: float = 0) -> Path:
    """Write one subdirectory per student, and return `directory`. `mistake_fraction` is a multiple of 0.1."""
    for index in range(student_count):
        files = generate_solution(exercise, index, has_mistake=index % 10 < 10 * mistake_fraction)
        write_files(directory / f"s{index:05}", files)
    return directory


def print_row(*cells: object) -> None:
    """Print `cells` as a row of a Markdown table."""
    formatted_cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(formatted_cells)} |", flush=True)
