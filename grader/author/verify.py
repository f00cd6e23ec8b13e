"""Verification of an exercise against its own reference, alternatives, known mistakes and near misses."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.author.declaration_checks import check_kit_requirements, find_inconsistent_names
from grader.author.near_misses import NearMiss, generate_near_misses
from grader.author.verdicts import find_failed_parts, grade_near_miss
from grader.author.wrong_answers import check_wrong_answers
from grader.common.paths import TEMPLATE_DIRECTORY_NAME
from grader.course.authoring import Mistake
from grader.course.catalog import Exercise
from grader.course.stubs import generate_stubs
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.answer_key.mutants import apply_mutation, get_declared_mistakes
from grader.engine.answer_key.recording import record_exercise
from grader.engine.answer_key.validation import check_answer_key
from grader.engine.diagnosis.result import DEGENERATE_OUTPUT_IDS
from grader.engine.grading import grade_submission
from grader.engine.grading.exercise_gate import find_passing_constants
from grader.engine.protocol.response import Outcome
from grader.engine.runner.process import Launcher
from grader.engine.submission.collector import Submission
from grader.errors import GraderError
from grader.report import PartResult, Status

_MAX_PROBLEMS = 50


class SampleSubmission(NamedTuple):
    """A submission whose verdict is known."""

    label: str
    submission: Submission
    function_name: str | None = None  # Only the parts of this function are graded. None means all parts.


class MistakeSample(NamedTuple):
    sample: SampleSubmission
    mistake: Mistake
    mutant_index: int  # In `CaseGroup.mutants`.


def verify_exercise(exercise: Exercise, launcher: Launcher, seeds: range) -> list[str]:
    """Return the exercise's problems, each as a sentence that names the fix."""
    try:
        check_answer_key(exercise, seeds[0])
        check_kit_requirements(exercise)
        if problems := list(find_inconsistent_names(exercise)):
            return problems
        verifier = _SeedVerifier(exercise, launcher)
        first_seeds: dict[str, int] = {}
        for seed in seeds:
            for problem in verifier.check_seed(seed):
                first_seeds.setdefault(problem, seed)
        record_exercise(exercise, seeds[0])
        problems = [f"{problem} (seed {seed})" for problem, seed in first_seeds.items()]
        return [*problems, *_check_stubs(exercise, launcher), *check_wrong_answers(exercise, launcher)][:_MAX_PROBLEMS]
    except GraderError as error:
        return [str(error)]
    except Exception as error:
        return [exercise.course.format_course_error(error)]


def _check_stubs(exercise: Exercise, launcher: Launcher) -> Iterator[str]:
    stubs = generate_stubs(exercise)
    for part in grade_submission(exercise, Submission(stubs), 0, launcher).parts:
        if part.status != Status.MISSING:
            yield f"the stub of part {part.number} should be reported missing, but is {part.status}: {part.feedback}"
    template_directory = exercise.course.template_directory
    if not template_directory or not template_directory.is_dir():
        return
    for filename, source in stubs.items():
        path = template_directory / exercise.name / filename
        if not path.exists() or path.read_text(encoding="utf-8-sig") != source:
            relative_path = f"{TEMPLATE_DIRECTORY_NAME}/{exercise.name}/{filename}"
            yield f"{relative_path} differs from the generated stub: run `grader stubs`"


class _SeedVerifier:
    def __init__(self, exercise: Exercise, launcher: Launcher) -> None:
        self._exercise = exercise
        self._launcher = launcher
        self._correct_samples = list(_generate_correct_samples(exercise))
        self._mistake_samples = list(_generate_mistake_samples(exercise))
        self._first_failed_parts: dict[int, list[int]] = {}  # Index in `_mistake_samples` -> part numbers.
        self._near_misses = list(generate_near_misses(exercise))
        self._near_miss_failures: dict[NearMiss, set[int]] = {}  # The parts that each fails on the first seed.

    def check_seed(self, seed: int) -> Iterator[str]:
        for group in build_answer_key(self._exercise, seed):
            group.compute_expected_outputs()
            yield from find_passing_constants(group)
        for sample in self._correct_samples:
            for result in self._list_failures(sample, seed):
                yield f"{sample.label} should pass part {result.number}, but: {result.feedback}"
        for index, mistake_sample in enumerate(self._mistake_samples):
            failed_parts = _grade_mistake(self._exercise, seed, mistake_sample)
            if index not in self._first_failed_parts:
                # The answer key runs each mutant itself, so only the first seed needs a worker too.
                self._first_failed_parts[index] = failed_parts
                yield from self._check_diagnosis(mistake_sample, seed)
            elif (first_failed_parts := self._first_failed_parts[index]) != failed_parts:
                yield (
                    f"the verdict depends on the seed: {mistake_sample.sample.label} fails parts {first_failed_parts} "
                    f"on one and {failed_parts} on another. Add a case that always detects it"
                )
        for near_miss in self._near_misses:
            yield from self._check_near_miss(near_miss, seed)

    def _check_near_miss(self, near_miss: NearMiss, seed: int) -> Iterator[str]:
        """Either verdict is allowed, because only the author knows how precise an answer must be."""
        failed_parts = set(grade_near_miss(self._exercise, seed, near_miss))
        if near_miss.is_correct:
            fix = "Raise the part's atol or rtol, or draw better-conditioned inputs"
        else:
            fix = "Add a case whose updates are all small, but add up to much more than the tolerance"
        for part_number in sorted(failed_parts ^ self._near_miss_failures.setdefault(near_miss, failed_parts)):
            yield (
                f"the verdict depends on the seed: {near_miss.function_name} with {near_miss.description} "
                f"passes part {part_number} on some seeds only. {fix}"
            )

    def _check_diagnosis(self, mistake_sample: MistakeSample, seed: int) -> Iterator[str]:
        label = mistake_sample.sample.label
        mistake_ids = [result.mistake for result in self._list_failures(mistake_sample.sample, seed)]
        if not mistake_ids:
            yield f"{label} passes every part: add a case that detects it"
        elif mistake_sample.mistake.name not in mistake_ids and DEGENERATE_OUTPUT_IDS.isdisjoint(mistake_ids):
            yield f"{label} is diagnosed as {mistake_ids[0]}: no case distinguishes them, or it always raises"

    def _list_failures(self, sample: SampleSubmission, seed: int) -> list[PartResult]:
        part_numbers = [part.number for part in self._exercise.parts if part.function == sample.function_name]
        report = grade_submission(
            self._exercise, sample.submission, seed, self._launcher, part_numbers, locate_faults=False
        )
        return [result for result in report.parts if not result.passed]


def _grade_mistake(exercise: Exercise, seed: int, mistake_sample: MistakeSample) -> list[int]:
    def get_outcome(group: CaseGroup, case_index: int) -> Outcome:
        return group.mutants[mistake_sample.mutant_index].get_outcome(case_index)

    assert mistake_sample.sample.function_name
    return find_failed_parts(exercise, seed, mistake_sample.sample.function_name, get_outcome)


def _generate_correct_samples(exercise: Exercise) -> Iterator[SampleSubmission]:
    yield SampleSubmission("the reference", Submission({"reference.py": exercise.read_source("reference")}))
    if not (exercise.directory / "alternatives.py").exists():
        return
    source = exercise.read_source("alternatives")
    yield SampleSubmission("alternatives.py", Submission({"alternatives.py": source}))
    defined_names = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for name in defined_names:
        for function_name in exercise.function_names:
            if name.startswith(f"{function_name}_") and name not in exercise.function_names:
                submission = Submission({"alternatives.py": f"{source}\n{function_name} = {name}\n"})
                yield SampleSubmission(name, submission, function_name)


def _generate_mistake_samples(exercise: Exercise) -> Iterator[MistakeSample]:
    for function_name, mistakes in get_declared_mistakes(exercise).items():
        for mutant_index, mistake in enumerate(mistakes):
            label = f"the mistake {mistake.name} of {function_name}"
            mutant_source = apply_mutation(exercise, function_name, mistake)
            submission = Submission({"reference.py": f"{exercise.read_source('reference')}\n{mutant_source}"})
            yield MistakeSample(SampleSubmission(label, submission, function_name), mistake, mutant_index)
