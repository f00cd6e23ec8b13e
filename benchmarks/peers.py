"""Throughput of this grader and of other graders on ex2, with the same cores and the same test cases.

python -m benchmarks.peers [GRADER]...
"""

import csv
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import (
    ENVIRONMENT,
    create_virtual_environment,
    generate_solution,
    install_grader,
    measure_seconds,
    print_row,
    run_command,
    write_files,
)
from benchmarks.notebooks import Cell, build_code_cell, format_notebook
from grader.course.catalog import Course
from grader.engine.answer_key import build_answer_key

EX2 = Course().find_exercise("ex2")
CORE_COUNT = os.process_cpu_count() or 1
CHECKER_SOURCE = """import json, os
import numpy as np
with open(os.path.join(os.path.dirname(__file__), "cases.json")) as file:
    PARTS = json.load(file)
def check_part(part_number, function):
    output_index, cases = PARTS[str(part_number)]
    for args, expected in cases:
        result = function(*(np.array(arg) if type(arg) is list else arg for arg in args))
        assert np.allclose(result if output_index is None else result[output_index], expected)
"""
GRADESCOPE_RUNNER_SOURCE = """import os, sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, os.getcwd())
JSONTestRunner().run(unittest.defaultTestLoader.discover(os.path.dirname(__file__)))
"""
GRADESCOPE_TEST_HEADER = """import unittest, ex2
from gradescope_utils.autograder_utils.decorators import weight
from cases import check_part
class Ex2(unittest.TestCase):
"""
GRADESCOPE_TEST_TEMPLATE = """    @weight({part.points})
    def test_{part.number}(self):
        check_part({part.number}, ex2.{part.function})
"""
PYTEST_TEST_HEADER = "import ex2\nfrom cases import check_part\n"
PYTEST_TEST_TEMPLATE = "def test_{part.number}():\n    check_part({part.number}, ex2.{part.function})\n"
OTTER_TEST_TEMPLATE = """from otter.test_files import test_case
OK_FORMAT = False
name = 'p{part.number}'
points = {part.points}
@test_case()
def test({part.function}):
    from support.cases import check_part
    check_part({part.number}, {part.function})
"""
OTTER_RUNNER_SOURCE = """import sys, otter.api
for path in sys.argv[1:]:
    print('score', path, otter.api.grade_submission(path, 'autograder.zip', quiet=True).total)
"""


def generate_module_source(seed: int, *, has_mistake: bool = False) -> str:
    """Return a solution as a single module."""
    files = generate_solution(EX2, seed, has_mistake=has_mistake)
    return "\n".join(files[f"{name}.py"].replace("from sigmoid import sigmoid", "") for name in EX2.function_names)


def generate_support_files() -> dict[str, str]:
    """Return the ex2 cases as JSON, and the checker that the other graders require the instructor to write."""
    parts = {}
    for group in build_answer_key(EX2, 1):
        group.compute_expected_outputs()
        for part in group.parts:
            output_index = group.output_names.index(part.judged) if part.judged else None
            cases = [(case.args, case.expected[part.judged_names[0]]) for case in group.cases]
            parts[part.number] = output_index, cases
    return {"cases.json": json.dumps(parts, default=lambda array: array.tolist()), "cases.py": CHECKER_SOURCE}


def render_part_tests(template: str) -> str:
    return "".join(template.format(part=part) for part in EX2.parts)


def write_module_submissions(working_directory: Path, student_count: int) -> list[Path]:
    return [
        write_files(working_directory / "class" / f"s{index}", {"ex2.py": generate_module_source(index)})
        for index in range(student_count)
    ]


def time_in_parallel[T, R](function: Callable[[T], R], items: Sequence[T]) -> tuple[float, list[R]]:
    """Map `function` over `items` on `CORE_COUNT` threads, and return the elapsed seconds and the results."""
    results: list[R] = []
    with ThreadPoolExecutor(CORE_COUNT) as executor:
        return measure_seconds(lambda: results.extend(executor.map(function, items))), results


def build_jupyter_environment(bin_directory: Path, home_directory: Path) -> dict[str, str]:
    return ENVIRONMENT | {"PATH": f"{bin_directory}:{os.environ['PATH']}", "HOME": str(home_directory)}


def time_grader(working_directory: Path, student_count: int) -> float:
    write_module_submissions(working_directory, student_count)
    command = [install_grader() / "grader", "grade", "ex2", "class", "--json"]
    write_files(working_directory / "first" / "student", {"ex2.py": generate_module_source(0)})
    # The first run after an installation validates the exercise, and later runs do not.
    run_command([*command[:3], "first", "--dry-run"], cwd=working_directory)
    output_lines: list[str] = []
    elapsed_seconds = measure_seconds(
        lambda: output_lines.extend(run_command(command, cwd=working_directory).splitlines())
    )
    assert [json.loads(line)["score"] for line in output_lines] == [100] * student_count
    return elapsed_seconds


def time_gradescope_utils(working_directory: Path, student_count: int, **environment_variables: str) -> float:
    python = create_virtual_environment("gradescope", "numpy", "gradescope-utils") / "python"
    test_source = GRADESCOPE_TEST_HEADER + render_part_tests(GRADESCOPE_TEST_TEMPLATE)
    test_files = {**generate_support_files(), "test_ex2.py": test_source, "main.py": GRADESCOPE_RUNNER_SOURCE}
    command = [python, write_files(working_directory / "tests", test_files) / "main.py"]
    elapsed_seconds, outputs = time_in_parallel(
        lambda directory: run_command(command, cwd=directory, env=ENVIRONMENT | environment_variables),
        write_module_submissions(working_directory, student_count),
    )
    assert [json.loads(output)["score"] for output in outputs] == [100] * student_count
    return elapsed_seconds


def time_pytest(working_directory: Path, student_count: int) -> float:
    python = create_virtual_environment("pytest", "numpy", "pytest") / "python"
    test_source = PYTEST_TEST_HEADER + render_part_tests(PYTEST_TEST_TEMPLATE)
    test_files = {**generate_support_files(), "test_ex2.py": test_source, "pytest.ini": "[pytest]\n"}
    command = [python, "-m", "pytest", "-q", write_files(working_directory / "tests", test_files)]
    elapsed_seconds, outputs = time_in_parallel(
        lambda directory: run_command(command, cwd=directory),
        write_module_submissions(working_directory, student_count),
    )
    assert sum("6 passed" in output for output in outputs) == student_count
    return elapsed_seconds


def run_otter(
    working_directory: Path, submissions: Sequence[dict[str, str]], packages: Sequence[str] = ()
) -> tuple[float, list[float]]:
    """Return the seconds and the scores. Otter's Python API is faster than its command line."""
    bin_directory = create_virtual_environment("otter", "numpy", "otter-grader", "ipykernel", *packages)
    environment = build_jupyter_environment(bin_directory, working_directory)
    run_in_environment = partial(run_command, cwd=working_directory, env=environment)
    test_files = {f"p{part.number}.py": OTTER_TEST_TEMPLATE.format(part=part) for part in EX2.parts}
    write_files(working_directory / "tests", test_files)
    write_files(working_directory / "support", generate_support_files())
    run_in_environment([bin_directory / "otter", "generate", "support"])
    paths = [
        write_files(working_directory / "class" / f"s{index}", files) / next(iter(files))
        for index, files in enumerate(submissions)
    ]
    commands = [
        [bin_directory / "python", "-c", OTTER_RUNNER_SOURCE, *paths[core_index::CORE_COUNT]]
        for core_index in range(CORE_COUNT)
    ]
    elapsed_seconds, outputs = time_in_parallel(run_in_environment, commands)
    scores = dict(re.findall(r"^score (.+) (\S+)$", "".join(outputs), re.M))
    return elapsed_seconds, [float(scores[str(path)]) for path in paths]


def time_otter(working_directory: Path, student_count: int) -> float:
    submissions = [{"ex2.py": generate_module_source(index)} for index in range(student_count)]
    elapsed_seconds, scores = run_otter(working_directory, submissions)
    assert scores == [100] * student_count
    return elapsed_seconds


def build_nbgrader_cell(grade_id: str, source: str, **cell_options: object) -> Cell:
    metadata = {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **cell_options}}
    return build_code_cell(source) | {"metadata": metadata}


def build_nbgrader_notebook(student_cells: Sequence[Cell]) -> str:
    cells = [*student_cells]
    for part in EX2.parts:
        source = f"from cases import check_part\ncheck_part({part.number}, {part.function})"
        cells.append(
            build_nbgrader_cell(f"p{part.number}", source, solution=False, grade=True, locked=True, points=part.points)
        )
    return format_notebook(cells)


def run_nbgrader(
    working_directory: Path, notebooks: Sequence[Sequence[Cell]], packages: Sequence[str] = ()
) -> tuple[float, list[float]]:
    """Return the seconds and the scores. There is one course per core, because nbgrader grades in a single process."""
    bin_directory = create_virtual_environment("nbgrader", "numpy", "nbgrader", *packages)
    environment = build_jupyter_environment(bin_directory, working_directory)

    def run_subcommand(course_directory: Path, *arguments: str) -> str:
        return run_command([bin_directory / "nbgrader", *arguments], cwd=course_directory, env=environment)

    course_directories = [working_directory / f"course{core_index}" for core_index in range(CORE_COUNT)]
    for core_index, directory in enumerate(course_directories):
        write_files(directory, {"nbgrader_config.py": "c = get_config()\nc.CourseDirectory.course_id = 'ml'"})
        write_files(directory / "source/ex2", {**generate_support_files(), "ex2.ipynb": build_nbgrader_notebook([])})
        run_subcommand(directory, "generate_assignment", "ex2")
        for student_index in range(core_index, len(notebooks), CORE_COUNT):
            notebook = build_nbgrader_notebook(notebooks[student_index])
            write_files(directory, {f"submitted/s{student_index}/ex2/ex2.ipynb": notebook})
    elapsed_seconds, _ = time_in_parallel(lambda path: run_subcommand(path, "autograde", "ex2"), course_directories)
    scores: dict[str, float] = {}
    for directory in course_directories:
        run_subcommand(directory, "export")
        rows = csv.DictReader((directory / "grades.csv").read_text().splitlines())
        scores |= {row["student_id"]: float(row["score"]) for row in rows}
    return elapsed_seconds, [scores[f"s{index}"] for index in range(len(notebooks))]


def time_nbgrader(working_directory: Path, student_count: int) -> float:
    notebooks = [[build_code_cell(generate_module_source(index))] for index in range(student_count)]
    elapsed_seconds, scores = run_nbgrader(working_directory, notebooks)
    assert scores == [100] * student_count
    return elapsed_seconds


class Benchmark(NamedTuple):
    time_grading: Callable[[Path, int], float]
    student_count: int


# The slower graders have a constant cost per submission, so a smaller class is enough to measure their throughput.
BENCHMARKS = {
    "grader": Benchmark(time_grader, 1000),
    "gradescope_utils": Benchmark(time_gradescope_utils, 1000),
    "gradescope_utils_one_blas_thread": Benchmark(partial(time_gradescope_utils, OPENBLAS_NUM_THREADS="1"), 300),
    "pytest": Benchmark(time_pytest, 100),
    "nbgrader": Benchmark(time_nbgrader, 20),
    "otter": Benchmark(time_otter, 20),
}


def compare_graders(grader_names: Sequence[str]) -> None:
    """Print the throughput of this grader and of each of `grader_names`."""
    print_row("Grader", "Submissions", "Seconds", "Per second", "Speedup of this grader")
    throughputs = {}
    for name in dict.fromkeys(["grader", *grader_names]):
        benchmark = BENCHMARKS[name]
        with tempfile.TemporaryDirectory() as temporary_directory:
            elapsed_seconds = benchmark.time_grading(Path(temporary_directory), benchmark.student_count)
        throughputs[name] = benchmark.student_count / elapsed_seconds
        speedup = throughputs["grader"] / throughputs[name]
        print_row(name, benchmark.student_count, elapsed_seconds, throughputs[name], speedup)


if __name__ == "__main__":
    compare_graders(sys.argv[1:] or list(BENCHMARKS))
