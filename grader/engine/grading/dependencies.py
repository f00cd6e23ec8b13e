"""The effect of a failing function on the parts that call it. They are still graded, and it is not penalized twice."""

from grader.course.authoring import Part
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.grading.evaluator import SubmissionEvaluator


def resolve_dependencies(
    evaluator: SubmissionEvaluator, evaluation: PartEvaluation
) -> tuple[PartEvaluation, list[PartEvaluation]]:
    """Return a failed part's evaluation without irrelevant dependencies, and the failed parts that it depends on."""
    part = evaluation.part
    failed_callees = _find_failed_callees(evaluator, evaluation)
    all_dependencies = {*sibling.needs for sibling in evaluator.parts if sibling.function == part.function}
    # A dependency is irrelevant if it serves only the byproduct, or only another part of the same function.
    irrelevant_names = all_dependencies if part.byproduct else all_dependencies - set(part.needs)
    if stubbed_names := [callee.part.function for callee in failed_callees if callee.part.function in irrelevant_names]:
        evaluation = evaluator.evaluate_without(stubbed_names, evaluation)
    failed_dependencies = [
        callee
        for callee in failed_callees
        if callee.part.function not in irrelevant_names and _affects_graded_outputs(callee.part, part)
    ]
    # An earlier part on the same outputs is a dependency too: a regularized cost builds on the plain cost.
    for earlier_part in evaluator.parts[: part.number - 1]:
        has_same_outputs = (earlier_part.function, earlier_part.driver, earlier_part.judged) == (
            part.function,
            part.driver,
            part.judged,
        )
        if has_same_outputs and not (earlier_evaluation := evaluator.evaluate_part(earlier_part)).passed:
            failed_dependencies.append(earlier_evaluation)
    return evaluation, failed_dependencies


def _find_failed_callees(evaluator: SubmissionEvaluator, evaluation: PartEvaluation) -> list[PartEvaluation]:
    part, error = evaluation.part, evaluation.error
    called_functions = set(evaluation.response.reachable_functions)
    if error:
        called_functions.update((frame.path, frame.function_name) for frame in error.frames)
    callee_names = {name for _, name in called_functions}.union(part.needs if error or part.driver else ()) - {
        part.function
    }

    def is_called(callee: PartEvaluation) -> bool:
        # A copy of the function in another file is not the one that was graded.
        is_reachable = (callee.graded_file, callee.part.function) in called_functions
        is_driven = part.driver is not None and callee.part.function in part.needs
        return is_reachable or is_driven or evaluation.is_error_caused_by(callee)

    callees = (evaluator.evaluate_part(other) for other in evaluator.parts if other.function in callee_names)
    return [callee for callee in callees if not callee.passed and is_called(callee)]


def _affects_graded_outputs(callee: Part, part: Part) -> bool:
    """If two functions both return a cost and a gradient, a wrong cost does not explain a wrong gradient."""
    shared_outputs = set(callee.judged_names) & set(part.return_names)
    return not shared_outputs or not shared_outputs.isdisjoint(part.judged_names)
