"""A busy or failing machine is never charged to the student, and student code cannot imitate one."""

import errno
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress

import pytest

from grader.engine.grading import grade_submission
from grader.engine.runner.fork import ForkLauncher
from grader.engine.runner.spawn import SpawnLauncher
from grader.engine.submission.collector import Submission
from tests.support.programs import requires_root, requires_sandbox
from tests.support.samples import build_function_files, build_predict_source

pytestmark = requires_sandbox
SAVE_CODE = "np.savetxt('X.txt', X)"
FILL_CODE = "for i in range(9):\n    with open(str(i), 'wb') as file: file.write(bytes(2**24))"


def grade_predict(exercise, launcher, code):
    submission = Submission(build_function_files(predict=build_predict_source(code)))
    return grade_submission(exercise, submission, 1, launcher, part_numbers=[4]).parts[0]


@pytest.fixture(scope="module")
def sandboxed_launcher():
    with closing(ForkLauncher(hidden_paths=[])) as launcher:
        yield launcher


@pytest.fixture
def oversubscribed_launcher():
    """A launcher whose workers share one core with eight busy processes."""
    with ExitStack() as stack:
        all_cores = os.sched_getaffinity(0)
        stack.callback(os.sched_setaffinity, 0, all_cores)
        os.sched_setaffinity(0, [min(all_cores)])
        launcher = stack.enter_context(closing(ForkLauncher(hidden_paths=[])))
        launcher.start_worker({}).terminate()
        for _ in range(8):
            # In their own sessions, like a worker, because the scheduler may share a core equally between sessions.
            command = ["timeout", "--foreground", "60", "sh", "-c", "while :; do :; done"]
            stack.callback(stack.enter_context(subprocess.Popen(command, start_new_session=True)).terminate)
        yield launcher


def test_work_in_a_thread_passes_on_an_oversubscribed_core(short_timeout_exercise, oversubscribed_launcher):
    code = """
    import threading, time
    def use_cpu():
        while time.process_time() < 0.25: pass
    thread = threading.Thread(target=use_cpu); thread.start(); thread.join()
    """
    assert grade_predict(short_timeout_exercise, oversubscribed_launcher, code).status == "passed"


def test_threads_do_not_extend_the_hard_timeout(short_timeout_exercise, sandboxed_launcher):
    code = """
    import hashlib, signal, threading
    signal.setitimer(signal.ITIMER_REAL, 0)  # The watchdog never starts.
    def use_cpu():
        while True: hashlib.sha256(bytes(10**6))
    for _ in range(20): threading.Thread(target=use_cpu).start()
    use_cpu()
    """
    assert grade_predict(short_timeout_exercise, sandboxed_launcher, code).status == "timeout"


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """The temporary directory, on a file system with little more than one worker's quota."""
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=70m", "tmpfs", tmp_path]).returncode:
        pytest.skip("cannot mount a tmpfs")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@requires_root
@pytest.mark.parametrize("create_launcher", [lambda: ForkLauncher([]), lambda: SpawnLauncher(warm=False)])
def test_full_disk_is_a_grader_error_only_for_code_that_writes(course, small_disk, create_launcher):
    exercise = course.find_exercise("ex2")
    with suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(71 * 2**20))
    with closing(create_launcher()) as launcher:
        result = grade_predict(exercise, launcher, SAVE_CODE)
        assert result.status == "grader_error" and "is full" in result.feedback
        assert grade_predict(exercise, launcher, "raise ValueError").status == "error"
        (small_disk / "filler").unlink()
        assert grade_predict(exercise, launcher, SAVE_CODE).status == "passed"


@requires_root
@pytest.mark.parametrize(
    "code",
    [
        "raise OSError(28, 'No space left on device')",
        FILL_CODE,
        "import tempfile\nnp.files = [tempfile.TemporaryFile() for _ in range(9)]\n"
        "for file in np.files: file.write(bytes(2**24))",
    ],
)
def test_student_code_cannot_imitate_a_full_disk(course, small_disk, code):
    with closing(ForkLauncher(hidden_paths=[])) as launcher:
        assert grade_predict(course.find_exercise("ex2"), launcher, code).status in ("error", "limit")


def test_worker_that_the_system_kills_is_a_grader_error(course, tmp_path, any_launcher):
    pid_path = tmp_path / "pid"

    def kill_worker():
        deadline = time.monotonic() + 30
        while not pid_path.is_symlink() and time.monotonic() < deadline:
            time.sleep(0.01)
        os.kill(int(os.readlink(pid_path)), signal.SIGKILL)

    killer = threading.Thread(target=kill_worker)
    killer.start()
    code = f"import os, time\nos.symlink(str(os.getpid()), {str(pid_path)!r})\ntime.sleep(30)"
    result = grade_predict(course.find_exercise("ex2"), any_launcher, code)
    killer.join()
    assert result.status == "grader_error" and "lack of memory" in result.feedback


@pytest.mark.parametrize("ending", ["time.sleep(30)", "ctypes.CDLL(None)._exit(137)"])
def test_student_code_cannot_imitate_a_kill(course, sandboxed_launcher, monkeypatch, ending):
    monkeypatch.setattr("grader.engine.runner.fork.EXIT_TIMEOUT_SECONDS", 0.1)
    code = f"import ctypes, os, time\nfor descriptor in range(3, 64): ctypes.CDLL(None).close(descriptor)\n{ending}"
    assert grade_predict(course.find_exercise("ex2"), sandboxed_launcher, code).status == "error"


def test_worker_that_cannot_be_forked_is_a_grader_error(course, monkeypatch):
    real_fork, test_pid = os.fork, os.getpid()

    def fork_only_the_zygote():
        if os.getpid() != test_pid:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        return real_fork()

    monkeypatch.setattr(os, "fork", fork_only_the_zygote)
    with closing(ForkLauncher(fork_current_process=True)) as launcher:
        result = grade_predict(course.find_exercise("ex2"), launcher, "pass")
    assert result.status == "grader_error" and os.strerror(errno.EAGAIN) in result.feedback


def test_worker_that_cannot_start_is_a_grader_error(course, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with closing(SpawnLauncher(warm=False)) as launcher:
        launcher.start_worker({}).terminate()
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
        result = grade_predict(course.find_exercise("ex2"), launcher, "pass")
    assert result.status == "grader_error" and "did not start" in result.feedback
    assert list(tmp_path.iterdir()) == []
