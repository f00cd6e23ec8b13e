"""Mutation testing of an exercise's cases, and the generic wrong answers."""

import tempfile

import pytest

from grader.author.reference_mutants import generate_mutants
from grader.author.sharpness import format_sharpness, measure_sharpness
from grader.author.verify import verify_exercise
from grader.author.wrong_answers import check_wrong_answers
from grader.course.catalog import Course
from grader.engine import grading
from tests.engine.grading import test_drivers
from tests.support.samples import write_files

CLIP_REFERENCE = '''import numpy as np


def clip(x):
    """Replace each negative entry by 0."""
    x = np.asarray(x) * 1
    # YOUR CODE HERE
    return _clip_below(x)


def _clip_below(x):
    return np.maximum(x, 0)


def unused(x):
    return x + 1
'''
PARTS_TEMPLATE = """from grader.course.authoring import Case, Part
TITLE = "Lab"
PARTS = [Part(1, "A", 1, "{name}", lambda rng: [Case({argument}) for _ in range(3)], "y", {options})]
"""


def create_exercise(directory, reference, name, argument, options=""):
    parts = PARTS_TEMPLATE.format(name=name, argument=argument, options=options)
    write_files(directory / "lab", {"reference.py": reference, "parts.py": parts})
    return Course(directory).find_exercise("lab")


@pytest.mark.parametrize(("lowest_input", "is_killed"), [(1, False), (-9, True)])
def test_survivor_is_listed_by_line_until_a_case_kills_it(tmp_path, lowest_input, is_killed):
    exercise = create_exercise(tmp_path, CLIP_REFERENCE, "clip", f"rng.uniform({lowest_input}, 9, 20)")
    sharpness = measure_sharpness(exercise, range(2))
    text = "\n".join(format_sharpness(sharpness))
    assert f"{sharpness.killed_count} of {sharpness.mutant_count} mutants killed" in text
    assert ("line 12, in _clip_below:" in text and "`np.maximum(x, 0)` -> `x`" in text) is not is_killed


def test_mutants_read_data_files_and_leave_no_copy_behind(tmp_path, monkeypatch):
    write_files(tmp_path, {"lab/files/offset.txt": "3", "temporary/.keep": ""})
    reference = 'import numpy as np\ndef shift(x):\n    """Add."""\n    return x + np.loadtxt("offset.txt")\n'
    exercise = create_exercise(tmp_path, reference, "shift", "rng.normal()")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))

    assert measure_sharpness(exercise, range(1)).killed_count > 0
    assert [path.name for path in (tmp_path / "temporary").iterdir()] == [".keep"]
    assert [path.name[:12] for path in tmp_path.glob("grader-*")] == ["grader-data-"]  # This process's own copy.


def test_starter_code_and_unused_helpers_are_not_mutated(tmp_path):
    mutants = generate_mutants(create_exercise(tmp_path, CLIP_REFERENCE, "clip", "1"))
    assert {mutant.line_number for mutant in mutants} == {8, 12}


def test_mutants_that_hang_or_exhaust_memory_are_killed(tmp_path, monkeypatch):
    reference = '''def count(n):
    """Return n."""
    items = []
    while True:
        items.append(bytearray(SIZE))
        if len(items) == n:
            return n
'''
    exercise = create_exercise(tmp_path, f"SIZE = 2**18\n{reference}", "count", "int(rng.integers(2, 9))")
    descriptions = [
        "`items.append(bytearray(SIZE))` -> `pass`",
        "`if len(items) == n:` -> `pass`",
        "`len(items) == n` -> `len(items) >= n`",
    ]
    mutants = {mutant.description: mutant for mutant in generate_mutants(exercise)}
    monkeypatch.setattr("grader.author.sharpness.generate_mutants", lambda _: map(mutants.__getitem__, descriptions))

    assert measure_sharpness(exercise, range(1)) == (3, [mutants[descriptions[2]]])


def test_classes_drivers_exceptions_and_structured_values_pass_verification_and_are_mutated(tmp_path, launcher):
    # The part that needs pandas and SciPy is left out, because each process would import them.
    files = {
        filename: text.replace("import pandas as pd\nimport scipy.sparse\n", "")
        for filename, text in test_drivers.FILES.items()
    }
    files["parts.py"] += "del PARTS[3]\n"
    files["parts.py"] = files["parts.py"].replace(
        '    yield Case("ada",', '    for name in "ada", "bo": yield Case(name,'
    )
    exercise = test_drivers.create_exercise(tmp_path, files)

    assert verify_exercise(exercise, launcher, range(2)) == []
    killed_mutants = set(generate_mutants(exercise)) - set(measure_sharpness(exercise, range(1)).survivors)
    assert {mutant.definition_name for mutant in killed_mutants} == {"Centerer", "scale", "summarize"}
    assert "`if factor == 0:` -> `pass`" in {mutant.description for mutant in killed_mutants}


@pytest.mark.parametrize("options", ["forbid=('numpy.maximum',)", "max_loop_depth=0"])
def test_reference_that_breaks_its_own_rule_fails_verification(tmp_path, launcher, options):
    reference = CLIP_REFERENCE.replace("np.maximum(x, 0)", "[np.maximum(item, 0) for item in x]")
    exercise = create_exercise(tmp_path, reference, "clip", "rng.normal(size=9)", options)
    assert "the reference should pass part 1" in verify_exercise(exercise, launcher, range(1))[0]


def test_error_in_the_diagnosis_of_a_generic_wrong_answer_is_reported(tmp_path, launcher, monkeypatch):
    exercise = create_exercise(tmp_path, CLIP_REFERENCE, "clip", "rng.normal(size=9)")
    assert list(check_wrong_answers(exercise, launcher)) == []
    monkeypatch.setattr(grading, "diagnose_failure", lambda *arguments: 1 / 0)
    [problem] = check_wrong_answers(exercise, launcher)
    assert "an answer that returns None" in problem and "ZeroDivisionError" in problem
