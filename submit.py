"""Grade an exercise: `python submit.py ex2`. Without an exercise, show your progress."""

import sys

if sys.version_info < (3, 15):  # noqa: UP036
    sys.exit("This needs Python 3.15 or later.")
sys.dont_write_bytecode = False  # Without cached bytecode, every run would recompile the grader.

from grader.bootstrap import submit  # noqa: E402

submit(__file__)
