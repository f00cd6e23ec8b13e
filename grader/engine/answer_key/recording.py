"""An answer key as plain data, so that a class kit grades and diagnoses without the code that produced the key."""

import zlib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from grader.course.authoring import Case
from grader.course.catalog import DECLARATION_FILENAME, Exercise
from grader.course.declaration import group_parts, serialize_declaration
from grader.engine.answer_key.case_groups import CaseGroup, Mutant, Perturbation
from grader.engine.protocol import codec
from grader.engine.protocol.response import parse_outcomes, serialize_outcomes
from grader.engine.protocol.timeout_report import HangLimits
from grader.engine.protocol.values import Call, copy_arguments
from grader.errors import GraderError

# Two files, because a correct submission needs only the first. Each maps a group's first part number to its record.
_CASES_FILENAME = "practice-cases.bin"
_DIAGNOSES_FILENAME = "practice-diagnoses.bin"


def record_exercise(exercise: Exercise, seed: int) -> dict[str, bytes]:
    """Return file name -> contents, for the files that replace the exercise's private modules in a kit."""
    groups = {parts[0].number: CaseGroup(exercise, parts, seed) for parts in group_parts(exercise.parts)}
    for group in groups.values():
        group.compute_expected_outputs()
    return {
        DECLARATION_FILENAME: serialize_declaration(exercise.declaration, exercise.import_module),
        _CASES_FILENAME: _compress_records({key: _serialize_cases(group) for key, group in groups.items()}),
        _DIAGNOSES_FILENAME: _compress_records({key: _serialize_diagnoses(group) for key, group in groups.items()}),
    }


class RecordedCaseGroup(CaseGroup):
    """A `CaseGroup` that is read from a class kit's files."""

    @cached_property
    def parameter_names(self) -> list[str]:
        return list(self._get_record(_CASES_FILENAME)["parameter_names"])

    @cached_property
    def cases(self) -> list[Case]:
        return list(map(_parse_case, self._get_record(_CASES_FILENAME)["cases"]))

    @cached_property
    def hang_limits(self) -> HangLimits:
        return HangLimits(**self._get_record(_CASES_FILENAME)["hang_limits"])

    def compute_expected_outputs(self) -> None:
        """They were recorded with the cases."""

    @cached_property
    def mutants(self) -> list[Mutant]:
        return [
            Mutant(
                mistake_id=record["mistake_id"],
                advice=record["advice"],
                is_starter_code=record["is_starter_code"],
                get_outcome=parse_outcomes(record["outcomes"]).__getitem__,
            )
            for record in self._get_record(_DIAGNOSES_FILENAME)["mutants"]
        ]

    @cached_property
    def perturbations(self) -> list[Perturbation]:
        return [
            Perturbation(
                record["parameter_name"],
                record["case_index"],
                Call(record["args"], record["kwargs"]),
                record["affected"],
            )
            for record in self._get_record(_DIAGNOSES_FILENAME)["perturbations"]
        ]

    def _get_record(self, filename: str) -> Any:
        return _read_records(self.exercise.directory / filename)[self.parts[0].number]


def _serialize_cases(group: CaseGroup) -> dict[str, Any]:
    records = [
        {
            "args": case.args,
            "kwargs": case.kwargs,
            "raises": case.exception_names,
            "edge": case.edge,
            "or_args": case.or_args,
            "facts": case.facts,
            "expected": _erase_values(case.expected) if group.hides_expected_outputs else case.expected,
        }
        for case in group.cases
    ]
    return {"parameter_names": group.parameter_names, "cases": records, "hang_limits": group.hang_limits._asdict()}


def _parse_case(record: dict[str, Any]) -> Case:
    case = Case(
        *copy_arguments(record["args"]),
        kwargs=copy_arguments(record["kwargs"]),
        raises=tuple(type(name, (Exception,), {}) for name in record["raises"]),
        edge=record["edge"],
        or_args=copy_arguments(record["or_args"]),
        facts=copy_arguments(record["facts"]),
    )
    case.expected = record["expected"]
    return case


def _erase_values(expected: Any) -> Any:
    """Keep only the structure and the shapes, which is all that is compared before a custom check."""
    match expected:
        case np.ndarray():
            return np.zeros_like(expected)
        case dict():
            return {key: _erase_values(item) for key, item in expected.items()}
        case list():
            return list(map(_erase_values, expected))
        case str() | set():
            return type(expected)()
    return expected


def _serialize_diagnoses(group: CaseGroup) -> dict[str, Any]:
    mutants = [
        {
            "mistake_id": mutant.mistake_id,
            "advice": mutant.advice,
            "is_starter_code": mutant.is_starter_code,
            "outcomes": serialize_outcomes(list(map(mutant.get_outcome, range(len(group.cases))))),
        }
        for mutant in group.mutants
    ]
    perturbations = [
        {
            "parameter_name": perturbation.parameter_name,
            "case_index": perturbation.case_index,
            "args": perturbation.call.args,
            "kwargs": perturbation.call.kwargs,
            "affected": perturbation.affected_outputs,
        }
        for perturbation in group.perturbations
    ]
    return {"mutants": mutants, "perturbations": perturbations}


def _compress_records(records: dict[int, Any]) -> bytes:
    return zlib.compress(codec.encode_frame(records))


@cache
def _read_records(path: Path) -> Any:
    try:
        return codec.decode_frame(zlib.decompress(path.read_bytes()))
    except FileNotFoundError, zlib.error, ValueError:
        raise GraderError(f"{path} is missing or damaged. Get a new copy of the kit.") from None
