"""Counts the stated causes that contradict a generated edit of a correct answer.

python -m benchmarks.causes [--count 3000] [--seed 0] [EXERCISE ...]
"""

import argparse
import ast
import copy
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

import numpy as np

from grader.course.authoring import Array, Part
from grader.course.catalog import Course, Exercise
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.tolerance import align_shape, is_within_tolerance
from grader.engine.diagnosis.mutant_matching import matches_mutant
from grader.engine.grading import grade_submission
from grader.engine.grading.evaluator import SubmissionEvaluator
from grader.engine.mutation import Edit, EditKind, generate_edits
from grader.engine.runner.launchers import create_local_launcher
from grader.engine.runner.process import Launcher
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.collector import Submission
from grader.report import PartResult, Status

_MAX_EDIT_COST = 3
_REMOVING_KINDS = (EditKind.REMOVE_STATEMENT, EditKind.REMOVE_OPERAND, EditKind.REMOVE_CALL)
_NO_MATCH = r"(?!)"
# Mistake id -> what the edited source must contain for that cause to be true.
_REQUIRED_SOURCE_PATTERNS = {
    "caret-for-power": r"\^",
    "math-on-array": r"\bmath\b",
    "rounded": r"round|int\b|floor|ceil|//|%",
    "star-for-matmul": r"\*",
    "start-not-flat": "minimize",
    "truncated": r"round|int\b|floor|ceil|//|%|_like|arange",
    **dict.fromkeys(("octave-syntax", "syntax-error", "markdown-cell", "name-mismatch", "not-top-level"), _NO_MATCH),
    **dict.fromkeys(("module-name-clash", "removed-from-numpy", "stub-line-left", "file-access"), _NO_MATCH),
}
# Mistake id -> the actual output as a function of the expected one.
_CLAIMED_RELATIONS: dict[str, Callable[[Array], Array]] = {
    "absolute-value": np.abs,
    "all-zeros": np.zeros_like,
    "complement": lambda expected: 1 - expected,
    "reciprocal": lambda expected: 1 / expected,
    "reversed": np.flip,
    "sign-flipped": np.negative,
    "square-root": np.sqrt,
    "squared": np.square,
    "truncated": np.trunc,
}


class Sample(NamedTuple):
    exercise: Exercise
    function_name: str
    edit: Edit
    source: str  # A whole submission, which is correct except for `edit`.
    seed: int


class Finding(NamedTuple):
    sample: Sample
    result: PartResult
    contradiction: str  # Empty if the feedback is consistent with the edit.

    def format_details(self) -> str:
        sample, replacement = self.sample, self.sample.edit.replacement
        new_code = "; ".join(map(ast.unparse, replacement if isinstance(replacement, list) else [replacement]))
        return (
            f"{sample.exercise.name} {sample.function_name}, seed {sample.seed}: `{sample.edit.expression}` -> "
            f"`{new_code[:100]}`\n    part {self.result.number}, {self.result.mistake}: {self.result.feedback}\n"
            f"    {self.contradiction}"
        )


def generate_samples(exercises: Sequence[Exercise], seed: int) -> Iterator[Sample]:
    """Yield mutants without end: a random edit of a random correct answer, each with a random grading seed."""
    rng = random.Random(seed)
    grading_seeds = [rng.getrandbits(48) for _ in range(50)]
    while True:
        exercise = rng.choice(exercises)
        module, function_name, edits = rng.choice(_list_answers(exercise))
        edit = rng.choice(edits)
        definition = copy.copy(edit.build_tree())
        assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
        definition.name = function_name
        source = f"{ast.unparse(module)}\n\n{ast.unparse(ast.fix_missing_locations(definition))}\n"
        yield Sample(exercise, function_name, edit, source, rng.choice(grading_seeds))


def check_sample(sample: Sample, launcher: Launcher) -> Iterator[Finding]:
    """Yield a finding for each failed part that grades or may call the edited function."""
    exercise, submission = sample.exercise, Submission({"work.py": sample.source})
    numbers = [part.number for part in _list_affected_parts(sample)]
    for result in grade_submission(exercise, submission, sample.seed, launcher, numbers).parts:
        if not result.passed:
            yield Finding(sample, result, next(_list_contradictions(sample, result, launcher), ""))


def _list_affected_parts(sample: Sample) -> list[Part]:
    return [part for part in sample.exercise.parts if sample.function_name in (part.function, *part.needs)]


@cache
def _list_answers(exercise: Exercise) -> list[tuple[ast.Module, str, list[Edit]]]:
    """Return each correct definition's module, the function that it answers, and its edits."""
    answers = []
    for module_name in ("reference", "alternatives"):
        if not (exercise.directory / f"{module_name}.py").exists():
            continue
        module = ast.parse(exercise.read_source(module_name))
        for node in module.body:
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                continue
            name = node.name if node.name in exercise.function_names else node.name.partition("_")[0]
            edits = [edit for edit in generate_edits(node, module) if edit.cost <= _MAX_EDIT_COST]
            if name in exercise.function_names and edits:
                answers.append((module, name, edits))
    return answers


def _list_contradictions(sample: Sample, result: PartResult, launcher: Launcher) -> Iterator[str]:
    is_edited = result.function == sample.function_name
    if result.status == Status.GRADER_ERROR:
        yield "The grader failed."
    if result.status == Status.MISSING and not (is_edited and sample.edit.kind in _REMOVING_KINDS):
        yield "The edit removed no code from this function."
    blamed_names = re.findall(r"It calls (\w+), which", result.feedback)
    if blamed_names and (is_edited or blamed_names[0] not in {part.function for part in _list_affected_parts(sample)}):
        yield f"{blamed_names[0]} neither was edited nor calls the edited function."
    if not re.search(_REQUIRED_SOURCE_PATTERNS.get(result.mistake or "", ""), sample.source):
        yield "The source contains no such code."
    known_mistakes = getattr(sample.exercise.import_module("mistakes"), "MISTAKES", {}).get(result.function, [])
    is_known_mistake = any(m.name == result.mistake and m.advice in result.feedback for m in known_mistakes)
    if is_known_mistake and not is_edited:
        yield "This function was not edited."
    if is_known_mistake or result.mistake in _CLAIMED_RELATIONS:
        with np.errstate(all="ignore"):
            check_claim = _matches_known_mistake if is_known_mistake else _satisfies_relation
            if not all(check_claim(other, result) for other in _evaluate_on_other_seeds(sample, result, launcher)):
                yield "On other inputs, the edit behaves differently."


def _evaluate_on_other_seeds(sample: Sample, result: PartResult, launcher: Launcher) -> Iterator[PartEvaluation]:
    exercise, files = sample.exercise, {"work.py": sample.source}
    part = exercise.parts[result.number - 1]
    for seed in (sample.seed + 1, sample.seed + 2):
        with closing(WorkerSession(launcher, files, exercise.utils_source, exercise.data_files)) as session:
            evaluation = SubmissionEvaluator(exercise, seed, session, [part], files).evaluate_part(part)
        if evaluation.outcomes:
            yield evaluation


def _matches_known_mistake(evaluation: PartEvaluation, result: PartResult) -> bool:
    mutants = (mutant for mutant in evaluation.group.mutants if mutant.mistake_id == result.mistake)
    ignored_indices = evaluation.crashed_edge_indices
    return any(matches_mutant(evaluation, mutant, evaluation.graded_outputs, ignored_indices) for mutant in mutants)


def _satisfies_relation(evaluation: PartEvaluation, result: PartResult) -> bool:
    def holds_for_output(name: str) -> bool:
        for index, (case, outcome) in enumerate(zip(evaluation.cases, evaluation.outcomes)):
            actual, expected = evaluation.get_array(outcome, name), case.expected.get(name)
            if actual is None or not isinstance(expected, np.ndarray):
                continue
            relation = _CLAIMED_RELATIONS[result.mistake or ""]
            if result.mistake == "complement" and not evaluation.compare_outcome(index, relation(actual)):
                continue  # It is the complement of another valid answer, as after a tie.
            claimed = relation(expected + 0.0)
            if (aligned := align_shape(actual, claimed)) is None:
                claimed, aligned = np.zeros_like(actual), actual  # Only zeros may be claimed in another shape.
            if not is_within_tolerance(aligned, claimed, evaluation.part).all():
                return False
        return True

    return any(map(holds_for_output, evaluation.graded_outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercise_names", nargs="*", metavar="EXERCISE")
    parser.add_argument("--count", type=int, default=3000, help="the number of mutants")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    course = Course()
    exercises = list(map(course.find_exercise, options.exercise_names or course.exercise_names))
    counts: Counter[str] = Counter()
    with closing(create_local_launcher(warm=True)) as launcher:
        for sample_count, sample in zip(range(1, options.count + 1), generate_samples(exercises, options.seed)):
            for finding in check_sample(sample, launcher):
                counts.update(failed=1, stated=bool(finding.result.mistake), false=bool(finding.contradiction))
                if finding.contradiction:
                    print(finding.format_details(), flush=True)
            if sample_count % 100 == 0 or sample_count == options.count:
                print(
                    f"{sample_count:,} mutants, {counts['failed']:,} failed parts, {counts['stated']:,} with a "
                    f"mistake id, {counts['false']:,} contradictions",
                    flush=True,
                )
    raise SystemExit(1 if counts["false"] else 0)


if __name__ == "__main__":
    main()
