"""Timings of `grader grade` by exercise and by class size, and of the other staff commands.

python -m benchmarks.classes [exercises|mistakes|sizes|others]...
"""

import json
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import (
    generate_solution,
    install_grader,
    measure_interleaved,
    measure_peak_megabytes,
    measure_seconds,
    print_row,
    run_command,
    write_files,
    write_submissions,
)
from grader.course.catalog import Course, Exercise
from grader.engine.answer_key import build_answer_key
from grader.engine.grading import generate_seed
from grader.engine.protocol.values import copy_arguments
from grader.engine.worker.loader.importer import SubmissionImporter

COURSE = Course()
EX2 = COURSE.find_exercise("ex2")
STAFF_COMMANDS = [
    "roster import roster.csv",
    "roster tokens",
    "grade ex2 class",
    "deadline ex2 2030-03-05T23:59",
    "extend ex2 s00001 2030-03-09T23:59",
    "override ex2 s00001 50 --reason appeal",
    "stats ex2",
    *(f"export ex2 --format {name} -o out.{name}" for name in ("csv", "xlsx", "json", "moodle")),
    "feedback ex2 -o feedback",
    "similar ex2",
    "regrade ex2",
]

get_bin_directory = cache(install_grader)


class MarginalCost(NamedTuple):
    """The cost of grading one additional submission on one core."""

    total_seconds: float
    student_code_seconds: float
    overhead_ratio: float  # The remainder, relative to the time of `python -c "import numpy"`.


def time_command(working_directory: Path, *arguments: object) -> float:
    return measure_seconds(partial(run_command, [get_bin_directory() / "grader", *arguments], cwd=working_directory))


def time_grading(
    working_directory: Path, exercise_name: str, class_directory: Path, *options: str, correct_fraction: float = 1
) -> float:
    """Return the seconds that `grader grade` takes with a new gradebook, and assert that `correct_fraction` pass."""
    for database_path in working_directory.glob("gradebook.db*"):
        database_path.unlink()
    output_lines: list[str] = []
    command = [get_bin_directory() / "grader", "grade", exercise_name, class_directory, "--json", *options]
    elapsed_seconds = measure_seconds(
        lambda: output_lines.extend(run_command(command, cwd=working_directory).splitlines())
    )
    statuses = [{part["status"] for part in json.loads(line)["parts"]} for line in output_lines]
    assert len(statuses) == len(list(class_directory.iterdir()))
    assert statuses.count({"passed"}) == correct_fraction * len(statuses)
    return elapsed_seconds


def time_student_code(exercise: Exercise, seed: int) -> float:
    """Return the seconds that the graded calls of one correct submission take in this process."""
    importer = SubmissionImporter(generate_solution(exercise), compile(exercise.utils_source or "", "utils", "exec"))
    calls = [
        (
            importer.find_candidate_modules(group.function_name)[0].get_attribute(group.function_name),
            copy_arguments(args),
        )
        for group in build_answer_key(exercise, seed)
        for args, _ in group.calls
    ]
    return measure_seconds(lambda: [function(*args) for function, args in calls])


def measure_marginal_cost(working_directory: Path, exercise: Exercise) -> MarginalCost:
    """Grade two classes of different sizes, so that the difference excludes start-up time."""
    seed = generate_seed()
    student_code_seconds = statistics.median(time_student_code(exercise, seed) for _ in range(7))
    additional_count = 150 if student_code_seconds < 0.03 else 30
    class_directories = [
        write_submissions(working_directory / f"{exercise.name}-{student_count}", exercise, student_count)
        for student_count in (10, 10 + additional_count)
    ]
    small_class_seconds, large_class_seconds = (
        time_grading(working_directory, exercise.name, directory, "--jobs", "1", "--seed", str(seed))
        for directory in class_directories
    )
    import_numpy = partial(run_command, [get_bin_directory() / "python", "-c", "import numpy"])
    [numpy_seconds] = measure_interleaved([import_numpy], 5)
    total_seconds = (large_class_seconds - small_class_seconds) / additional_count
    return MarginalCost(total_seconds, student_code_seconds, (total_seconds - student_code_seconds) / numpy_seconds)


def benchmark_exercises(working_directory: Path, exercises: Sequence[Exercise] = COURSE.exercises) -> None:
    print_row("Exercise", "ms per submission", "Student code, ms", "Overhead, x import numpy")
    for exercise in exercises:
        costs = [measure_marginal_cost(working_directory, exercise) for _ in range(3)]
        print_row(
            exercise.name,
            1e3 * statistics.median(cost.total_seconds for cost in costs),
            1e3 * statistics.median(cost.student_code_seconds for cost in costs),
            statistics.median(cost.overhead_ratio for cost in costs),
        )


def benchmark_mistakes(working_directory: Path, student_count: int = 1000) -> None:
    correct_directory = write_submissions(working_directory / "correct", EX2, student_count)
    correct_seconds = time_grading(working_directory, "ex2", correct_directory)
    mixed_directory = write_submissions(working_directory / "mixed", EX2, student_count, mistake_fraction=0.5)
    mixed_seconds = time_grading(working_directory, "ex2", mixed_directory, correct_fraction=0.5)
    time_ratio = mixed_seconds / correct_seconds
    print(f"{student_count:,} submissions, half with a mistake: {time_ratio:.2f} x the time with no mistakes")


def measure_staff_commands(working_directory: Path, student_count: int) -> dict[str, float]:
    """Grade a class, run `STAFF_COMMANDS` on its gradebook, and return the measurements by row label."""
    roster_rows = (f"s{index:05},Student {index},s{index:05}@example.org\n" for index in range(student_count))
    write_files(working_directory, {"roster.csv": "id,name,email\n" + "".join(roster_rows)})
    class_directory = write_submissions(working_directory / "class", EX2, student_count, mistake_fraction=0.3)
    durations: list[float] = []
    peak_megabytes = measure_peak_megabytes(
        lambda: durations.append(time_grading(working_directory, "ex2", class_directory, correct_fraction=0.7)), 0.25
    )
    return {
        "grade ex2 class (first run)": durations[0],
        "Peak MB of the first run": round(peak_megabytes),
        **{command: time_command(working_directory, *command.split()) for command in STAFF_COMMANDS},
    }


def benchmark_class_sizes(working_directory: Path, student_counts: Sequence[int] = (30, 1000, 10_000)) -> None:
    columns = [measure_staff_commands(working_directory / f"size{count}", count) for count in student_counts]
    print_row("Seconds", *(f"{count:,}" for count in student_counts))
    for label in columns[0]:
        print_row(label, *(column[label] for column in columns))


def benchmark_other_commands(working_directory: Path, exercises: Sequence[Exercise] = COURSE.exercises) -> None:
    print_row("Command", "Seconds")
    for command in ("--help", "submit", "init work", "release kit", "gradescope ex2 -o a.zip", "new a", "verify ex2"):
        print_row(command, time_command(working_directory, *command.split()))
    for exercise in exercises:
        files = generate_solution(exercise, random.randrange(1000))
        solutions_directory = write_files(working_directory / exercise.name, files)
        arguments = ["submit", exercise.name, "--demo", "--solutions", solutions_directory, "--out", "figures"]
        print_row(f"submit {exercise.name} --demo", time_command(working_directory, *arguments))


BENCHMARKS: dict[str, Callable[[Path], None]] = {
    "exercises": benchmark_exercises,
    "mistakes": benchmark_mistakes,
    "sizes": benchmark_class_sizes,
    "others": benchmark_other_commands,
}

if __name__ == "__main__":
    get_bin_directory()  # Install before any measurement starts.
    for benchmark_name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as temporary_directory:
            BENCHMARKS[benchmark_name](Path(temporary_directory))
