"""What Jupyter or Python would run is loaded, and what they would not run is not."""

import pytest

from tests.support.samples import CORRECT_SOURCES, build_module_source, build_notebook

WRONG_SIGMOID = CORRECT_SOURCES["sigmoid"].replace("-z", "z")
FUNCTIONS = "\n".join(CORRECT_SOURCES.values())
SCALED_SIGMOID = "def sigmoid(z):\n    return ONE / (1 + np.exp(-z))\n"


@pytest.mark.parametrize(
    "magic", ["%%script false", "%%markdown", "\n%%timeit", "%%bash", "%%writefile old.py", "# Disabled\n%%script echo"]
)
def test_cell_that_jupyter_does_not_run_defines_nothing(grade_files, magic):
    assert grade_files({"a.ipynb": build_notebook(build_module_source(), f"{magic}\n{WRONG_SIGMOID}")}).score == 100


def test_exported_cell_that_jupyter_does_not_run_defines_nothing(grade_files):
    disabled_cell = f"get_ipython().run_cell_magic('script', 'false', {WRONG_SIGMOID!r})"
    export = f"# In[1]:\n{build_module_source()}\n# In[2]:\n{disabled_cell}"
    assert grade_files({"ex2.py": export}).score == 100


@pytest.mark.parametrize(
    "cell", ["%pylab inline", "get_ipython().run_line_magic('pylab', 'inline')", "get_ipython().magic(u'pylab inline')"]
)
def test_pylab_imports_numpy(grade_files, cell):
    assert grade_files({"a.ipynb": build_notebook(cell, FUNCTIONS.replace("np.exp", "exp"))}).score == 100


@pytest.mark.parametrize(
    ("cell", "path"),
    [
        ("%run sigmoid.py", "sigmoid.py"),
        ("%run -i ./lib/sigmoid", "lib/sigmoid.py"),
        ('%run "my file.py"', "my file.py"),
        ("get_ipython().run_line_magic('run', 'sigmoid.py')", "sigmoid.py"),
    ],
)
def test_run_magic_defines_the_names_of_a_file(grade_files, cell, path):
    files = {path: f"import numpy as np\n{CORRECT_SOURCES['sigmoid']}"}
    assert grade_files(files | {"a.ipynb": build_notebook(cell, build_module_source(sigmoid=""))}).score == 100


def test_written_file_defines_its_names_when_the_notebook_runs_it(grade_files):
    cells = [f"%%writefile helper.py\n{CORRECT_SOURCES['sigmoid']}", "%run helper.py", build_module_source(sigmoid="")]
    assert grade_files({"a.ipynb": build_notebook(*cells)}).score == 100


@pytest.mark.parametrize(
    "source",
    [
        FUNCTIONS + 'if __name__ == "__main__":\n    import numpy as np\n    input()\n',
        build_module_source(sigmoid=SCALED_SIGMOID) + 'if "__main__" == __name__:\n    ONE = 1\n    while True: pass\n',
        "ONE = 1\n" + build_module_source(sigmoid=SCALED_SIGMOID) + 'if __name__ == "__main__":\n    ONE = input()\n',
        "ONE = None\n"
        + build_module_source(sigmoid=SCALED_SIGMOID)
        + "def setup():\n    global ONE\n    ONE = 1\nsetup()\n",
        build_module_source(sigmoid=SCALED_SIGMOID.replace("ONE", "TABLE['one']"))
        + "TABLE = {}\ndef fill():\n    TABLE['one'] = 1\nfill()\n",
        build_module_source(
            sigmoid="import functools\n@functools.singledispatch\ndef sigmoid(z):\n    return sigmoid(np.asarray(z))\n"
        )
        + "@sigmoid.register\ndef _(z: np.ndarray):\n    return 1 / (1 + np.exp(-z))\n",
        "from dataclasses import dataclass\n@dataclass\nclass Config:\n    one: float = 1\nONE = Config().one\n"
        + build_module_source(sigmoid=SCALED_SIGMOID),
    ],
    ids=[
        "guarded import",
        "guarded constant",
        "guarded rebinding",
        "global",
        "filled table",
        "singledispatch",
        "dataclass",
    ],
)
@pytest.mark.parametrize("prefix", ["", "# %%\n"], ids=["script", "cells"])
def test_statement_that_a_function_depends_on_is_run(grade_files, prefix, source):
    report = grade_files({"ex2.py": prefix + source})
    assert (report.score, report.notes) == (100, [])
