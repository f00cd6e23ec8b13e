import time

import pytest

from grader.engine.answer_key import build_answer_key
from grader.engine.rules.analysis import trace_calls
from grader.engine.rules.violations import find_violation

IMPORTS = "import functools, importlib, itertools, sys, utils\nimport numpy as np\n"
HELPERS = "import numpy as np\ndef invert(X):\n    return np.linalg.inv(X)\ndef keep(X):\n    return X\n"


def get_group(exercise, part):
    return next(group for group in build_answer_key(exercise, 1) if part in group.parts)


@pytest.fixture
def check_source(exercise):
    def check_source(source, part_number=1):
        part = exercise.parts[part_number - 1]
        files = {"hw1.py": source, "lib/helpers.py": HELPERS}
        return find_violation(part, get_group(exercise, part), files, "hw1.py")

    return check_source


def build_source(prelude, body):
    compile(source := f"{IMPORTS}{prelude}\ndef double(X, verbose=False):\n " + body.replace("\n", "\n "), "", "exec")
    return source


@pytest.mark.parametrize(
    ("prelude", "body"),
    [
        ("", "return np.linalg.inv(X)"),
        ("import numpy.linalg as la", "return la.inv(X)"),
        ("import numpy.linalg", "return numpy.linalg.inv(X)"),
        ("from numpy import linalg", "return linalg.inv(X)"),
        ("from numpy.linalg import inv as f", "return f(X)"),
        ("from numpy.linalg import *", "return inv(X)"),
        ("from numpy import *", "return linalg.inv(X)"),
        ("from pylab import *", "return inv(X)"),
        ("a, b = np.linalg.inv, 2\nc = a", "return c(X)"),
        ("try:\n from scipy.linalg import inv\nexcept ImportError:\n inv = None", "return inv(X)"),
        ("", "import scipy.linalg as s\nreturn s.inv(X)"),
        ("", "return getattr(getattr(np, 'lin' + 'alg'), 'inv')(X)"),
        ("def get(name):\n return getattr(np, name)", "return get('linalg').inv(X)"),
        ("", "return importlib.import_module('numpy.linalg').inv(X)"),
        ("", "return __import__('scipy.linalg').linalg.inv(X)"),
        ("", "return sys.modules['numpy'].__dict__['linalg'].inv(X)"),
        ("", "return eval('np.linalg.inv(X)')"),
        ("", "return utils.np.linalg.inv(X)"),
        ("", "return sorted(X)"),
        ("from helpers import invert", "return invert(X)"),
        ("from helpers import *", "return invert(X)"),
        ("from lib import helpers", "return helpers.invert(X)"),
        ("import lib.helpers", "return lib.helpers.invert(X)"),
        ("METHODS = {'a': np.linalg.inv}", "return METHODS['a'](X)"),
        ("def run(X, f=np.linalg.inv):\n return f(X)", "return run(X)"),
        ("f = functools.partial(np.linalg.solve, b=1)", "return f(X)"),
        ("@functools.cache\ndef f(X):\n return np.linalg.inv(X)", "return f(X)"),
        ("from sklearn.svm import SVC\nmodel = SVC()", "return model.fit(X)"),
        ("from sklearn.svm import SVC\nclass Mine(SVC):\n pass", "return Mine().fit(X)"),
        ("class A:\n @staticmethod\n def f(X):\n  return np.linalg.inv(X)", "return A.f(X)"),
        ("class A:\n @property\n def f(self):\n  return np.linalg.inv(1)", "return A().f"),
        (
            "class A:\n def f(self, X):\n  return np.linalg.inv(X)\n"
            "class B(A):\n def f(self, X):\n  return super().f(X)",
            "return B().f(X)",
        ),
    ],
)
def test_forbidden_name_is_found(check_source, prelude, body):
    assert check_source(build_source(prelude, body)).mistake_id == "forbidden-name"


@pytest.mark.parametrize(
    ("prelude", "body"),
    [
        ("import scipy\nfrom sklearn import svm\nfor i in range(3):\n np.linalg.inv(i)", "return 2 * X"),
        ("def double(X):\n return [np.linalg.inv(x) for x in X]", "return 2 * X"),
        ("from numpy.linalg import inv\ndef inv(X):\n return 1 / X", "return inv(X)"),
        ("from numpy.linalg import *\ndef inv(X):\n return 1 / X", "return inv(X)"),
        ("from numpy.linalg import norm", "norm = X.sum()\nreturn X / norm"),
        ("from numpy.linalg import norm\ndef scale(norm):\n return norm * 2", "return scale(X)"),
        ("from numpy import *\nfrom scipy.linalg import *", "return zeros(3)"),
        ("from helpers import *", "return keep(X)"),
        ("n = np.linalg.norm(1)", "try:\n n = len(X)\n return X[9]\nexcept IndexError:\n return n"),
        ("@functools.cache\ndef f(check=False):\n return check and np.linalg.det(1)", "return f()"),
        ("from utils import *", "return normalize(X)"),
        ("", "return utils.normalize(X)"),
        ("", "raise np.linalg.LinAlgError('singular')"),
        ("", "'Unlike np.linalg.inv, for each row.'\nY: scipy.sparse.csr_array = X\nreturn Y"),
        ("", "if verbose:\n for row in X:\n  print(np.linalg.norm(row))\nreturn 2 * X"),
        ("", "return 2 * X\nfor row in X:\n pass"),
        ("", "def unused():\n return [np.linalg.inv(x) for x in X]\nreturn 2 * X"),
        ("TABLE = [2 * i for i in range(3)]", "return TABLE[1] * X"),
        ("METHODS = {'a': np.linalg.inv, 'b': np.abs}", "return METHODS['b'](X)"),
        ("def map(X):\n return X", "return map(X)"),
        ("", "X, Y = map(np.asarray, (X, X))\nreturn np.add.reduce([X, Y]) + max(X.shape) + X.map({1: 2})"),
        ("", "if X.ndim == 1:\n return double(X[None, :])[0]\nreturn 2 * X"),
        ("def mean(X):\n for x in X:\n  pass", "return X.mean()"),
        ("slow = np.vectorize(abs)\nif __name__ == '__main__':\n import scipy as np", "return np.abs(X)"),
    ],
)
def test_right_answer_breaks_no_rule(check_source, prelude, body):
    assert check_source(build_source(prelude, body)) is None


@pytest.mark.parametrize(
    ("prelude", "body", "expected_depth"),
    [
        ("", "for x in X:\n pass\nwhile X:\n pass", 1),
        ("", "return [y for x in X for y in x]", 2),
        ("", "for x in [y for y in X]:\n pass\nelse:\n sum(y for y in X)", 1),
        ("def f(x):\n for y in x:\n  pass", "f(X)\nfor x in X:\n f(x)", 2),
        ("def f(x):\n for y in x:\n  yield y", "for x in f(X):\n pass", 1),
        ("", "return list(map(lambda x: list(filter(None, x)), X))", 2),
        ("", "return functools.reduce(np.add, X)", 1),
        ("", "return np.vectorize(lambda x: 2 * x)(X)", 1),
        ("f = np.frompyfunc(abs, 1, 1)", "for x in X:\n f(x)", 2),
        ("@np.vectorize\ndef f(x):\n return x", "return f(X)", 1),
        ("@np.vectorize(otypes=[float])\ndef f(x):\n return x", "return f(X)", 1),
        ("", "return np.apply_along_axis(lambda x: [y for y in x], 1, X)", 2),
        ("", "for k, (i, j) in enumerate(itertools.product(X, X)):\n pass", 2),
        ("", "return [i for i in itertools.product(X, repeat=3)]", 3),
        ("", "return X.apply(lambda row: row.map(abs), axis=1)", 2),
        ("", "return [2 * X[0], *double(X[1:])] if len(X) else []", 1),
        ("def f(n):\n return g(n - 1)\ndef g(n):\n return f(n) if n else 0", "return f(3)", 1),
        (
            "def wrap(f):\n @functools.wraps(f)\n def g(X):\n  return [f(x) for x in X]\n return g\n"
            "@wrap\ndef h(x):\n return [y for y in x]",
            "return h(X)",
            2,
        ),
        ("class A:\n def __call__(self, x):\n  while x:\n   pass", "for layer in [A(), A()]:\n layer(X)", 2),
    ],
)
def test_loop_depth_is_measured(exercise, prelude, body, expected_depth):
    trace = trace_calls({"hw1.py": build_source(prelude, body)}, [(get_group(exercise, exercise.parts[0]), "hw1.py")])
    assert len(trace.deepest_loops) == expected_depth


def test_library_function_under_the_graded_name_is_found(check_source):
    assert check_source("\nfrom numpy.linalg import inv as double").location == ("hw1.py", 2)


def test_violation_in_another_file_names_that_file(check_source):
    violation = check_source(build_source("import helpers", "return helpers.invert(X)"))
    assert "numpy.linalg.inv (lib/helpers.py, line 3)" in violation.feedback


def test_function_that_the_driver_supplies_breaks_no_rule(check_source):
    assert check_source("def double(X, norm):\n    return norm(X)", part_number=4) is None


@pytest.mark.parametrize(
    "source",
    [
        "".join(f"def f{i}(X):\n return f{i + 1}([X]) + f{i + 1}([X])\n" for i in range(40)) + "double = f0",
        "".join(f"def f{i}(X):\n return f{i + 1}(X)\n" for i in range(2000)) + "double = f0",
        "def double(X):\n return " + "X + " * 100_000 + "X",
        "(\n" * 500_000,
        "def double(X):\n pass\ndouble()\n" * 10_000,
        "# %% cell 1\n%%writefile a.py\n" * 100_000,
        "from hw1 import *\nfrom hw1 import double",
    ],
    ids=["exponential", "deep-calls", "deep-expression", "unclosed", "redefined", "magics", "circular"],
)
def test_analysis_time_is_bounded(check_source, source):
    start_seconds = time.process_time()
    assert check_source(source) is None
    assert time.process_time() - start_seconds < 5
