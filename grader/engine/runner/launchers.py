"""The choice of launcher for this platform."""

import os
import sys

from grader.engine.protocol.limits import MEMORY_LIMIT_BYTES
from grader.engine.runner.process import Launcher
lazy from grader.engine.runner.fork import ForkLauncher
lazy from grader.engine.runner.spawn import SpawnLauncher


def create_launcher(
    *,
    warm: bool = True,
    hidden_paths: list[str] | None = None,
    memory_limit_bytes: int = MEMORY_LIMIT_BYTES,
    fork_current_process: bool = False,
) -> Launcher:
    """Workers are sandboxed unless `hidden_paths` is None. A `warm` launcher prepares each worker in advance."""
    can_fork = sys.platform == "linux" and hasattr(os, "fork") and os.environ.get("GRADER_START") != "spawn"
    if hidden_paths is None and not can_fork:
        return SpawnLauncher(warm=warm)
    return ForkLauncher(hidden_paths, memory_limit_bytes, warm=warm, fork_current_process=fork_current_process)


def create_local_launcher(*, warm: bool = False) -> Launcher:
    """Return the fastest launcher for the user's own code. Its workers have no sandbox."""
    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    return create_launcher(warm=warm, fork_current_process=not has_threads)
