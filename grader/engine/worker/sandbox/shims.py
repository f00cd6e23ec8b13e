"""Replacements that let ordinary code continue where the kernel would refuse it. None of them is a defense."""

import _multiprocessing
import builtins
import ctypes
import io
from collections.abc import Callable
from typing import Any, ClassVar

_SEMAPHORE_WORD_COUNT = 16  # Enough for the sem_t of any C library.


def install_shims(*, allow_writes: bool) -> None:
    builtins.open = io.open = _create_open_shim(allow_writes=allow_writes)
    vars(_multiprocessing)["SemLock"] = _UnnamedSemLock


class _UnnamedSemLock(_multiprocessing.SemLock):  # type: ignore[misc]
    """A semaphore in the worker's own memory. Even `ThreadPool` would otherwise create one in the shared /dev/shm."""

    # Never freed, because the finalizer calls sem_close, which is only defined for named semaphores.
    _allocations: ClassVar[list[object]] = []

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: object) -> Any:
        memory = (ctypes.c_long * _SEMAPHORE_WORD_COUNT)()
        if ctypes.CDLL(None).sem_init(memory, 0, value):
            raise ValueError(f"invalid semaphore value: {value}")
        lock = cls._rebuild(ctypes.addressof(memory), kind, maxvalue, None)
        cls._allocations += [memory, lock]
        return lock


def _create_open_shim(*, allow_writes: bool) -> Callable[..., Any]:
    real_open = open

    def open_or_discard(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        is_refused_write = not allow_writes and not isinstance(file, int) and not set(mode).isdisjoint("wax+")
        # scikit-learn reads /proc/self/maps to find thread pools, and a worker has none.
        if is_refused_write or file == "/proc/self/maps":
            return io.BytesIO() if "b" in mode else io.StringIO()
        return real_open(file, mode, *args, **kwargs)

    return open_or_discard
