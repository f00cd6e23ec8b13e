"""A worker behaves like a plain interpreter, however it was started."""

import sys
from contextlib import closing

import pytest

from grader.engine.grading import grade_submission
from grader.engine.runner.launchers import create_launcher
from grader.engine.submission.collector import Submission
from tests.support.samples import build_function_files, build_predict_source

SECRET_PATH = "/private/class/gradebook.db"
LAUNCHER_OPTIONS = {
    "spawned": {},
    "forked": {},
    "local": {"fork_current_process": True},
    "sandboxed": {"hidden_paths": [SECRET_PATH]},
}


@pytest.fixture(scope="module", params=LAUNCHER_OPTIONS if sys.platform == "linux" else ["spawned"])
def grade_predict(request, course):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("GRADER_START", "spawn" if request.param == "spawned" else "fork")
        monkeypatch.setenv("GRADER_DB", SECRET_PATH)
        monkeypatch.setenv("OLDPWD", SECRET_PATH)
        monkeypatch.setattr(sys, "argv", ["grader", "--db", SECRET_PATH])
        monkeypatch.setattr(sys, "orig_argv", ["python", *sys.argv])
        with closing(create_launcher(**LAUNCHER_OPTIONS[request.param])) as launcher:

            def grade_predict(source):
                submission = Submission(build_function_files(predict=source))
                return grade_submission(course.find_exercise("ex2"), submission, 1, launcher)

            yield grade_predict


def test_worker_shows_no_setting(grade_predict):
    code = "import os, sys\nprint('gradebook' in repr([sys.argv, sys.orig_argv, sys.path, os.environ]))\nreturn 7"
    assert set(grade_predict(build_predict_source(code)).parts[3].printed.split()) == {"False"}


STANDARD_LIBRARY_SOURCE = """
import argparse, concurrent.futures, logging, multiprocessing.pool, os, sys, tempfile

parser = argparse.ArgumentParser()
parser.add_argument("--threshold", type=float, default=0)
args = parser.parse_args()

def predict(theta, X):
    assert sys.stdin.buffer.read() == b"" and sys.stdin.read() == "" and not sys.stdout.isatty()
    logging.basicConfig(filename="run.log")
    logging.warning("predicting")
    with tempfile.TemporaryDirectory() as directory, tempfile.NamedTemporaryFile(dir=directory) as file:
        file.write(b"data")
    with multiprocessing.pool.ThreadPool(20) as pool, concurrent.futures.ThreadPoolExecutor() as executor:
        return list(executor.map(lambda z: z >= args.threshold, pool.map(theta.dot, X)))
"""


def test_standard_library_works(grade_predict):
    assert grade_predict(STANDARD_LIBRARY_SOURCE).parts[3].feedback == "Nice work!"


@pytest.mark.parametrize(
    "statement",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8'); sys.stderr.buffer.close()",
        "sys.stdout = codecs.getwriter('utf-8')(sys.stderr.buffer)",
    ],
)
def test_output_is_captured_through_a_wrapped_stream(grade_predict, statement):
    report = grade_predict(build_predict_source(f"import codecs, io, sys\n{statement}\nprint('θ')\nreturn 7"))
    assert set(report.parts[3].printed.split()) == {"θ"}
    assert report.score == 95
