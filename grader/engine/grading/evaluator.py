"""Evaluation of one submission's parts. Each function is called when a part first needs it."""

from collections import Counter
from collections.abc import Sequence

from grader.common.filenames import parse_filename
from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.boundary import FIXED_SEED, select_tolerances
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.protocol.instrumentation import Instrumentation
from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.response import CallResponse, Outcome
from grader.engine.protocol.values import Call
from grader.engine.runner.session import WorkerSession
from grader.errors import GraderError
lazy from grader.engine.grading.candidates import format_selection_note, is_starter_duplicate, select_best_candidate
lazy from grader.engine.rules.violations import Violation, find_violation

PROBE_TIMEOUT_SECONDS = 1


class SubmissionEvaluator:
    def __init__(
        self, exercise: Exercise, seed: int, session: WorkerSession, requested_parts: list[Part], files: dict[str, str]
    ) -> None:
        self.parts = exercise.parts
        self.responses: dict[CaseGroup, CallResponse] = {}
        self.notes: list[str] = []
        self._exercise = exercise
        self._session = session
        self._files = files
        self._violations: dict[tuple[int, str], Violation | None] = {}  # By part number and graded file.
        self._fixed_responses: dict[tuple[CaseGroup, int, tuple[str, ...]], CallResponse] = {}
        self._groups = {part.number: group for group in build_answer_key(exercise, seed) for part in group.parts}
        self._unprepared_groups = [self._groups[part.number] for part in requested_parts]
        self._evaluations: dict[int, PartEvaluation] = {}
        self._candidate_indices: dict[str, int] = {}  # Function name -> which of its candidate files is graded.
        stem_counts = Counter(parse_filename(path).stem for path in files)
        self._ambiguous_paths = {path for path in files if stem_counts[parse_filename(path).stem] > 1}
        self._preferred_paths: list[str] = []  # Where an import could mean several files, it gets one of these.
        if driven_group := next((group for group in self._unprepared_groups if group.driver), None):
            self._check_drivers_load(driven_group)

    def evaluate_part(self, part: Part) -> PartEvaluation:
        if part.number not in self._evaluations:
            group = self._groups[part.number]
            if part.function not in self._candidate_indices:
                self._select_definition(group)
            if group not in self.responses:
                self.responses[group] = self._call_function(group, self._candidate_indices[part.function])
            self._evaluations[part.number] = evaluation = self._compare_response(part, self.responses[group])
            if not evaluation.passed and evaluation.part != part:
                self.notes.append(
                    f"Part {part.number} is so close to its tolerance that it was decided on a second, fixed set of "
                    "inputs, where it fails. Look for a rounded value or a large guard constant."
                )
        return self._evaluations[part.number]

    def evaluate_without(self, function_names: list[str], evaluation: PartEvaluation) -> PartEvaluation:
        """Evaluate a part again, ignoring its `byproduct` and any exception that `function_names` raised.

        Those functions are stubbed to return NaN. No secret enters the worker, and no output that uses them passes.
        """
        # `evaluation.part` may have scaled tolerances.
        part = next(part for part in self.parts if part.number == evaluation.part.number)
        if not evaluation.error:
            return self._compare_response(part, evaluation.response, part.byproduct)
        response = self._call_function(evaluation.group, self._candidate_indices[part.function], function_names)
        self._session.close()  # The stubs must not affect the next part.
        return self._compare_response(part, response, part.byproduct, stubbed_functions=function_names)

    def create_probe_request(self, group: CaseGroup) -> CallRequest:
        """Return a request for the graded definition of the function of `group`, without any calls yet."""
        return self._create_request(group, [], PROBE_TIMEOUT_SECONDS, self._candidate_indices[group.function_name])

    def find_violation(self, evaluation: PartEvaluation) -> Violation | None:
        """Return the rule that the graded definition breaks. `evaluation.passed` concerns only its outputs."""
        part, path = evaluation.part, evaluation.graded_file
        if not path or (not part.forbid and part.max_loop_depth is None):
            return None
        key = part.number, path
        if key not in self._violations:
            # The analysis reads options from the cases. With the fixed cases, its verdict is the same for every seed.
            fixed_groups = build_answer_key(self._exercise, FIXED_SEED)
            group = next(group for group in fixed_groups if part.number in (other.number for other in group.parts))
            self._violations[key] = find_violation(part, group, self._files, path, self._preferred_paths)
        return self._violations[key]

    def _check_drivers_load(self, group: CaseGroup) -> None:
        """No student code has run yet, so an error here is the author's, and no student can forge it."""
        request = CallRequest(group.function_name, [], group.timeout_seconds, driver=group.driver_spec)
        if error := self._session.send_request(request.encode()).fatal_error:
            raise GraderError(
                f"{group.exercise.name}/drivers.py does not load in a worker: "
                f"{error.exception_name or error.kind}: {error.message} (line {error.driver_line_number})"
            )

    def _select_definition(self, group: CaseGroup) -> None:
        """Call the function of `group`. If several files define it, grade the definition that scores best."""
        function_name = group.function_name
        self._candidate_indices[function_name] = 0
        parts = [part for part in self.parts if part.function == function_name]
        # The function, or its driver, must get the best definitions of the functions that it calls.
        if self._ambiguous_paths or any(part.driver for part in parts):
            for dependency in self.parts:
                is_needed = any(dependency.function in part.needs for part in parts)
                if is_needed and dependency.function not in self._candidate_indices:
                    self._select_definition(self._groups[dependency.number])
        self.responses[group] = self._call_function(group, 0)
        candidate_files = self.responses[group].candidate_files
        if len(candidate_files) < 2:
            return

        responses = {(0, group): self.responses[group]}

        def evaluate_candidate(index: int, part: Part, ignored_output: str) -> PartEvaluation:
            key = index, self._groups[part.number]
            if key not in responses:
                responses[key] = self._call_function(self._groups[part.number], index)
            return self._compare_response(part, responses[key], ignored_output, index)

        best_index = select_best_candidate(
            parts, len(candidate_files), evaluate_candidate, self.find_violation, self._files
        )
        self._candidate_indices[function_name] = best_index
        self.responses |= {group: response for (index, group), response in responses.items() if index == best_index}
        if not is_starter_duplicate(function_name, candidate_files, self._files, self._exercise):
            self.notes.append(format_selection_note(function_name, candidate_files, best_index))
        best_path = candidate_files[best_index]
        if best_path in self._ambiguous_paths and parse_filename(best_path).stem == function_name.lower():
            self._preferred_paths.append(best_path)

    def _call_function(
        self, group: CaseGroup, candidate_index: int, stubbed_functions: Sequence[str] = ()
    ) -> CallResponse:
        request = group.default_request
        if stubbed_functions or candidate_index or self._preferred_paths or any(self._candidate_indices.values()):
            request = self._create_request(
                group, group.calls, group.timeout_seconds, candidate_index, stubbed_functions
            ).encode()
        return self._session.send_request(
            request, on_wait=lambda: self._prepare_answer_key(group), get_hang_limits=lambda: group.hang_limits
        )

    def _create_request(
        self,
        group: CaseGroup,
        calls: Sequence[Call],
        timeout_seconds: float,
        candidate_index: int,
        stubbed_functions: Sequence[str] = (),
        instrumentation: Instrumentation | None = None,
    ) -> CallRequest:
        if driver := group.driver_spec:
            candidate_indices = {name: self._candidate_indices.get(name, 0) for name in driver.candidate_indices}
            driver = driver._replace(candidate_indices=candidate_indices)
        return CallRequest(
            group.function_name,
            calls,
            timeout_seconds,
            candidate_index,
            stubbed_functions,
            self._preferred_paths,
            driver,
            instrumentation=instrumentation,
        )

    def _prepare_answer_key(self, group: CaseGroup) -> None:
        """While the worker is busy, compute the expected outputs of `group`, and encode the later requests."""
        group.compute_expected_outputs()
        while self._unprepared_groups:
            _ = self._unprepared_groups.pop().default_request

    def _compare_response(
        self,
        part: Part,
        response: CallResponse,
        ignored_output: str = "",
        candidate_index: int | None = None,
        stubbed_functions: Sequence[str] = (),
    ) -> PartEvaluation:
        index = self._candidate_indices[part.function] if candidate_index is None else candidate_index
        graded_outputs = [name for name in part.judged_names if name != ignored_output]

        def run_probe(calls: Sequence[Call], instrumentation: Instrumentation | None = None) -> tuple[Outcome, ...]:
            group = self._groups[part.number]
            request = self._create_request(group, calls, PROBE_TIMEOUT_SECONDS, index, instrumentation=instrumentation)
            return self._session.send_request(request.encode()).outcomes

        evaluations: dict[tuple[float, float], PartEvaluation] = {}  # By rtol and atol.

        def evaluate_with(scaled_part: Part) -> PartEvaluation:
            key = scaled_part.rtol, scaled_part.atol
            if key not in evaluations:
                group = self._groups[part.number]
                evaluations[key] = PartEvaluation(scaled_part, group, response, graded_outputs, run_probe)
            return evaluations[key]

        def passes_fixed_cases() -> bool:
            group = next(group for group in build_answer_key(self._exercise, FIXED_SEED) if part in group.parts)
            fixed_response = self._call_on_fixed_cases(group, index, stubbed_functions)
            return PartEvaluation(part, group, fixed_response, graded_outputs, run_probe).passed

        return evaluate_with(select_tolerances(part, lambda scaled: evaluate_with(scaled).passed, passes_fixed_cases))

    def _call_on_fixed_cases(
        self, group: CaseGroup, candidate_index: int, stubbed_functions: Sequence[str]
    ) -> CallResponse:
        """The response is kept out of `responses`, so nothing in it reaches the report."""
        key = group, candidate_index, tuple(stubbed_functions)
        if key not in self._fixed_responses:
            self._fixed_responses[key] = self._call_function(group, candidate_index, stubbed_functions)
            self._session.close()  # Otherwise a later call could print the fixed inputs.
        return self._fixed_responses[key]
