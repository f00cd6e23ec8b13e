"""The detection rate of `grader similar` on synthetic classes with known copies, and its time and memory.

python -m benchmarks.similar [detection|timing]...
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import print_row, write_files
from benchmarks.obfuscation import (
    Transformation,
    extract_variables,
    insert_dead_code,
    obfuscate_source,
    rename_variables,
    reorder_code,
    rewrite_algebra,
    substitute_equivalent_calls,
)
from benchmarks.solution_generator import SolutionGenerator
from grader.classroom.similarity.ranking import SimilarityIndex
from grader.course.catalog import Course

EX2 = Course().find_exercise("ex2")
COPY_COUNT = 5
RANK_CUTOFF = 10  # A copy is detected if it is among this many top-ranked pairs.
FIRST_SEED = 100  # The method was tuned on seeds below 100.
ZIPF_EXPONENTS = {"varied": 1.0, "alike": 2.5}  # Of two style options, 67% or 85% of the class choose the first.
REFERENCE_ROW_LABEL = "The reference, all five"

# Takes the copied source and the copying student's own source, and returns the source that they submit.
type CopyStrategy = Callable[[str, str, random.Random], str]


class ClassConfig(NamedTuple):
    student_count: int
    style: str  # A key of ZIPF_EXPONENTS.
    repeat_count: int


CLASS_CONFIGS = [
    ClassConfig(student_count, style, repeat_count)
    for style in ZIPF_EXPONENTS
    for student_count, repeat_count in ((30, 20), (200, 10), (1000, 4))
]


def create_copy_strategy(*transformations: Transformation) -> CopyStrategy:
    """Return a strategy that applies `transformations` and then renames the variables."""
    return lambda source, own_source, rng: obfuscate_source(source, rng, *transformations, rename_variables)


def copy_with_syntax_errors(source: str, own_source: str, rng: random.Random) -> str:
    return obfuscate_source(source, rng, rename_variables).replace("):\n", ")\n")


def copy_cost_functions(source: str, own_source: str, rng: random.Random) -> str:
    """Append the two cost functions of `source` to `own_source`."""
    function_sources = obfuscate_source(source, rng, rename_variables).split("def ")
    return own_source + "".join(f"def {text}" for text in function_sources if text.startswith("cost"))


COPY_STRATEGIES: dict[str, CopyStrategy] = {
    "Renamed": create_copy_strategy(),
    "Renamed, dead code added": create_copy_strategy(insert_dead_code),
    "Renamed, reordered": create_copy_strategy(reorder_code),
    "Renamed, lines split": create_copy_strategy(extract_variables),
    "Renamed, calls respelled": create_copy_strategy(substitute_equivalent_calls),
    "All five": create_copy_strategy(substitute_equivalent_calls, extract_variables, reorder_code, insert_dead_code),
    "Renamed, algebra rearranged": create_copy_strategy(rewrite_algebra),
    "Renamed, no function parses": copy_with_syntax_errors,
    "Renamed, only the two cost functions": copy_cost_functions,
}


def generate_independent_sources(student_count: int, zipf_exponent: float, rng: random.Random) -> dict[str, str]:
    return {f"s{index}": SolutionGenerator(rng, zipf_exponent).generate_source() for index in range(student_count)}


def build_index(sources: dict[str, str]) -> SimilarityIndex:
    return SimilarityIndex(EX2, ((student, {"ex2.py": source}) for student, source in sources.items()))


def count_detected_copies(sources: dict[str, str], rng: random.Random) -> dict[str, int]:
    """Replace `COPY_COUNT` of `sources` with copies, and return the number detected for each strategy."""
    copied_pairs = [(f"s{index}", f"s{index + COPY_COUNT}") for index in range(COPY_COUNT)]
    detected_counts = {}
    for label, copy_source in COPY_STRATEGIES.items():
        copies = {copier: copy_source(sources[author], sources[copier], rng) for copier, author in copied_pairs}
        top_pairs = build_index(sources | copies).rank_student_pairs()[:RANK_CUTOFF]
        detected_counts[label] = sum((pair.first_student, pair.second_student) in copied_pairs for pair in top_pairs)
    reference_source = EX2.read_source("reference")
    copies = {copier: COPY_STRATEGIES["All five"](reference_source, "", rng) for copier, _ in copied_pairs}
    top_pairs = build_index(sources | copies).rank_reference_pairs()[:RANK_CUTOFF]
    detected_counts[REFERENCE_ROW_LABEL] = sum(pair.first_student in copies for pair in top_pairs)
    return detected_counts


def measure_detection(config: ClassConfig) -> dict[str, str]:
    """Return one column of the detection table, by row label."""
    detected_counts: Counter[str] = Counter()
    max_independent_similarities = []
    for seed in range(FIRST_SEED, FIRST_SEED + config.repeat_count):
        rng = random.Random(f"{config.student_count} {seed}")
        sources = generate_independent_sources(config.student_count, ZIPF_EXPONENTS[config.style], rng)
        max_independent_similarities.append(build_index(sources).rank_student_pairs()[0].similarity)
        detected_counts.update(count_detected_copies(sources, rng))
    column = {label: f"{count}/{COPY_COUNT * config.repeat_count}" for label, count in detected_counts.items()}
    median_similarity = statistics.median(max_independent_similarities)
    column["Similarity of the closest independent pair (median)"] = f"{median_similarity:.2f}"
    return column


def benchmark_detection(configs: Sequence[ClassConfig] = CLASS_CONFIGS) -> None:
    columns = [measure_detection(config) for config in configs]
    print_row("Obfuscation", *(f"{config.student_count:,} {config.style}" for config in configs))
    print_row("---", *("---" for _ in configs))
    for label in columns[0]:
        print_row(label, *(column[label] for column in columns))


def benchmark_timing(student_counts: Sequence[int] = (1000, 10_000)) -> None:
    for student_count in student_counts:
        sources = generate_independent_sources(student_count, ZIPF_EXPONENTS["varied"], random.Random(student_count))
        with tempfile.TemporaryDirectory() as directory:
            write_files(Path(directory), {f"{student}.py": source for student, source in sources.items()})
            arguments = ["similar", "ex2", directory, "--json", "--html", f"{directory}/pairs.html"]
            start_time = time.perf_counter()
            with subprocess.Popen([sys.executable, "-m", "grader", *arguments], stdout=subprocess.PIPE) as process:
                pair_count = len(list(process.stdout or ()))
                _, wait_status, resource_usage = os.wait4(process.pid, 0)
            elapsed_seconds = time.perf_counter() - start_time
        assert os.waitstatus_to_exitcode(wait_status) == 0
        peak_megabytes = resource_usage.ru_maxrss // 1024
        print(f"{student_count:,} submissions: {elapsed_seconds:.1f} s, {peak_megabytes} MB, {pair_count} pairs")


BENCHMARKS: dict[str, Callable[[], None]] = {"detection": benchmark_detection, "timing": benchmark_timing}

if __name__ == "__main__":
    for benchmark_name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[benchmark_name]()
