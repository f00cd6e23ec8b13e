"""A hang ends early and is paid for once. Slow code that makes progress gets the full timeout."""

import time

import pytest

from grader.course.catalog import Course
from grader.engine.answer_key import build_answer_key
from grader.engine.grading import grade_submission
from grader.engine.protocol.limits import MIN_HANG_SECONDS
from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.timeout_report import HangLimits
from grader.engine.protocol.values import Call
from grader.engine.runner.launchers import create_launcher
from grader.engine.runner.session import WorkerSession
from grader.engine.submission.collector import Submission
from tests.support.programs import requires_sandbox
from tests.support.reports import get_statuses
from tests.support.samples import build_function_files

SHORT_LIMITS = HangLimits(timeout_seconds=0.15, is_overridden=False)
# `is_running` becomes false after 0.4 seconds of CPU time, so `loop` resembles a hang but returns.
PREAMBLE = """
import itertools, threading, time
from fractions import Fraction

def is_running(deadlines=[]):
    deadlines += [] if deadlines else [time.process_time() + 0.4]
    return time.process_time() < deadlines[0]

def loop():
    while is_running(): pass
"""


def call_function(launcher, source, limits=SHORT_LIMITS, calls=((),)):
    session = WorkerSession(launcher, {"f.py": PREAMBLE + source}, utils_source=None)
    response = session.send_request(
        CallRequest("f", [Call(args, {}) for args in calls], 10).encode(), get_hang_limits=lambda: limits
    )
    session.close()
    return response


@requires_sandbox
def test_hanging_sigmoid_costs_under_two_seconds_for_the_exercise(course):
    resource = pytest.importorskip("resource")
    submission = Submission(build_function_files(sigmoid="def sigmoid(z):\n    while True:\n        z = +z\n"))
    hanging_launcher = create_launcher(warm=False)
    usage_before = resource.getrusage(resource.RUSAGE_CHILDREN)
    report = grade_submission(course.find_exercise("ex2"), submission, 1, hanging_launcher)
    hanging_launcher.close()  # The zygote's usage, with its workers', is counted when it is reaped.
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)

    assert get_statuses(report) == ["timeout"] * 3 + ["passed"] + ["timeout"] * 2
    assert "sigmoid.py, line" in report.parts[0].feedback
    assert report.parts[1].mistake == report.parts[4].mistake == "prerequisite"
    assert MIN_HANG_SECONDS < usage.ru_utime - usage_before.ru_utime < 2


def test_while_loop_ends_at_the_hang_timeout(any_launcher):
    assert call_function(any_launcher, "def f():\n    loop()").fatal_error.is_timeout


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    for _ in itertools.count():\n        if not is_running(): break",
        "def f():\n    while time.process_time() < 0.4: pass",
        "def f():\n    thread = threading.Thread(target=loop); thread.start()\n    while thread.is_alive(): pass",
        "def f():\n    while is_running(): Fraction(3**9000 + 1, 7**9000)",
        "value = loop()\ndef f():\n    return value",
    ],
    ids=["for loop", "clock", "thread", "library", "top level"],
)
def test_slow_code_is_not_a_hang(launcher, source):
    assert call_function(launcher, source).outcomes == (None,)


def test_loop_is_not_a_hang_after_a_slow_call_has_finished(launcher):
    source = "def f(is_first):\n    time.sleep(0.2) if is_first else loop()"
    assert call_function(launcher, source, calls=[(True,), (False,)]).outcomes == (None, None)


def test_import_on_first_use_is_not_a_hang(launcher, tmp_path):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.5)")
    source = f"""import importlib, sys
def f():
    sys.path.append({str(tmp_path)!r})
    importlib.import_module("slow_library")
"""
    session = WorkerSession(launcher, {"f.py": source}, utils_source=None)
    response = session.send_request(CallRequest("f", [Call((), {})], 0.5).encode())  # One call has 0.2 seconds.
    session.close()
    assert response.outcomes == (None,)


def test_authors_timeout_overrides_the_hang_timeout(launcher):
    limits = SHORT_LIMITS._replace(is_overridden=True)
    assert call_function(launcher, "def f():\n    loop()", limits).outcomes == (None,)


def test_hang_limits_follow_the_reference_and_the_author(monkeypatch):
    exercise = Course().find_exercise("ex2")
    first_part, *other_parts = exercise.parts
    exercise.declaration = exercise.declaration._replace(parts=[first_part._replace(seconds=10), *other_parts])
    overridden_group, slow_group, *_ = build_answer_key(exercise, 1)
    monkeypatch.setattr(exercise.import_module("reference"), "costFunction", lambda *arguments: time.sleep(0.003))

    assert overridden_group.hang_limits == (MIN_HANG_SECONDS, True)
    assert slow_group.hang_limits.timeout_seconds >= 4 and not slow_group.hang_limits.is_overridden


def test_kit_has_the_hang_limits_recorded(offline_kit_directory):
    groups = build_answer_key(Course(offline_kit_directory / "exercises").find_exercise("ex8"), 1)
    assert groups[0].hang_limits == (MIN_HANG_SECONDS, False)
    assert groups[1].hang_limits.is_overridden
