"""The files that a sandboxed worker can access."""

import glob
import os
import site
import stat
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import numpy
lazy import py_landlock as landlock
lazy from py_landlock import AccessFs
lazy from py_landlock.prctl import set_no_new_privs

_READABLE_SYSTEM_PATHS = (
    *("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"),
    *("/sys/devices/system/cpu", "/usr/share/matplotlib", "/etc/matplotlibrc"),
)
_ACCESS_RIGHT_COUNTS = {1: 13, 2: 14, 3: 15, 4: 15}  # By Landlock ABI version.
_LATEST_ACCESS_RIGHT_COUNT = 16


def has_landlock() -> bool:
    try:
        return bool(landlock.get_abi_version() > 0)
    except landlock.LandlockError:
        return False


def create_ruleset(scratch_directory: str, hidden_paths: list[str]) -> int:
    """Return the descriptor of a ruleset that allows reading Python's libraries and writing in `scratch_directory`.

    The trusted process calls this, so that `hidden_paths` are never in the memory that a worker inherits.
    """
    supported_rights = (1 << _ACCESS_RIGHT_COUNTS.get(landlock.get_abi_version(), _LATEST_ACCESS_RIGHT_COUNT)) - 1
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=supported_rights))
    roots = {os.path.realpath(path) for path in (*_list_library_directories(), *_READABLE_SYSTEM_PATHS)}
    excluded_paths = [os.path.realpath(path) for path in hidden_paths + _find_installed_graders(roots)]
    file_rights = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    directory_rights = AccessFs.READ_DIR | AccessFs.MAKE_REG | AccessFs.MAKE_DIR
    scratch_rights = file_rights | directory_rights | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    rules = [*_list_read_rules(root, excluded_paths) for root in roots]
    for path, rights in [*rules, (scratch_directory, scratch_rights), (os.devnull, file_rights)]:
        try:
            descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            continue
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights & supported_rights, descriptor))
        os.close(descriptor)
    return int(ruleset)


def restrict_access(ruleset: int) -> None:
    """Permanently limit this process and its children to `ruleset`."""
    set_no_new_privs()
    landlock.restrict_self(landlock.RulesetFd(ruleset), None)
    os.close(ruleset)


def is_world_traversable(directory: str) -> bool:
    """Whether any user can traverse the parents of `directory`, and those of its target if it is a link."""
    parents = (*Path(directory).parents, *Path(directory).resolve().parents)
    return all(parent.stat().st_mode & stat.S_IXOTH for parent in parents)


def _list_library_directories() -> list[str]:
    """This is not all of sys.path, which can include a checkout with the references in it."""
    directories = [sysconfig.get_path("stdlib"), *site.getsitepackages(), os.path.join(sys.base_prefix, "lib")]
    directories += [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return [*directories, os.path.dirname(numpy.__path__[0])]


def _find_installed_graders(roots: set[str]) -> list[str]:
    """The grader may be installed for several Pythons under `roots`, and each copy contains the references."""
    patterns = ("grader", "*-packages/grader", "python*/*-packages/grader")
    return [*glob.glob(f"{glob.escape(root)}/{pattern}") for root in roots for pattern in patterns]


def _list_read_rules(path: str, excluded_paths: list[str]) -> Iterator[tuple[str, int]]:
    """Landlock has only allow rules, so a directory that contains an excluded path is allowed child by child."""
    if path in excluded_paths or os.path.islink(path):
        return
    if not os.path.isdir(path):
        yield path, AccessFs.READ_FILE
    elif excluded_descendants := [excluded for excluded in excluded_paths if excluded.startswith(path + "/")]:
        yield path, AccessFs.READ_DIR
        for name in os.listdir(path):
            yield from _list_read_rules(f"{path}/{name}", excluded_descendants)
    else:
        yield path, AccessFs.READ_FILE | AccessFs.READ_DIR
