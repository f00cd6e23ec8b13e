"""The cases, expected outputs and mutants for a seed, and their recording for a class kit."""

from functools import lru_cache

from grader.course.catalog import Exercise
from grader.course.declaration import group_parts
from grader.engine.answer_key.case_groups import CaseGroup
lazy from grader.engine.answer_key.recording import RecordedCaseGroup


@lru_cache(16)
def build_answer_key(exercise: Exercise, seed: int) -> list[CaseGroup]:
    group_type = RecordedCaseGroup if exercise.is_recorded else CaseGroup
    return [group_type(exercise, parts, seed) for parts in group_parts(exercise.parts)]
