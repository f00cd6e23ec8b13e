"""The interfaces of a worker process and of its launcher, and the command that starts a clean interpreter."""

import os
import sys
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Protocol

from grader.common.paths import PACKAGE_DIRECTORY

RECEIVE_BUFFER_BYTES = 1 << 16
EXIT_TIMEOUT_SECONDS = 2  # From the end of a worker's stream to its exit.
_MAX_CPU_COUNT = 8  # As a worker sees it, so that a thread pool of the default size is within the thread limit.
# What Python and its libraries need from the system. Any other variable could hold a path or a password.
_SYSTEM_VARIABLE_PREFIXES = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_", "TZ", "TMP", "TEMP", "XDG_", "CONDA_PREFIX"),
    *("LD_LIBRARY_PATH", "DYLD_", "OPENBLAS_", "MKL_", "KMP_", "MPLCONFIGDIR"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROCESSOR_"),
)


class WorkerProcess(Protocol):
    scratch_directory: str
    hard_timeout_factor: float  # Applied to the watchdog's timeouts, for code that blocks or disables the watchdog.

    def send(self, data: bytes) -> None:
        """Queue `data` for the worker, without blocking."""

    def receive(self, timeout_seconds: float) -> bytes | None:
        """Return the next bytes from the worker: None on a timeout, and empty bytes at the end of the stream."""

    def get_clock_seconds(self) -> float:
        """Read the clock that the trusted process measures timeouts on."""

    def get_cpu_seconds(self) -> float:
        """Read the worker's CPU time, or else any clock that runs at least as fast."""

    def get_exceeded_limit(self) -> str | None:
        """Describe the resource limit, other than time, that the worker has exceeded."""

    def wait_for_exit(self) -> bool:
        """Return whether the worker ends within `EXIT_TIMEOUT_SECONDS`, without being terminated."""

    def terminate(self) -> int:
        """Kill the worker if it is running, and return its exit status, which is negative for a signal."""


class Launcher(Protocol):
    def start_worker(self, files: dict[str, str]) -> WorkerProcess:
        """`files` is only a hint of the libraries that the worker will import."""

    def preload_modules(self, module_names: Set[str]) -> None:
        """Import `module_names` in advance for later workers, if this launcher can."""

    def close(self) -> None:
        """Terminate every worker and remove its files. Another thread may still be using this launcher."""


def get_system_environment() -> dict[str, str]:
    """Return the environment of a worker that has no sandbox."""
    return {name: value for name, value in os.environ.items() if name.startswith(_SYSTEM_VARIABLE_PREFIXES)}


def build_python_command(module_name: str, hidden_paths: Sequence[str] = ()) -> list[str]:
    """Return a command that runs `module_name.main()` with our libraries, but not the working directory, importable."""
    package_parent = os.path.abspath(PACKAGE_DIRECTORY.parent)
    search_path = [entry for entry in sys.path if entry and os.path.abspath(entry) not in (package_parent, os.getcwd())]
    search_path = [entry for entry in search_path if not _is_hidden(entry, hidden_paths)]
    if os.path.isdir(os.path.join(package_parent, "numpy")):
        search_path.append(package_parent)
    # `search_path` follows the interpreter's own path, so that nothing on it can shadow the standard library.
    statements = [
        f"import sys; sys.path.insert(0, {package_parent!a}); import grader; del sys.path[0]",
        f"sys.path += {search_path!a}",
        f"import {module_name}; {module_name}.main()",
    ]
    cpu_count = min(os.process_cpu_count() or 1, _MAX_CPU_COUNT)
    return [sys.executable, "-I", "-X", f"cpu_count={cpu_count}", "-c", "; ".join(statements)]


def _is_hidden(search_entry: str, hidden_paths: Sequence[str]) -> bool:
    is_library_directory = search_entry.endswith(("site-packages", "dist-packages"))
    return not is_library_directory and any(map(Path(search_entry).absolute().is_relative_to, hidden_paths))
