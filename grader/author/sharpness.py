"""Mutation testing of an exercise's cases: which mutants of the reference earn full marks."""

import ast
import io
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple
lazy import resource

from grader.author.reference_mutants import ReferenceMutant, find_reached_names, generate_mutants, list_definitions
from grader.author.verdicts import find_failed_parts
from grader.common.subprocess_map import map_in_subprocess
from grader.course.catalog import Exercise, load_exercise
from grader.course.sources import ExerciseSnapshot
from grader.engine.answer_key import build_answer_key
from grader.engine.protocol.limits import MEMORY_LIMIT_BYTES, MIN_HANG_SECONDS
from grader.errors import GraderError

_TIMEOUT_MULTIPLIER = 20  # Times the duration of the reference on all seeds.


class Sharpness(NamedTuple):
    mutant_count: int
    survivors: list[ReferenceMutant]  # Each passes every part of its function on at least one seed.

    @property
    def killed_count(self) -> int:
        return self.mutant_count - len(self.survivors)


def measure_sharpness(exercise: Exercise, seeds: range) -> Sharpness:
    """A mutant that crashes, hangs or exceeds a worker's memory limit is killed, as a submission would be."""
    mutants = list(generate_mutants(exercise))
    start_time = time.perf_counter()
    _MutantRunner(exercise, seeds).is_survivor(None)
    timeout_seconds = max(MIN_HANG_SECONDS, _TIMEOUT_MULTIPLIER * (time.perf_counter() - start_time))

    open_runner = partial(_open_runner, exercise.course.directory, exercise.snapshot, seeds)
    # The reference runs first and last. Otherwise a broken process, or shared state, could fail every mutant.
    survivors = []
    with closing(map_in_subprocess(open_runner, [None, *mutants, None], timeout_seconds, lambda _: False)) as results:
        for mutant, is_survivor in results:
            if mutant is None and not is_survivor:
                raise GraderError("the reference fails in the process that runs its mutants: remove its global state")
            if mutant and is_survivor:
                survivors.append(mutant)
    return Sharpness(len(mutants), sorted(survivors, key=lambda mutant: mutant.line_number))


def format_sharpness(sharpness: Sharpness) -> Iterator[str]:
    """Yield the share killed, then the survivors under each line of the reference."""
    if not sharpness.mutant_count:
        yield "  The reference has no code to mutate."
        return
    percent = 100 * sharpness.killed_count // sharpness.mutant_count
    yield f"  {sharpness.killed_count} of {sharpness.mutant_count} mutants killed ({percent}%)."
    if sharpness.survivors:
        yield "  These survive. Add a case that fails each one, unless it is equivalent to the reference:"
    for (name, line_number), mutants in groupby(sharpness.survivors, attrgetter("definition_name", "line_number")):
        yield f"    reference.py, line {line_number}, in {name}:"
        yield from (f"      {mutant.description}" for mutant in mutants)


class _MutantRunner:
    def __init__(self, exercise: Exercise, seeds: range) -> None:
        self._exercise = exercise
        self._seeds = seeds
        self._reached_names = {name: find_reached_names(exercise, name) for name in exercise.function_names}
        self._bytecode = {
            node.name: compile(ast.Module([node], []), "reference.py", "exec") for node in list_definitions(exercise)
        }
        for group in (*build_answer_key(exercise, seed) for seed in seeds):
            group.compute_expected_outputs()

    def is_survivor(self, mutant: ReferenceMutant | None) -> bool:
        """None stands for the unchanged reference, which must pass on every seed."""
        namespace = dict(vars(self._exercise.import_module("reference")))
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            try:
                # The unchanged definitions run again too, so that they refer to the changed one.
                for name, bytecode in self._bytecode.items():
                    exec(mutant.source if mutant and name == mutant.definition_name else bytecode, namespace)
            except Exception:
                return False
            if mutant is None:
                return all(self._passes_seed(namespace, list(self._reached_names), seed) for seed in self._seeds)
            function_names = [name for name, names in self._reached_names.items() if mutant.definition_name in names]
            return any(self._passes_seed(namespace, function_names, seed) for seed in self._seeds)

    def _passes_seed(self, namespace: dict[str, Any], function_names: list[str], seed: int) -> bool:
        get_outcome = cache(lambda group, call_index: group.run_variant(namespace[group.function_name], call_index))
        return not any(find_failed_parts(self._exercise, seed, name, get_outcome) for name in function_names)


@contextmanager
def _open_runner(
    course_directory: Path, snapshot: ExerciseSnapshot, seeds: range
) -> Iterator[Callable[[ReferenceMutant | None], bool]]:
    runner = _MutantRunner(load_exercise(course_directory, snapshot), seeds)
    if sys.platform == "linux":  # Elsewhere, only the timeout ends a mutant that keeps allocating.
        used_bytes = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        hard_limit = resource.getrlimit(resource.RLIMIT_AS)[1]
        if not 0 <= hard_limit < used_bytes + MEMORY_LIMIT_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (used_bytes + MEMORY_LIMIT_BYTES, hard_limit))
    yield runner.is_survivor
