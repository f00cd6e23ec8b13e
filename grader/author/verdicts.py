"""The verdicts of a trusted variant of the reference, computed in this process so that many seeds are cheap."""

from collections.abc import Callable
from functools import cache, partial
from itertools import count

from grader.author.near_misses import NearMiss
from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.boundary import FIXED_SEED, select_tolerances
from grader.engine.comparison.mismatch import find_mismatch
from grader.engine.protocol.response import Outcome

# Takes a group and the index of one of its calls.
type OutcomeGetter = Callable[[CaseGroup, int], Outcome]


def find_failed_parts(exercise: Exercise, seed: int, function_name: str, get_outcome: OutcomeGetter) -> list[int]:
    """Return the numbers of the parts of `function_name` that the grader would fail on `seed`."""

    def passes_cases(group: CaseGroup, part: Part) -> bool:
        group.compute_expected_outputs()
        alternative_indices = count(len(group.cases))  # The calls with `or_args` follow those with `args`.
        for index, case in enumerate(group.cases):
            call_indices = [index, next(alternative_indices)] if case.or_args else [index]
            if all(find_mismatch(part, part.judged_names, case, get_outcome(group, i)) for i in call_indices):
                return False
        return True

    part_numbers = []
    for group, fixed_group in zip(build_answer_key(exercise, seed), build_answer_key(exercise, FIXED_SEED)):
        if group.function_name == function_name:
            passes_with = partial(passes_cases, group)
            for part in group.parts:
                if not passes_with(select_tolerances(part, passes_with, partial(passes_cases, fixed_group, part))):
                    part_numbers.append(part.number)
    return sorted(part_numbers)


def grade_near_miss(exercise: Exercise, seed: int, near_miss: NearMiss) -> list[int]:
    """Return the numbers of the parts that `near_miss` fails on `seed`."""
    get_outcome = cache(lambda group, case_index: group.run_variant(near_miss.function, case_index))
    return find_failed_parts(exercise, seed, near_miss.function_name, get_outcome)
