"""Isolation of workers with the kernel's mechanisms (Linux). docs/security.md states the guarantees.

Landlock hides the file system from the zygote, and so from every worker that it forks. Without Landlock, root runs
each worker under an unused user id instead. Each worker then applies resource limits and a seccomp filter to itself.
"""

import ctypes
import os
import pwd
import resource
import sys

from grader.engine.worker.sandbox import filesystem
from grader.engine.worker.sandbox.shims import install_shims
from grader.engine.worker.sandbox.syscalls import SeccompFilter

_RESOURCE_LIMITS = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 32 * 2**20, resource.RLIMIT_NOFILE: 64}
_CAPABILITY_VERSION = 0x20080522
# CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH let root read a Python in a user's home directory. Landlock still applies.
_FILE_ACCESS_CAPABILITIES = 0b110


class Sandbox:
    def __init__(self, ruleset: int | None) -> None:
        """`ruleset` is None without Landlock. The working directory is the scratch directory."""
        self._worker_uid = None
        if ruleset is not None:
            self._filter = SeccompFilter(allow_writes=True)
            filesystem.restrict_access(ruleset)
            if os.geteuid() == 0:
                _drop_capabilities_except(_FILE_ACCESS_CAPABILITIES)
        elif os.geteuid() == 0:
            # Without Landlock nothing could keep a worker out of /tmp, so it may not write any file.
            self._filter = SeccompFilter(allow_writes=False)
            self._worker_uid = _find_unused_uid()
            os.chown(os.curdir, self._worker_uid, self._worker_uid)
            _redirect_import_paths_to_descriptors()
        else:
            raise OSError("this kernel has no Landlock, and only root can isolate workers without it")
        install_shims(allow_writes=self._worker_uid is None)

    def drop_privileges(self) -> None:
        if self._worker_uid is not None:
            os.setgroups([])
            os.setresgid(self._worker_uid, self._worker_uid, self._worker_uid)
            os.setresuid(self._worker_uid, self._worker_uid, self._worker_uid)

    def apply_limits_and_filter(self) -> None:
        for resource_id, limit in _RESOURCE_LIMITS.items():
            resource.setrlimit(resource_id, (limit, limit))
        self._filter.load()


def _drop_capabilities_except(kept_mask: int) -> None:
    header, capability_sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    libc = ctypes.CDLL(None)
    libc.capget(header, capability_sets)
    effective, permitted = capability_sets[:2]
    capability_sets[:] = [effective & kept_mask, permitted & kept_mask, 0, 0, 0, 0]
    if libc.capset(header, capability_sets):
        raise OSError("root's capabilities could not be dropped")


def _find_unused_uid() -> int:
    used_uids = {user.pw_uid for user in pwd.getpwall()}
    return next(uid for uid in range(40_000 + os.getpid() % 20_000, 65_000) if uid not in used_uids)


def _redirect_import_paths_to_descriptors() -> None:
    """Python may be under a directory that only root can traverse, such as /root. An open descriptor bypasses it."""
    private_prefixes = [path for path in {sys.prefix, sys.base_prefix} if not filesystem.is_world_traversable(path)]
    descriptor_paths = {
        prefix: f"/proc/self/fd/{os.open(prefix, os.O_PATH)}"
        for prefix in sorted(private_prefixes, key=len, reverse=True)
    }
    package_paths = [getattr(module, "__path__", None) for module in list(sys.modules.values())]
    for search_path in [sys.path, *(path for path in package_paths if isinstance(path, list))]:
        for prefix, descriptor_path in descriptor_paths.items():
            search_path[:] = [
                descriptor_path + entry.removeprefix(prefix) if entry.startswith(prefix + "/") else entry
                for entry in search_path
            ]
