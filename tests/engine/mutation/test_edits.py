import ast
from pathlib import Path

import pytest

from grader.engine.mutation import EditKind, generate_edits

EXERCISES_DIRECTORY = Path(__file__).parents[3] / "exercises"


def list_mutants(body, kind):
    module = ast.parse(f"def f(X, y):\n    {body}")
    edits = [edit for edit in generate_edits(module.body[0], module) if edit.kind is kind]
    return [ast.unparse(edit.build_tree().body).strip() for edit in edits]


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("return X + y", EditKind.OPERATOR, "return X - y"),
        ("return X > y", EditKind.COMPARISON, "return X >= y"),
        ("return X / 2 * y", EditKind.GROUPING, "return X / (2 * y)"),
        ("return X / 20", EditKind.CONSTANT_TO_VARIABLE, "return X / len(y)"),
        ("return np.log10(X)", EditKind.FUNCTION, "return np.log(X)"),
        ("return X.sum()", EditKind.AXIS, "return X.sum(axis=0)"),
        ("return X", EditKind.ADD_COPY, "return X.copy()"),
        ("return X", EditKind.ADD_SLICE, "return X[:, 1:]"),
        ("X = y", EditKind.ACCUMULATION, "X += y"),
    ],
)
def test_operator_generates_expected_mutant(body, kind, expected):
    assert expected in list_mutants(body, kind)


def test_variable_is_not_used_before_its_assignment():
    mutants = list_mutants("a = X; return a", EditKind.VARIABLE)

    assert mutants == ["a = y\nreturn a", "a = X\nreturn X", "a = X\nreturn y"]


def test_method_can_use_attribute_of_earlier_method():
    source = "class C:\n def __init__(self, k):\n  self.k = k\n def get(self):\n  return 7"
    edits = [e for e in generate_edits(ast.parse(source).body[0]) if "return self.k" in ast.unparse(e.build_tree())]

    assert [(edit.line_number, edit.expression) for edit in edits] == [(5, "7")]


def test_every_mutant_compiles_and_original_is_unchanged():
    module = ast.parse((EXERCISES_DIRECTORY / "ex7" / "reference.py").read_text(encoding="utf-8"))
    original_dump = ast.dump(module)
    edits = [*generate_edits(node, module) for node in module.body if isinstance(node, ast.FunctionDef)]

    for edit in edits:
        compile(ast.unparse(edit.build_tree()), "mutant", "exec")

    assert len(edits) > 500
    assert ast.dump(module) == original_dump
