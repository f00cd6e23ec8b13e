"""Workers that are new interpreters, connected by pipes. This works on every platform."""

import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Set
from contextlib import suppress

from grader.engine.runner.process import (
    EXIT_TIMEOUT_SECONDS,
    RECEIVE_BUFFER_BYTES,
    build_python_command,
    get_system_environment,
)
from grader.errors import InternalError

_MAX_BUFFERED_CHUNKS = 16
_QUEUE_TIMEOUT_SECONDS = 60


class SpawnedWorker:
    hard_timeout_factor = 4.2  # Its clock is the wall clock, which cannot distinguish a busy machine from slow code.

    def __init__(self) -> None:
        self.scratch_directory = tempfile.mkdtemp(prefix="grader-")
        environment = get_system_environment() | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self.scratch_directory)
        try:
            self._process = subprocess.Popen(
                build_python_command("grader.engine.worker.main"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self.scratch_directory,
                env=environment | {"OPENBLAS_NUM_THREADS": "1"},
            )
        except OSError:
            os.rmdir(self.scratch_directory)
            raise
        self._send_queue: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()  # None stops the writer thread.
        self._receive_queue: queue.Queue[bytes] = queue.Queue(_MAX_BUFFERED_CHUNKS)
        self._is_terminated = False
        # Windows cannot wait on a pipe with a timeout, so threads do the blocking I/O.
        for target in (self._write_requests, self._read_responses):
            threading.Thread(target=target, daemon=True).start()

    def send(self, data: bytes) -> None:
        self._send_queue.put(data)

    def receive(self, timeout_seconds: float) -> bytes | None:
        try:
            return self._receive_queue.get(timeout=timeout_seconds)
        except queue.Empty:
            return None

    def get_clock_seconds(self) -> float:
        return time.monotonic()

    def get_cpu_seconds(self) -> float:
        return time.monotonic()

    def get_exceeded_limit(self) -> str | None:
        return None

    def wait_for_exit(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_TIMEOUT_SECONDS)
        return self._process.returncode is not None

    def terminate(self) -> int:
        self._is_terminated = True
        self._process.kill()
        self._send_queue.put(None)
        exit_status = self._process.wait()
        shutil.rmtree(self.scratch_directory, ignore_errors=True)
        return exit_status

    def _write_requests(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while (data := self._send_queue.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read_responses(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not self._is_terminated:
                data = os.read(pipe.fileno(), RECEIVE_BUFFER_BYTES)
                with suppress(queue.Full):
                    self._receive_queue.put(data, timeout=_QUEUE_TIMEOUT_SECONDS)
                if not data:
                    return


class SpawnLauncher:
    def __init__(self, *, warm: bool) -> None:
        self._is_warm = warm
        self._close_lock = threading.Lock()
        self._is_closed = False
        self._active_worker: SpawnedWorker | None = None
        self._spare_worker: SpawnedWorker | None = SpawnedWorker()  # It imports NumPy while this process does.

    def start_worker(self, files: dict[str, str]) -> SpawnedWorker:
        with self._close_lock:
            if self._is_closed:
                raise InternalError("the grader is shutting down")
            self._active_worker, self._spare_worker = self._spare_worker or SpawnedWorker(), None
            if self._is_warm:
                with suppress(OSError):  # The next call tries again.
                    self._spare_worker = SpawnedWorker()
            return self._active_worker

    def preload_modules(self, module_names: Set[str]) -> None:
        pass

    def close(self) -> None:
        with self._close_lock:
            self._is_closed = True
            for worker in filter(None, (self._active_worker, self._spare_worker)):
                worker.terminate()
