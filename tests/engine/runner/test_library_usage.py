import sys
from contextlib import closing

import pytest

from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.values import Call
from grader.engine.runner.fork import ForkLauncher
from grader.engine.runner.library_usage import is_import_unused
from grader.engine.runner.session import WorkerSession

CELL = "# %% cell 1\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (CELL + "from scipy import optimize\nres = optimize.minimize(f,\n    x)", True),
        (CELL + "from scipy import optimize\ndef f(x):\n    # See optimize.minimize\n    return x", True),
        (CELL + "from scipy import optimize\ndef f(x):\n    return optimize.minimize(g, x)", False),
        (CELL + "import os, scipy.special as sp\ndef f(x):\n    return sp.expit(x)", False),
        (CELL + "from scipy.special import expit as g\ndef f(x):\n    return g(x)", False),
        (CELL + "def f(x):\n    from scipy import special", False),
        (CELL + "from scipy.special import *", False),
        ("from scipy import optimize\nres = optimize.minimize(f, x)", False),
    ],
)
def test_only_a_notebook_import_that_no_function_uses_is_unused(source, expected):
    assert is_import_unused("scipy", source) is expected


def is_scipy_loaded(launcher, code):
    source = f"{CELL}import sys\nfrom scipy import special\ndef f():\n    return 'scipy' in sys.modules\n{code}"
    with closing(WorkerSession(launcher, {"work.ipynb": source}, None)) as session:
        [outcome] = session.send_request(CallRequest("f", [Call((), {})], 60).encode()).outcomes
    return outcome


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a zygote.")
def test_an_unused_import_gets_the_small_zygote_until_that_guess_fails():
    with closing(ForkLauncher()) as launcher:
        launcher.preload_modules({"scipy.special"})
        assert is_scipy_loaded(launcher, "def plot():\n    special.expit(0)") is True
        assert is_scipy_loaded(launcher, "") is False
        assert is_scipy_loaded(launcher, "f = lambda: bool(special)") is True
        assert is_scipy_loaded(launcher, "") is True
