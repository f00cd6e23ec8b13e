"""Classes like those that instructors have: notebooks, loops, wrong answers and hangs.

python -m benchmarks.realistic [ratios|peers]...
"""

import json
import random
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.classes import EX2, get_bin_directory, time_student_code
from benchmarks.common import measure_seconds, print_row, run_command, write_files
from benchmarks.notebooks import Cell, format_notebook, generate_notebook_cells
from benchmarks.peers import generate_module_source, run_nbgrader, run_otter

STUDENT_COUNT = 500
PEER_STUDENT_COUNT = 10
NOTEBOOK_PACKAGES = ("scipy", "matplotlib")
LOOP_SOLUTION = """
def sigmoid(z):
    z = np.array(z, dtype=float)
    g = np.zeros(z.shape)
    for index in np.ndindex(z.shape):
        g[index] = 1 / (1 + np.exp(-z[index]))
    return g

def costFunction(theta, X, y):
    m, n = X.shape
    J, grad = 0, np.zeros(n)
    for i in range(m):
        score = 0
        for j in range(n):
            score += theta[j] * X[i, j]
        h = sigmoid(score)
        J += -y[i] * np.log(h) - (1 - y[i]) * np.log(1 - h)
        for j in range(n):
            grad[j] += (h - y[i]) * X[i, j]
    return J / m, grad / m

def predict(theta, X):
    p = np.zeros(len(X))
    for i in range(len(X)):
        if sigmoid(np.dot(X[i], theta)) >= 0.5:
            p[i] = 1
    return p

def costFunctionReg(theta, X, y, lambda_):
    m = len(y)
    J, grad = costFunction(theta, X, y)
    for j in range(1, len(theta)):
        J += lambda_ / (2 * m) * theta[j] ** 2
        grad[j] += lambda_ / m * theta[j]
    return J, grad
"""
LOOP_MISTAKES = [
    ("np.exp(-z", "np.exp(z"),
    ("J / m, grad / m", "J / m, grad"),
    ("(h - y[i])", "(y[i] - h)"),
    ("theta[j] * X[i, j]", "theta[j] * X[j, i]"),
    ("(2 * m)", "2 * m"),
    ("range(1, len(theta))", "range(len(theta))"),
]
HANGING_SIGMOID = """
def sigmoid(z):
    index = 0
    while index < np.size(z):
        g = 1 / (1 + np.exp(-np.asarray(z)))
    return g
"""


class Student(NamedTuple):
    source: str
    is_correct: bool


class Timing(NamedTuple):
    elapsed_seconds: float
    cpu_seconds: float


def generate_students(
    student_count: int, *, wrong_percent: int = 0, hanging_percent: int = 0, loop_percent: int = 0
) -> list[Student]:
    """Return distinct solutions in random order. `loop_percent` is the probability that one is written with loops."""
    rng = random.Random(0)
    students = []
    for index in range(student_count):
        percentile = 100 * (index + 0.5) / student_count
        is_wrong, is_hanging = percentile < wrong_percent, percentile > 100 - hanging_percent
        source = generate_module_source(index, has_mistake=is_wrong)
        if rng.random() < loop_percent / 100:
            source = LOOP_SOLUTION.replace(*rng.choice(LOOP_MISTAKES)) if is_wrong else LOOP_SOLUTION
            source = "import numpy as np\n" + source.replace("grad", f"grad_{index}")
        if is_hanging:
            source += HANGING_SIGMOID
        students.append(Student(source, is_correct=not (is_wrong or is_hanging)))
    rng.shuffle(students)
    return students


def generate_notebooks(students: Sequence[Student]) -> list[list[Cell]]:
    return [generate_notebook_cells(student.source, index) for index, student in enumerate(students)]


def check_scores(students: Sequence[Student], scores: Sequence[float]) -> None:
    assert [score == EX2.max_score for score in scores] == [student.is_correct for student in students]


def time_class(students: Sequence[Student], *, as_notebooks: bool = False) -> Timing:
    """Time the whole `grader grade` command, with a new gradebook."""
    texts = map(format_notebook, generate_notebooks(students)) if as_notebooks else (s.source for s in students)
    filename = "ex2.ipynb" if as_notebooks else "ex2.py"
    with tempfile.TemporaryDirectory() as directory:
        write_files(Path(directory), {f"class/s{index:05}/{filename}": text for index, text in enumerate(texts)})
        command = [get_bin_directory() / "grader", "grade", "ex2", "class", "--json"]
        lines: list[str] = []
        start_cpu_seconds = get_children_cpu_seconds()
        elapsed_seconds = measure_seconds(lambda: lines.extend(run_command(command, cwd=directory).splitlines()))
        cpu_seconds = get_children_cpu_seconds() - start_cpu_seconds
    reports = sorted(map(json.loads, lines), key=lambda report: report["student"])
    check_scores(students, [report["score"] for report in reports])
    return Timing(elapsed_seconds, cpu_seconds)


def get_children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def benchmark_ratios(student_count: int = STUDENT_COUNT) -> None:
    correct_students = generate_students(student_count)
    time_class(correct_students[:2])  # The first run validates the exercise.
    start_up = time_class(correct_students[:2])
    clean = time_class(correct_students)
    notebooks = time_class(correct_students, as_notebooks=True)
    half_wrong = time_class(generate_students(student_count, wrong_percent=50))
    hanging = time_class(generate_students(student_count, hanging_percent=2))

    print_row(f"{student_count} submissions", "Seconds", "CPU seconds", "Ratio", "CPU ratio", "Target")
    print_row("Correct files", *clean, "", "", "")
    for label, timing, target in (("2% hanging", hanging, 5.0), ("Half wrong", half_wrong, 3.0)):
        print_row(label, *timing, *(value / baseline for value, baseline in zip(timing, clean)), target)
    print_row("Notebooks", *notebooks, *(value / baseline for value, baseline in zip(notebooks, clean)), "")
    call_seconds = student_count * statistics.median(time_student_code(EX2, seed) for seed in range(7))
    notebook_seconds, file_seconds = (t.cpu_seconds - start_up.cpu_seconds - call_seconds for t in (notebooks, clean))
    print_row("Notebooks, less start-up and calls", "", notebook_seconds, "", notebook_seconds / file_seconds, 1.3)


def benchmark_peers(student_count: int = STUDENT_COUNT) -> None:
    """The other graders' samples have no hang, which favors them."""
    print_row("Grader", "Notebooks", "Seconds", "Per second", "Speedup of this grader")
    students = generate_students(student_count, wrong_percent=30, hanging_percent=2, loop_percent=50)
    elapsed_seconds = time_class(students, as_notebooks=True).elapsed_seconds
    throughput = student_count / elapsed_seconds
    print_row("grader", student_count, elapsed_seconds, throughput, 1.0)
    sample = generate_students(PEER_STUDENT_COUNT, wrong_percent=30, loop_percent=50)
    notebooks = generate_notebooks(sample)
    files = [{"ex2.ipynb": format_notebook(cells)} for cells in notebooks]
    peers: dict[str, Callable[[Path], tuple[float, list[float]]]] = {
        "nbgrader": lambda directory: run_nbgrader(directory, notebooks, NOTEBOOK_PACKAGES),
        "otter": lambda directory: run_otter(directory, files, NOTEBOOK_PACKAGES),
    }
    for name, run_peer in peers.items():
        with tempfile.TemporaryDirectory() as directory:
            elapsed_seconds, scores = run_peer(Path(directory))
        check_scores(sample, scores)
        peer_throughput = len(sample) / elapsed_seconds
        print_row(name, len(sample), elapsed_seconds, peer_throughput, throughput / peer_throughput)


BENCHMARKS: dict[str, Callable[[], None]] = {"ratios": benchmark_ratios, "peers": benchmark_peers}

if __name__ == "__main__":
    get_bin_directory()  # Install before any measurement starts.
    for benchmark_name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[benchmark_name]()
