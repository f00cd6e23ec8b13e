"""Whether a part is not written yet. Its outputs must look like a stub's, and its syntax tree must confirm that."""

import ast
from collections.abc import Iterator
from functools import cache

from grader.course.catalog import Exercise
from grader.course.stubs import CODE_MARKER, generate_stubs
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.comparison.structure import MismatchKind
from grader.engine.diagnosis.data_flow import DataFlow
from grader.engine.diagnosis.mutant_matching import find_starter_code
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.diagnosis.source_search import Definition, diagnose_text_cell, find_top_level_definition
from grader.engine.protocol.response import CallError, StackFrame
from grader.engine.submission.notebook import format_source_location
from grader.errors import GraderError

_STUB_ADVICE = "Replace `raise NotImplementedError` with your code."


def diagnose_unwritten(evaluation: PartEvaluation, files: dict[str, str]) -> Diagnosis | None:
    """Recognize a stub, an output that is never computed, and a stub's line that was left among written code."""
    source = files.get(evaluation.graded_file or "", "")
    error, definition = evaluation.error, find_top_level_definition(source, evaluation.part.function)
    is_raised = error and error.is_exception(NotImplementedError)
    diagnosis = _diagnose_raised_stub(evaluation, error, files) if error and is_raised else None
    # A stub can crash its driver, and a driver can fail in one of `needs` before it reaches the stub.
    may_be_stub = evaluation.part.driver or not (error and (is_raised or error.frames))
    if not diagnosis and definition and evaluation.failing_indices and may_be_stub:
        diagnosis = next(_diagnose_returned_stub(evaluation, definition, source), None)
    if diagnosis and diagnosis.is_unattempted:
        return diagnose_text_cell(evaluation.part.function, files) or diagnosis
    return diagnosis


def _diagnose_raised_stub(evaluation: PartEvaluation, error: CallError, files: dict[str, str]) -> Diagnosis | None:
    if not error.frames or error.frames[-1].function_name != evaluation.part.function:
        return None
    frame = error.frames[-1]
    source = files.get(frame.path, "")
    definition = find_top_level_definition(source, frame.function_name)
    function = next((f for f in _list_functions(definition) if _contains_frame(f, frame)), None)
    if not definition or not function:
        return None
    if not any(isinstance(node, ast.Raise) and node.lineno == frame.line_number for node in ast.walk(function)):
        return None  # A library raised it, as SciPy does for many operations on sparse matrices.
    if own_statements := _list_own_statements(function, source, evaluation):
        location = format_source_location(frame.path, source, frame.line_number)
        if any(statement.lineno > frame.line_number for statement in own_statements):
            return Diagnosis("stub-line-left", f"Delete that line ({location}): the code below it never runs.")
        return Diagnosis("stub-line-left", f"Replace that line ({location}) with the rest of your code.")
    advice = _STUB_ADVICE if function is definition else f"In {definition.name}.{function.name}: {_STUB_ADVICE}"
    return Diagnosis(None, advice, is_unattempted=True)


def _diagnose_returned_stub(evaluation: PartEvaluation, definition: Definition, source: str) -> Iterator[Diagnosis]:
    functions = _list_functions(definition)
    if isinstance(definition, ast.ClassDef) and definition.bases:  # It may inherit its code.
        return
    has_return_value = any(isinstance(node, ast.Return) and node.value for node in ast.walk(definition))
    if not has_return_value and not any(_list_own_statements(function, source, evaluation) for function in functions):
        yield Diagnosis(None, f"{definition.name} has no code of its own.", is_unattempted=True)
    if isinstance(definition, ast.FunctionDef) and not evaluation.part.driver and not evaluation.error:
        yield from _diagnose_uncomputed_outputs(evaluation, DataFlow(definition))


def _diagnose_uncomputed_outputs(evaluation: PartEvaluation, data_flow: DataFlow) -> Iterator[Diagnosis]:
    output_names, unused_names = evaluation.group.output_names, data_flow.list_unused_results()
    mismatch = evaluation.example_mismatch
    is_always_missing = mismatch.kind is MismatchKind.MISSING and set(evaluation.mismatches) == {mismatch}
    if is_always_missing and evaluation.example_outcome is not None and mismatch.output and not mismatch.output.keys:
        advice = f"{mismatch.output} is missing: the function must return {', '.join(output_names)}."
        yield Diagnosis("return-missing", advice, is_unattempted=not unused_names)

    def is_computed(name: str) -> bool:
        return name != evaluation.part.byproduct and data_flow.is_output_computed(
            output_names.index(name), len(output_names)
        )

    if not data_flow.has_return_value or any(map(is_computed, evaluation.graded_outputs)):
        return
    has_unused_result = unused_names and not any(map(is_computed, output_names))
    remark = f" `{unused_names[-1]}` is computed, but never used." if has_unused_result else ""
    if starter := find_starter_code(evaluation):  # `Mistake.unwritten` promises the status, whatever else is there.
        yield starter._replace(advice=starter.advice + remark)
    elif evaluation.zero_output_names != evaluation.graded_outputs:
        return
    elif has_unused_result:
        yield Diagnosis("result-unused", f"The function returns an initial value.{remark}")
    else:
        advice = f"{', '.join(evaluation.graded_outputs)} is empty or contains only zeros. Compute it."
        yield Diagnosis("not-computed", advice, is_unattempted=True)


def _list_functions(definition: Definition | None) -> list[ast.FunctionDef]:
    if isinstance(definition, ast.ClassDef):
        return [member for member in definition.body if isinstance(member, ast.FunctionDef)]
    return [definition] if definition else []


def _contains_frame(function: ast.FunctionDef, frame: StackFrame) -> bool:
    return function.lineno <= frame.line_number <= (function.end_lineno or 0)


def _list_own_statements(function: ast.FunctionDef, source: str, evaluation: PartEvaluation) -> list[ast.stmt]:
    """Return the simple statements of `function` that compute something and are not the stub's starter code."""
    data_flow = DataFlow(function)
    statements = [node for node in ast.walk(function) if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    statements = [statement for statement in statements if not _is_placeholder(statement, data_flow)]
    starter_statements = _dump_starter_statements(evaluation.group.exercise, evaluation.part.function)
    if starter_statements is not None:
        return [statement for statement in statements if ast.dump(statement) not in starter_statements]
    # A kit cannot generate stubs, but starter code is always above the marker.
    lines = enumerate(source.split("\n")[function.lineno : function.end_lineno], function.lineno + 1)
    marker_line_number = next((number for number, line in lines if CODE_MARKER.strip() in line), 0)
    return [statement for statement in statements if statement.lineno > marker_line_number]


def _is_placeholder(statement: ast.stmt, data_flow: DataFlow) -> bool:
    match statement:
        case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == NotImplementedError.__name__
        case ast.Assign([ast.Name() | ast.Tuple()], value) | ast.Return(value):
            return not data_flow.is_computed(value)
    return False


@cache
def _dump_starter_statements(exercise: Exercise, function_name: str) -> frozenset[str] | None:
    try:
        stub = generate_stubs(exercise)[f"{function_name}.py"]
    except GraderError:
        return None
    return frozenset(ast.dump(node) for node in ast.walk(ast.parse(stub)) if isinstance(node, ast.stmt))
