"""The zygote: a process with NumPy loaded that forks one worker at a time (Linux). It never receives student code."""

import ctypes
import gc
import importlib
import os
import resource
import signal
import socket
from contextlib import suppress
from typing import NoReturn

import numpy as np

from grader.engine.protocol import codec
from grader.engine.protocol.request import CallRequest
from grader.engine.protocol.response import serialize_response
from grader.engine.protocol.values import Call
from grader.engine.protocol.zygote_control import (
    ERROR_PREFIX,
    MAX_CONTROL_MESSAGE_BYTES,
    TERMINATE_COMMAND,
    ZygoteConfig,
)
from grader.engine.worker.executor import CallExecutor
from grader.engine.worker.main import Worker, configure_process, exit_process
from grader.engine.worker.watchdog import Watchdog
lazy from grader.engine.worker.sandbox.isolation import Sandbox

_PR_SET_PDEATHSIG = 1
_M_ARENA_MAX = -8
_WARM_UP_REQUEST_COUNT = 10
_WARM_UP_FILES = {
    "f.py": """import numpy as np
def f(X):
    v = X @ np.ones(2)
    return np.sum(np.log(1 + np.exp(-v)) ** 2) / np.mean(X), (X.T.dot(v - 1)[1:] * 2.0 >= 0.5).astype(int)
""",
    "g.py": "from f import f\ndef g(X):\n    return f(X)",
}


class Zygote:
    def __init__(self, control_socket: socket.socket, config: ZygoteConfig, ruleset: int | None) -> None:
        configure_process()
        self._control_socket = control_socket
        self._memory_limit_bytes = config.memory_limit_bytes
        libc = ctypes.CDLL(None)
        self._prctl = libc.prctl
        if hasattr(libc, "mallopt"):  # Otherwise each thread reserves 64 MB of the worker's memory limit.
            libc.mallopt(_M_ARENA_MAX, 1)
        self._statm_descriptor = os.open("/proc/self/statm", os.O_RDONLY)  # The sandbox hides /proc.
        self._sandbox = Sandbox(ruleset) if config.is_sandboxed else None
        if config.warm_up:
            _warm_up()
        self._preload_modules([])

    def serve_commands(self) -> None:
        worker_pid = None
        with suppress(ConnectionError):
            while message := self._control_socket.recv(MAX_CONTROL_MESSAGE_BYTES):
                command, *module_names = message.split()
                if command == TERMINATE_COMMAND and worker_pid:
                    exit_status, worker_pid = _terminate_worker(worker_pid), None
                    self._control_socket.send(b"%d" % exit_status)
                    continue
                if module_names:
                    self._preload_modules([name.decode() for name in module_names])
                worker_socket, trusted_socket = socket.socketpair()
                worker_pid = os.fork()
                if not worker_pid:
                    trusted_socket.close()
                    self._run_worker(worker_socket.detach())
                socket.send_fds(self._control_socket, [b"%d" % worker_pid], [trusted_socket.fileno()])
                worker_socket.close()
                trusted_socket.close()
        if worker_pid:
            _terminate_worker(worker_pid)

    def _preload_modules(self, module_names: list[str]) -> None:
        for name in module_names:
            with suppress(Exception):
                importlib.import_module(name)
        gc.freeze()  # Otherwise each worker's collector would write to every page, and so copy it.
        gc.enable()
        page_count = int(os.pread(self._statm_descriptor, 100, 0).split()[0])
        self._address_space_bytes = page_count * resource.getpagesize()

    def _run_worker(self, channel_descriptor: int) -> NoReturn:
        try:
            self._control_socket.close()
            os.close(self._statm_descriptor)
            os.setsid()
            limit_bytes = self._address_space_bytes + self._memory_limit_bytes
            if (inherited_limit_bytes := resource.getrlimit(resource.RLIMIT_AS)[1]) >= 0:
                limit_bytes = min(limit_bytes, inherited_limit_bytes)
            resource.setrlimit(resource.RLIMIT_AS, (limit_bytes, limit_bytes))
            if self._sandbox:
                self._sandbox.drop_privileges()
            self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # After the change of user id, which would reset it.
            if self._sandbox:
                self._sandbox.apply_limits_and_filter()
            Worker(open(channel_descriptor, "rb"), open(channel_descriptor, "wb")).serve_requests()  # noqa: SIM115
        finally:
            exit_process(1)


def run_zygote(control_socket: socket.socket, config: ZygoteConfig, ruleset: int | None = None) -> NoReturn:
    """Serve commands. The working directory must be the scratch directory."""
    try:
        Zygote(control_socket, config, ruleset).serve_commands()
    except Exception as error:
        control_socket.send(ERROR_PREFIX + str(error).encode(errors="replace"))
        # Closing with an unread command would reset the connection, and discard the error message.
        control_socket.recv(MAX_CONTROL_MESSAGE_BYTES)
    finally:
        exit_process(0)


def _warm_up() -> None:
    """Python specializes bytecode and fills caches as it runs. Doing that here saves each worker the page copies."""
    frame = CallRequest("g", [Call((np.ones((3, 2)),), {})] * 3, timeout_seconds=1).encode().frame
    for _ in range(_WARM_UP_REQUEST_COUNT):
        request = CallRequest.from_message(codec.decode_frame(frame))
        codec.encode_frame(serialize_response(CallExecutor(_WARM_UP_FILES, None, Watchdog()).handle_request(request)))


def _terminate_worker(pid: int) -> int:
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main() -> NoReturn:
    """Run as a spawned zygote, with the control socket on standard input."""
    control_socket = socket.socket(fileno=os.dup(0))
    message, descriptors, _, _ = socket.recv_fds(control_socket, MAX_CONTROL_MESSAGE_BYTES, 1)
    if not message:
        exit_process(0)
    run_zygote(control_socket, ZygoteConfig.decode(message), *descriptors)
