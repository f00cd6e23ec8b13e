"""The cases of one function for one seed, with the expected outputs and the outcomes of each known mistake."""

import inspect
import marshal
import math
import time
import warnings
import zlib
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from grader.course.authoring import Case, Part
from grader.course.catalog import Exercise
from grader.course.declaration import find_public_name
from grader.engine.protocol.limits import HANG_REFERENCE_MULTIPLIER, MIN_HANG_SECONDS
from grader.engine.protocol.request import DRIVERS_FILENAME, CallRequest, DriverSpec, EncodedRequest
from grader.engine.protocol.response import CallError, ErrorKind, Outcome, list_base_names
from grader.engine.protocol.timeout_report import HangLimits
from grader.engine.protocol.values import (
    Call,
    copy_arguments,
    find_opaque_value,
    normalize_result,
    to_expected_value,
    to_plain_data,
    unpack_outputs,
)
from grader.errors import GraderError
lazy from grader.engine.answer_key.mutants import compile_mistakes

_PERTURBED_CASE_COUNT = 3


class Mutant(NamedTuple):
    """A known mistake, with its outcome on each case."""

    mistake_id: str
    advice: str
    is_starter_code: bool
    get_outcome: Callable[[int], Outcome]  # Takes the index of a case.


class Perturbation(NamedTuple):
    """A case with one argument changed, and the outputs that should change as a result."""

    parameter_name: str
    case_index: int
    call: Call
    affected_outputs: list[str]


class CaseGroup:
    """One function and one list of cases, for the parts that share them. Each property is computed on first use."""

    def __init__(self, exercise: Exercise, parts: list[Part], seed: int) -> None:
        self.exercise = exercise
        self.parts = parts
        self.function_name = parts[0].function
        self.output_names = parts[0].return_names
        self.timeout_seconds = float(max(part.seconds for part in parts))
        self.driver = parts[0].driver
        self._seed = seed
        self._has_expected_outputs = False

    @cached_property
    def cases(self) -> list[Case]:
        # Each group has its own stream, so that grading one part draws the same inputs as grading all of them.
        # Stored seeds depend on this formula.
        rng = np.random.default_rng([self._seed, self.parts[0].number, zlib.crc32(self.function_name.encode())])
        with self.exercise.enter_data_directory():
            generated = self.parts[0].cases(rng)
            cases = list(generated) if isinstance(generated, Iterable) else []
        if not cases or not all(isinstance(case, Case) for case in cases):
            raise GraderError(
                f"in {self.exercise.name}/parts.py, the cases of {self.function_name} must be Case objects, "
                "and there must be at least one: write `yield Case(...)` in the part's `cases`"
            )
        return sorted(cases, key=lambda case: bool(case.raises))  # The diagnosis rules expect these last.

    @cached_property
    def calls(self) -> list[Call]:
        """The `args` of every case, then the `or_args` of the cases that have them."""
        alternative_calls = [Call(case.or_args, case.kwargs) for case in self.cases if case.or_args]
        return [Call(case.args, case.kwargs) for case in self.cases] + alternative_calls

    @cached_property
    def driver_spec(self) -> DriverSpec | None:
        if self.driver is None:
            return None
        driver_name = find_public_name(self.parts[0], "driver", self.exercise.import_module)
        bytecode = marshal.dumps(compile(self.exercise.read_source("drivers"), DRIVERS_FILENAME, "exec"))
        return DriverSpec(driver_name, bytecode, {name: 0 for part in self.parts for name in part.needs})

    @cached_property
    def default_request(self) -> EncodedRequest:
        return CallRequest(self.function_name, self.calls, self.timeout_seconds, driver=self.driver_spec).encode()

    @cached_property
    def hang_limits(self) -> HangLimits:
        """Rounded up to a power of two, so that noise in the measurement seldom changes it."""
        # The faster of two runs, because the first one fills caches.
        slowest_seconds = max(min(self._time_reference(i), self._time_reference(i)) for i in range(len(self.cases)))
        timeout_seconds = max(MIN_HANG_SECONDS, slowest_seconds * HANG_REFERENCE_MULTIPLIER)
        is_overridden = not all(part.has_default_seconds for part in self.parts)
        return HangLimits(2.0 ** math.ceil(math.log2(timeout_seconds)), is_overridden)

    @cached_property
    def parameter_names(self) -> list[str]:
        """The names of a case's positional arguments. A driver's first parameter, `solution`, is not among them."""
        code = getattr(inspect.unwrap(self.driver or self._get_reference(self.function_name)), "__code__", None)
        names = list(code.co_varnames[: code.co_argcount]) if code else []
        names = names[1:] if self.driver else names
        argument_count = max(len(case.args) for case in self.cases)
        return names + [f"args[{index}]" for index in range(len(names), argument_count)]

    @property
    def hides_expected_outputs(self) -> bool:
        """With no inputs and a custom check, the expected output is the solution itself, so it is never shown."""
        return not self.cases[0].has_arguments and all(part.custom_check for part in self.parts)

    def compute_expected_outputs(self) -> None:
        """Fill in `expected` for each case that does not expect an exception."""
        if not self._has_expected_outputs:
            for case in self.cases:
                if case.raises:
                    self._check_reference_raises(case)
                else:
                    case.expected = self._compute_outputs(Call(case.args, case.kwargs))
                    self._apply_output_checks(case)
            self._has_expected_outputs = True

    def run_variant(self, definition: Any, case_index: int) -> Outcome:
        """Return the outcome of a trusted function or class that replaces the reference, such as a mutant."""
        return self._run_definition(definition, self.calls[case_index])

    def run_reference(self, call: Call) -> Outcome:
        """Return the reference's outcome for a call that is not one of the cases."""
        return self._run_definition(self._get_reference(self.function_name), call)

    def _run_definition(self, definition: Any, call: Call) -> Outcome:
        try:
            return normalize_result(self._call_trusted_code(definition, call))
        except Exception as error:
            exception_name = type(error).__name__
            return CallError(ErrorKind.EXCEPTION, str(error).strip(), exception_name, base_names=list_base_names(error))

    @cached_property
    def mutants(self) -> list[Mutant]:
        def cache_outcomes(get_definition: Callable[[], Any]) -> Callable[[int], Outcome]:
            return cache(lambda case_index: self.run_variant(get_definition(), case_index))

        return [
            Mutant(mistake.name, mistake.advice, mistake.unwritten, cache_outcomes(get_definition))
            for mistake, get_definition in compile_mistakes(self.exercise, self.function_name)
        ]

    @cached_property
    def perturbations(self) -> list[Perturbation]:
        if any(part.check for part in self.parts):
            return []
        perturbations = []
        for case_index, case in enumerate(self.cases[:_PERTURBED_CASE_COUNT]):
            for index, value in enumerate(case.args):
                call = Call((*case.args[:index], _perturb_value(value), *case.args[index + 1 :]), case.kwargs)
                try:
                    outputs = self._compute_outputs(call)
                except Exception:  # The change made the arguments inconsistent.
                    continue
                affected = [name for name, expected in case.expected.items() if _are_different(expected, outputs[name])]
                perturbations.append(Perturbation(self.parameter_names[index], case_index, call, affected))
        return perturbations

    def _apply_output_checks(self, case: Case) -> None:
        for part in self.parts:
            for check in part.output_checks:
                expected = case.expected.get(check.output)
                if expected is None or not (check.is_recorded or isinstance(expected, np.ndarray)):
                    raise GraderError(
                        f"in {self.exercise.name}/parts.py, the `check` of part {part.number} names {check.output!r}, "
                        f"but must name a numeric output in `returns`: {', '.join(self.output_names)}"
                    )
                with self.exercise.enter_data_directory():
                    case.expected[check.output] = to_expected_value(check.compute_expected(case, expected))

    def _get_reference(self, name: str) -> Any:
        definition = getattr(self.exercise.import_module("reference"), name, None)
        if definition is None:
            raise GraderError(f"{self.exercise.name}/reference.py must define {name}")
        return definition

    def _call_trusted_code(self, definition: Any, call: Call) -> object:
        if self.driver:
            dependencies = {name: self._get_reference(name) for part in self.parts for name in part.needs}
            definition = partial(self.driver, SimpleNamespace(**dependencies | {self.function_name: definition}))
        with warnings.catch_warnings(action="ignore"), self.exercise.enter_data_directory():
            return definition(*copy_arguments(call.args), **copy_arguments(call.kwargs))

    def _time_reference(self, case_index: int) -> float:
        start_time = time.perf_counter()
        self.run_variant(self._get_reference(self.function_name), case_index)
        return time.perf_counter() - start_time

    def _compute_outputs(self, call: Call) -> dict[str, Any]:
        result = to_plain_data(self._call_trusted_code(self._get_reference(self.function_name), call))
        source = f"drivers.py, {self.driver.__name__}" if self.driver else f"reference.py, {self.function_name}"
        requirement = f"in {self.exercise.name}/{source} must return"
        if opaque := find_opaque_value(result):
            raise GraderError(f"{requirement} plain data, but a result is {opaque.description}")
        outputs = unpack_outputs(result, self.output_names) or {}
        if len(outputs) != len(self.output_names):
            raise GraderError(f"{requirement} one value for each name in `returns`: {', '.join(self.output_names)}")
        return {name: to_expected_value(value) for name, value in outputs.items()}

    def _check_reference_raises(self, case: Case) -> None:
        definition = self._get_reference(self.function_name)
        try:
            self._call_trusted_code(definition, Call(case.args, case.kwargs))
        except case.raises:
            return
        raise GraderError(
            f"in {self.exercise.name}/reference.py, {self.function_name} must raise "
            f"{' or '.join(case.exception_names)} for the case that has `raises`, but it returns"
        )


def _perturb_value(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim:
        return np.roll(value, 1, axis=0)
    if isinstance(value, float):
        return value * 0.5
    return value + 1 if type(value) is int else value


def _are_different(first: Any, second: Any) -> bool:
    """Only arrays are compared, so a structured output is never said to be affected."""
    if not isinstance(first, np.ndarray) or not isinstance(second, np.ndarray):
        return False
    return first.shape != second.shape or not np.allclose(first, second, rtol=1e-3, atol=1e-6, equal_nan=True)
