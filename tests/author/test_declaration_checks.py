"""An author's slip in a Part, Case or Mistake gets a message that names the field and the fix."""

import re

import pytest

from grader.author.scaffold import scaffold_exercise
from grader.author.verify import verify_exercise
from grader.course.catalog import Course
from tests.support.samples import replace_text


@pytest.fixture
def get_problem(tmp_path, launcher):
    scaffold_exercise(tmp_path, "lab")

    def get_problem(filename, old_text, new_text):
        replace_text(tmp_path / "lab" / filename, old_text, new_text)
        return verify_exercise(Course(tmp_path).find_exercise("lab"), launcher, range(1))[0]

    return get_problem


@pytest.mark.parametrize(
    ("field", "expected_pattern"),
    [
        ("number='1'", r"`number` of PARTS\[0\] is '1', but must be an integer"),
        ("name=None", "`name` of part 1 is None"),
        ("points='10'", "`points` of part 1 is '10', but must be a number"),
        ("points=-5", "`points` of part 1 is -5"),
        ("function=len", "`function` of part 1 .* a name in quotes"),
        ("cases=[Case(1)]", "`cases` of part 1 .* without calling it"),
        ("cases=lambda: [Case(1)]", "`cases` must take one argument, `rng`"),
        ("cases=lambda rng: Case(1)", r"write `yield Case\(...\)`"),
        ("returns=('means',)", "`returns` of part 1 .* one string"),
        ("returns='a, a'", "`returns` of part 1 .* a different name"),
        ("judged=('means',)", r"`judged` of part 1 is \('means',\), but must be one string"),
        ("judged='mean'", "judges mean .*`judged`.* not in its `returns`"),
        ("needs='compute_gradient'", "`needs` of part 1 is 'compute_gradient', but must be a tuple"),
        ("needs=('other',)", "needs other, which no part grades: correct `needs`"),
        ("byproduct=True", "`byproduct` of part 1 is True"),
        ("byproduct='history'", "`byproduct` of part 1 is history, but must be one of its `returns`"),
        ("gradient_of=0", "`gradient_of` of part 1 is 0"),
        ("gradient_of='theta'", "`gradient_of` of part 1 is theta, but must be one of the parameters X"),
        ("rtol=float('nan')", "`rtol` of part 1 is nan"),
        ("atol=None", "`atol` of part 1 is None"),
        ("check='is_close'", "`check` of part 1 .* without quotes"),
        ("check=lambda actual: None", "`check` must take two arguments"),
        ("check=lambda case, actual: None", "check of part 1 .* must be a function in checks.py"),
        ("seconds=0", "`seconds` of part 1 is 0, but must be a finite number above 0"),
        ("driver='run'", "`driver` of part 1 .* without quotes"),
        ("driver=lambda solution, X: X", "driver of part 1 .* in drivers.py. Define it there"),
        ("forbid='numpy.linalg'", "`forbid` of part 1 .* a tuple of dotted names"),
        ("forbid=('mean()',)", "`forbid` of part 1 .* a tuple of dotted names"),
        ("max_loop_depth=False", "`max_loop_depth` of part 1 is False, but must be an integer"),
    ],
)
def test_invalid_part_field_is_named(get_problem, field, expected_pattern):
    assert re.search(expected_pattern, get_problem("parts.py", "1e-6)]", f"1e-6)._replace({field})]"))


@pytest.mark.parametrize(
    ("field", "expected_pattern"),
    [
        ("raises='ValueError'", "`raises` is 'ValueError', but must be a class .*parts.py, line 11"),
        ("raises=ValueError()", "`raises` is ValueError.., but must be a class"),
        ("raises=ValueError", "must raise ValueError for the case that has `raises`"),
        ("kwargs=('axis', 1)", "`kwargs` must be a dict"),
        ("kwargs={'axis': 1}", r"the arguments of case 1 must fit rowMeans\(X\): .*'axis'"),
        ("kwargs={'rng': rng}", "`kwargs` of case 1 must be plain data.*`driver`"),
        ("lambda x: x", "argument 2 of case 1 must be plain data.*`driver`"),
        ("edge=True", "`edge` is True, but must be text"),
        ("or_args=rng.normal(size=3)", "`or_args` must be a tuple"),
        ("or_args=(1, 2)", "`or_args` of case 1 must fit rowMeans"),
        ("facts=object()", "`facts` of case 1 must be plain data"),
    ],
)
def test_invalid_case_field_is_named(get_problem, field, expected_pattern):
    assert re.search(expected_pattern, get_problem("parts.py", ".round(2))", f".round(2), {field})"))


@pytest.mark.parametrize(
    ("filename", "old_text", "new_text", "expected_pattern"),
    [
        ("parts.py", "1e-6)]", "1e-6)] * 2", "two parts have `number` 1"),
        ("parts.py", "1e-6)]", "1e-6)][0]", "PARTS is .* but must be a list"),
        ("parts.py", '"Averages"', '"Averages",', "TITLE is .* but must be one string"),
        ("reference.py", "def rowMeans(X: np.ndarray) -> np.ndarray:", "class rowMeans: ...\ndef f(X):", "no `driver`"),
        ("mistakes.py", '"wrong-axis"', "None", "`name` of MISTAKES"),
        ("mistakes.py", 'row.", {', 'row.".split(), {', "`advice` of MISTAKES"),
        ("mistakes.py", '"axis=1": "axis=0"', '"axis=1", "axis=0"', "`edits` of MISTAKES.* a dict of replacements"),
        ("mistakes.py", '"axis=0"', '"axis=("', "is not Python: .* Correct its `edits`"),
        ("mistakes.py", "})]", "}, 'yes')]", "`unwritten` of MISTAKES.* True or False"),
        ("mistakes.py", "})]", "})][0]", r'MISTAKES\["rowMeans"\] is .* but must be a list'),
        ("mistakes.py", "})]", "}), []]", r"must be a Mistake. Unpack a nested list with \*"),
        ("mistakes.py", '"rowMeans":', "len:", "MISTAKES is .* names in quotes"),
    ],
)
def test_invalid_declaration_is_named(get_problem, filename, old_text, new_text, expected_pattern):
    assert re.search(expected_pattern, get_problem(filename, old_text, new_text))
