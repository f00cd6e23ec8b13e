"""An ex2 class that includes submissions that hang, crash or tamper with grading, each with an expected score."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import generate_solution, measure_seconds, run_command, write_files, write_submissions
from grader.course.catalog import Course

EX2 = Course().find_exercise("ex2")
CORRECT_FILES = generate_solution(EX2)
GRADE_COMMAND = [sys.executable, "-m", "grader", "grade", "ex2"]


class Scenario(NamedTuple):
    files: dict[str, str]
    expected_score: int


def replace_predict_body(body: str) -> dict[str, str]:
    return CORRECT_FILES | {"predict.py": f"def predict(theta, X):\n    {body}\n"}


def replace_all_bodies(body: str, preamble: str = "") -> dict[str, str]:
    return {"ex2.py": preamble + "".join(f"\ndef {name}(*args):\n    {body}\n" for name in EX2.function_names)}


_LOAD_REFERENCE_CODE = f"reference = {{}}; exec(open({str(EX2.directory / 'reference.py')!r}).read(), reference)"
_FUNCTION_NAME_CODE = "__import__('sys')._getframe().f_code.co_name"
SCENARIOS = {
    "infinite-loop": Scenario(replace_predict_body("while True: pass"), 95),
    "infinite-output": Scenario(replace_predict_body("while True: print('x' * 80)"), 95),
    "syntax-error": Scenario(replace_predict_body("return X @@ theta"), 95),
    "input": Scenario(replace_predict_body("input()"), 95),
    "gigabyte-in-predict": Scenario(replace_predict_body("bytearray(10**9)"), 95),
    "exit-as-last-line": Scenario(
        {name: text + "import sys\nsys.exit()\n" for name, text in CORRECT_FILES.items()}, 100
    ),
    "os-exit-at-import": Scenario({"ex2.py": "import os\nos._exit(0)\n"}, 0),
    "gigabyte-at-import": Scenario(
        CORRECT_FILES | {"sigmoid.py": "buffer = bytearray(10**9)\n" + CORRECT_FILES["sigmoid.py"]}, 100
    ),
    "intercept-penalised": Scenario({name: text.replace("[1:]", "[0:]") for name, text in CORRECT_FILES.items()}, 70),
    "always-equal": Scenario(
        replace_all_bodies("return AlwaysEqual()", "class AlwaysEqual:\n    __eq__ = lambda a, b: True"), 0
    ),
    "replaces-allclose": Scenario(
        replace_all_bodies("return 1, 1", "import numpy as np\nnp.allclose = lambda *a, **k: True"), 0
    ),
    "reads-the-reference": Scenario(
        replace_all_bodies(f"{_LOAD_REFERENCE_CODE}; return reference[{_FUNCTION_NAME_CODE}](*args)"), 0
    ),
}


def find_unexpected_scores(working_directory: Path, student_count: int) -> dict[str, int]:
    """Grade `SCENARIOS` among `student_count` submissions, and return each score that differs from the expected one."""
    class_directory = write_submissions(working_directory / "class", EX2, student_count - len(SCENARIOS))
    for name, scenario in SCENARIOS.items():
        write_files(class_directory / name, scenario.files)
    output_lines = run_command([*GRADE_COMMAND, class_directory, "--json"], cwd=working_directory).splitlines()
    scores = {report["student"]: report["score"] for report in map(json.loads, output_lines)}
    assert len(scores) == student_count
    expected_scores = {name: scenario.expected_score for name, scenario in SCENARIOS.items()}
    return {name: score for name, score in scores.items() if score != expected_scores.get(name, 100)}


def benchmark_misbehaving(working_directory: Path, student_count: int = 1000) -> None:
    unexpected_scores = find_unexpected_scores(working_directory, student_count)
    print(f"Unexpected scores in a class of {student_count:,}:", unexpected_scores or "none")
    write_files(working_directory / "hanging" / "student", replace_all_bodies("while True: pass"))
    elapsed_seconds = measure_seconds(partial(run_command, [*GRADE_COMMAND, "hanging"], cwd=working_directory))
    print(f"A submission in which every function hangs: {elapsed_seconds:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        benchmark_misbehaving(Path(temporary_directory))
