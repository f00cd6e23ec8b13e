"""The slips in parts.py and mistakes.py that change no score, but break a kit or the feedback."""

from collections.abc import Iterator

from grader.course.catalog import Exercise
from grader.course.declaration import serialize_declaration
from grader.course.field_checks import validate_mistakes
from grader.course.stubs import generate_stubs
from grader.engine.answer_key import build_answer_key
from grader.engine.answer_key.mutants import apply_mutation, get_declared_mistakes
from grader.engine.answer_key.validation import check_plain_data
from grader.errors import GraderError


def check_kit_requirements(exercise: Exercise) -> None:
    """Raise GraderError unless the stubs, the declaration, the cases and the mistakes can all be written to a kit."""
    generate_stubs(exercise)
    serialize_declaration(exercise.declaration, exercise.import_module)
    for group in build_answer_key(exercise, 0):
        for case_index, case in enumerate(group.cases):
            check_plain_data(group, case_index, "`facts`", case.facts)
    mistakes_by_function = get_declared_mistakes(exercise)
    validate_mistakes(mistakes_by_function, f"{exercise.name}/mistakes.py")
    for function_name in exercise.function_names:
        for mistake in mistakes_by_function.get(function_name, []):
            try:
                compile(apply_mutation(exercise, function_name, mistake), function_name, "exec")
            except SyntaxError as error:
                raise GraderError(
                    f"the mistake {mistake.name} of {function_name} is not Python: {error.msg}. Correct its `edits`"
                ) from None


def find_inconsistent_names(exercise: Exercise) -> Iterator[str]:
    """Yield a problem for each number or name that does not agree with the rest of the exercise."""
    part_numbers = [part.number for part in exercise.parts]
    if part_numbers != list(range(1, len(part_numbers) + 1)):
        yield f"the parts must be numbered 1, 2, 3 and so on (`number`), not {part_numbers}"
    groups = {part.number: group for group in build_answer_key(exercise, 0) for part in group.parts}
    for part in exercise.parts:
        label, group = f"part {part.number}", groups[part.number]
        if part.return_names != group.output_names:
            yield f"{label} shares its calls with part {group.parts[0].number}: give both the same `returns`"
        if part.byproduct and part.byproduct not in part.return_names:
            yield f"`byproduct` of {label} is {part.byproduct}, but must be one of its `returns`: {part.returns}"
        if part.gradient_of and part.gradient_of not in group.parameter_names:
            parameters = ", ".join(group.parameter_names)
            yield f"`gradient_of` of {label} is {part.gradient_of}, but must be one of the parameters {parameters}"
        if unknown_names := set(part.needs) - set(exercise.function_names):
            yield f"{label} needs {min(unknown_names)}, which no part grades: correct `needs`, or add a part for it"
        graded_names = {*other.judged_names for other in exercise.parts if other.function == part.function}
        if ungraded_names := set(part.return_names) - graded_names:
            yield f"no part judges {min(ungraded_names)}, which {part.function} returns: add it to a part's `judged`"
    if unknown_names := set(get_declared_mistakes(exercise)) - set(exercise.function_names):
        yield f"mistakes.py lists {min(unknown_names)}, which no part grades: use a part's `function` as the key"
