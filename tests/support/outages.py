"""Helpers for tests in which a dependency of the server fails and recovers."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

WRITER_SOURCE = """
import os, signal, sys
from grader.classroom.gradebook import postgresql
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.settings import set_setting

postgresql.IDLE_TIMEOUT_SECONDS = float(sys.argv[2])
with Gradebook(sys.argv[1]) as gradebook, gradebook.write() as connection:
    set_setting(connection, "paused", "committed")
    print("locked", flush=True)
    sys.stdin.read()
"""


def wait_until(condition, timeout_seconds=60):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"the condition is still false after {timeout_seconds} s"
        time.sleep(0.05)


@contextmanager
def pause_writer(database_url, idle_timeout_seconds=3600):
    """Stop a process with SIGSTOP while it holds the write lock, and let it try to commit when the block ends."""
    command = [sys.executable, "-c", WRITER_SOURCE, database_url, str(idle_timeout_seconds)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "locked\n"
        process.send_signal(signal.SIGSTOP)
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
            _, process.error_output = process.communicate(timeout=30)
