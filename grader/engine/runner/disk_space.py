"""Detection of a full temporary disk. A worker's report only prompts the check, because student code can forge it."""

import builtins
import os
lazy import shutil
lazy import tempfile

from grader.engine.protocol.response import CallError, CallResponse
from grader.engine.runner.resource_usage import MAX_DISK_BYTES

_PROBE_BYTES = 2**20


def has_os_error(response: CallResponse) -> bool:
    outcomes = (response.fatal_error, response.load_error, *response.outcomes)
    return any(_is_os_error(outcome) for outcome in outcomes if isinstance(outcome, CallError))


def is_disk_full(directory: str) -> bool:
    """A real write also detects a user's quota, a lack of inodes and a file system that became read-only."""
    try:
        with tempfile.TemporaryFile(dir=directory) as file:
            file.write(os.urandom(_PROBE_BYTES))
    except OSError:
        return True
    return False


def has_space_for_worker(directory: str) -> bool:
    return not is_disk_full(directory) and shutil.disk_usage(directory).free >= MAX_DISK_BYTES


def _is_os_error(error: CallError) -> bool:
    exception_type = getattr(builtins, error.exception_name, None)
    is_subclass = isinstance(exception_type, type) and issubclass(exception_type, OSError)
    return is_subclass or "[Errno " in error.message  # A library may wrap it in its own exception.
