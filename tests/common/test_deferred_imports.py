"""The faster import of NumPy in a learner's check."""

from grader.common.paths import PACKAGE_DIRECTORY
from tests.support.programs import run_python

SCRIPT = """
import sys
from grader.common.deferred_imports import import_with_lazy_dependencies

import_with_lazy_dependencies("numpy")
print("numpy.linalg" in sys.modules, sys.get_lazy_imports())
import numpy as np, scipy.optimize
print(np.matrix([[2.0]]).I[0, 0], np.polyfit([1, 2], [3, 5], 1).round(), np.lib.stride_tricks.__name__)
"""


def test_deferred_modules_load_on_first_use():
    lines = run_python("-c", SCRIPT, cwd=PACKAGE_DIRECTORY.parent).stdout.splitlines()
    assert lines == ["False normal", "0.5 [2. 1.] numpy.lib.stride_tricks"]
