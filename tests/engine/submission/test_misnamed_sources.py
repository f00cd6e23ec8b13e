"""Source for the exercise is graded whatever its file is called, and however it is encoded."""

import pytest

from tests.support.samples import build_module_source, build_notebook

MODULE = build_module_source()


@pytest.mark.parametrize("path", ["ex2.txt", "exercise1.py", "ex2", "work.py.bak", "Exercise3/a.py", "hw.python"])
def test_script_is_recognized_by_its_contents(grade_files, path):
    report = grade_files({path: MODULE, "notes.txt": "My sigmoid works."})
    assert (report.score, report.parts[0].file) == (100, path)


@pytest.mark.parametrize("path", ["ex2.ipynb.json", "ex2.ipynb.txt", "ex2.py", "ex2.json"])
def test_notebook_is_recognized_by_its_contents(grade_files, path):
    assert grade_files({path: build_notebook("%matplotlib inline", MODULE)}).score == 100


def test_another_exercises_own_functions_do_not_select_its_file(grade_files):
    report = grade_files({"exercise3.py": build_module_source(costFunction="", costFunctionReg="")})
    assert (report.score, {part.file for part in report.parts}) == (0, {None})


@pytest.mark.parametrize(("encoding", "text"), [("latin-1", "é"), ("shift_jis", "表")])
def test_coding_line_is_honored(grade_files, encoding, text):
    source = f"# -*- coding: {encoding} -*-\n" + MODULE.replace("    h =", f"    {text} = '{text}'\n    h =")
    assert grade_files({"ex2.py": source.encode(encoding)}).score == 100
    assert grade_files({"ex2.py": source.encode()}).score == 100
