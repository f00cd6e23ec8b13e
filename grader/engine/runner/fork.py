"""Workers forked from a zygote (Linux). A fork takes about a millisecond, and a new interpreter about a hundred."""

import _thread
import os
import select
import socket
import sys
from collections.abc import Callable, Set
from contextlib import ExitStack, suppress
from functools import partial
lazy import subprocess

from grader.common.deferred_imports import import_with_lazy_dependencies
from grader.engine.protocol.limits import MEMORY_LIMIT_BYTES
from grader.engine.protocol.zygote_control import (
    ERROR_PREFIX,
    FORK_COMMAND,
    MAX_CONTROL_MESSAGE_BYTES,
    TERMINATE_COMMAND,
    ZygoteConfig,
)
from grader.engine.runner import resource_usage
from grader.engine.runner.process import (
    EXIT_TIMEOUT_SECONDS,
    RECEIVE_BUFFER_BYTES,
    build_python_command,
    get_system_environment,
)
from grader.errors import InternalError
lazy from grader.engine.runner.hidden_permissions import remove_world_permissions
lazy from grader.engine.runner.library_usage import is_import_unused
lazy from grader.engine.worker.sandbox import filesystem
lazy from grader.engine.worker.zygote import run_zygote

_INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_unreaped_pids: list[int] = []


def _reap_later(pid: int) -> None:
    """Reap the previous zygote instead of `pid`. Waiting for a zygote to exit would add 2% to a learner's check."""
    while _unreaped_pids:
        with suppress(ChildProcessError):
            os.waitpid(_unreaped_pids.pop(), 0)
    _unreaped_pids.append(pid)


class ZygoteClient:
    """The trusted process's handle on a zygote and its scratch directory."""

    def __init__(
        self, hidden_paths: list[str] | None, memory_limit_bytes: int, *, warm: bool, fork_current_process: bool
    ) -> None:
        self.is_sandboxed = hidden_paths is not None
        # Importing tempfile would take longer than the fork.
        self.scratch_directory = os.path.abspath(f"{os.environ.get('TMPDIR') or '/tmp'}/grader-{os.urandom(8).hex()}")
        self.modules_to_preload: list[str] = []  # Sent with the next fork command.
        self._is_warm = warm
        self._has_pending_fork = False
        config = ZygoteConfig(memory_limit_bytes, self.is_sandboxed, warm_up=warm)
        with ExitStack() as cleanup:
            os.mkdir(self.scratch_directory, 0o700)
            cleanup.callback(self._remove_scratch_directory)
            sandbox_cleanup = cleanup.enter_context(ExitStack())  # Runs after the zygote and its worker have exited.
            self._control_socket, zygote_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with zygote_socket:
                if fork_current_process:
                    cleanup.callback(self._fork_zygote(zygote_socket, config))
                else:
                    cleanup.callback(self._spawn_zygote(zygote_socket, hidden_paths or []))
            cleanup.callback(self._disconnect)
            if not fork_current_process:
                descriptors = [] if hidden_paths is None else self._prepare_sandbox(hidden_paths, sandbox_cleanup)
                with suppress(ConnectionError):  # `_receive_response` reports that the zygote has exited.
                    socket.send_fds(self._control_socket, [config.encode()], descriptors)
            self._request_fork()
            self._cleanup = cleanup.pop_all()

    def start_worker(self) -> ForkedWorker:
        if self.modules_to_preload and self._has_pending_fork:  # That worker would have to import them itself.
            self._receive_worker().terminate()
        return self._receive_worker()

    def _receive_worker(self) -> ForkedWorker:
        self._request_fork()
        self._has_pending_fork = False
        pid, descriptors = self._receive_response()
        return ForkedWorker(self, pid, socket.socket(fileno=descriptors[0]))

    def terminate_worker(self) -> int:
        self._send_command(TERMINATE_COMMAND)
        exit_status, _ = self._receive_response()
        # Cleared before the zygote or the next worker can read what this worker wrote.
        resource_usage.clear_directory(self.scratch_directory)
        if self._is_warm:
            self._request_fork()
        return exit_status

    def close(self) -> None:
        self._cleanup.close()

    def _disconnect(self) -> None:
        with suppress(OSError):
            self._control_socket.shutdown(socket.SHUT_RDWR)  # A child of this process may have it open too.
        self._control_socket.close()

    def _remove_scratch_directory(self) -> None:
        with suppress(FileNotFoundError):
            resource_usage.clear_directory(self.scratch_directory)
            os.rmdir(self.scratch_directory)

    def _prepare_sandbox(self, hidden_paths: list[str], cleanup: ExitStack) -> list[int]:
        """Hide `hidden_paths` without naming them to the zygote. Return the descriptors that it needs."""
        if filesystem.has_landlock():
            ruleset = filesystem.create_ruleset(self.scratch_directory, hidden_paths)
            cleanup.callback(os.close, ruleset)
            return [ruleset]
        if os.geteuid() == 0:
            cleanup.enter_context(remove_world_permissions(hidden_paths))
        return []

    def _request_fork(self) -> None:
        if not self._has_pending_fork:
            self._send_command(b" ".join([FORK_COMMAND, *map(str.encode, self.modules_to_preload)]))
            self._has_pending_fork, self.modules_to_preload = True, []

    def _send_command(self, command: bytes) -> None:
        with suppress(OSError):  # If the zygote has exited, `_receive_response` reports the reason.
            self._control_socket.send(command)

    def _receive_response(self) -> tuple[int, list[int]]:
        try:
            message, descriptors, _, _ = socket.recv_fds(self._control_socket, MAX_CONTROL_MESSAGE_BYTES, 1)
        except OSError:
            message = b""
        if not message:
            raise InternalError("the zygote process has exited")
        if message.startswith(ERROR_PREFIX):
            raise InternalError(message.removeprefix(ERROR_PREFIX).decode(errors="replace"))
        return int(message), descriptors

    def _fork_zygote(self, zygote_socket: socket.socket, config: ZygoteConfig) -> Callable[[], object]:
        """The fastest start, but the zygote inherits this process's memory. Use it only for the user's own code."""
        import_with_lazy_dependencies("numpy")  # Imported once, for both processes.
        sys.stdout.flush()
        if pid := os.fork():
            import_with_lazy_dependencies("numpy.random")  # For the cases, while the zygote starts.
            return partial(_reap_later, pid)
        try:
            self._control_socket.close()
            os.setsid()
            os.chdir(self.scratch_directory)
            for name in os.environ.keys() - get_system_environment().keys():
                del os.environ[name]
            run_zygote(zygote_socket, config)
        finally:
            os._exit(1)

    def _spawn_zygote(self, zygote_socket: socket.socket, hidden_paths: list[str]) -> Callable[[], object]:
        environment = dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), self.scratch_directory)
        environment |= {"LANG": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"}
        environment |= {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        return subprocess.Popen(
            build_python_command("grader.engine.worker.zygote", hidden_paths),
            stdin=zygote_socket.fileno(),
            stdout=subprocess.DEVNULL,
            env=environment,
            cwd=self.scratch_directory,
            start_new_session=True,
        ).wait


class ForkedWorker:
    hard_timeout_factor = 1.4

    def __init__(self, zygote: ZygoteClient, pid: int, channel: socket.socket) -> None:
        self.scratch_directory = zygote.scratch_directory
        self._zygote = zygote
        self._pid = pid
        self._clock = resource_usage.WorkerClock(pid)
        self._channel = channel
        self._channel.settimeout(0)
        self._poller = select.poll()
        self._send_buffer = b""

    def send(self, data: bytes) -> None:
        self._send_buffer += data
        try:
            self._send_buffer = self._send_buffer[self._channel.send(self._send_buffer) :]
        except BlockingIOError:
            pass
        except OSError:
            self._send_buffer = b""

    def receive(self, timeout_seconds: float) -> bytes | None:
        self._poller.register(self._channel, select.POLLIN | (select.POLLOUT if self._send_buffer else 0))
        if not self._poller.poll(timeout_seconds * 1000):
            return None
        if self._send_buffer:
            self.send(b"")
        try:
            return self._channel.recv(RECEIVE_BUFFER_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def get_clock_seconds(self) -> float:
        return self._clock.read_seconds()

    def get_cpu_seconds(self) -> float:
        return resource_usage.get_cpu_seconds(self._pid)

    def get_exceeded_limit(self) -> str | None:
        if not self._zygote.is_sandboxed:
            return None
        return resource_usage.get_exceeded_limit(self._pid, self.scratch_directory)

    def wait_for_exit(self) -> bool:
        return resource_usage.wait_for_exit(self._pid, EXIT_TIMEOUT_SECONDS)

    def terminate(self) -> int:
        try:
            return self._zygote.terminate_worker()
        finally:
            self._channel.close()


class ForkLauncher:
    """Uses a second zygote for submissions that import large libraries, because those make every fork slower."""

    def __init__(
        self,
        hidden_paths: list[str] | None = None,
        memory_limit_bytes: int = MEMORY_LIMIT_BYTES,
        *,
        warm: bool = True,
        fork_current_process: bool = False,
    ) -> None:
        self._create_zygote = partial(
            ZygoteClient, hidden_paths, memory_limit_bytes, warm=warm, fork_current_process=fork_current_process
        )
        self._can_preload = warm
        self._close_lock = _thread.allocate_lock()
        self._base_zygote = self._create_zygote()
        self._preloaded_zygote: ZygoteClient | None = None
        self._preloaded_modules: set[str] = set()
        self._omitted_packages: set[str] = set()  # The last worker's files mention them, but seemed not to use them.
        self._mispredicted_packages: set[str] = set()  # One import costs as much as many slow forks.

    def start_worker(self, files: dict[str, str]) -> ForkedWorker:
        packages = {module_name.partition(".")[0] for module_name in self._preloaded_modules}
        mentions = [(package, source) for package in packages for source in files.values() if package in source]
        self._omitted_packages = set()
        if self._preloaded_zygote and any(
            package in self._mispredicted_packages or not is_import_unused(package, source)
            for package, source in mentions
        ):
            return self._preloaded_zygote.start_worker()
        self._omitted_packages = {package for package, _ in mentions}
        return self._base_zygote.start_worker()

    def preload_modules(self, module_names: Set[str]) -> None:
        self._mispredicted_packages |= self._omitted_packages & {name.partition(".")[0] for name in module_names}
        if not (new_modules := module_names - self._preloaded_modules):
            return
        with self._close_lock, suppress(OSError):  # If no zygote can start, workers import the modules themselves.
            if self._can_preload:
                self._preloaded_zygote = self._preloaded_zygote or self._create_zygote()
                self._preloaded_zygote.modules_to_preload += sorted(new_modules)
                self._preloaded_modules |= new_modules

    def close(self) -> None:
        with self._close_lock:
            self._can_preload = False
            for zygote in filter(None, (self._preloaded_zygote, self._base_zygote)):
                zygote.close()
