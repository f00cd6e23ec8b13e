"""Monitoring of a running worker, for the limits that the kernel does not enforce per process (Linux)."""

import os
import time
from contextlib import suppress
lazy import subprocess

MAX_THREADS = 64
MAX_DISK_BYTES = 64 * 2**20
MAX_FILES = 500
# Indices in /proc/PID/stat, counted from the field after the command name.
_STATE_INDEX, _USER_TICKS_INDEX, _SYSTEM_TICKS_INDEX, _THREAD_COUNT_INDEX = 0, 11, 12, 17
_MAX_SLEEP_SAMPLE_SECONDS = 0.1  # One sample says nothing about a longer interval, in which this process was delayed.
_MIN_CLOCK_RATE = 0.01  # Bounds the wall-clock time of a worker that is always waiting for the machine.
_EXIT_POLL_SECONDS = 0.002


class WorkerClock:
    """Counts the CPU time of all threads, and the time for which all of them sleep. It must be read frequently.

    Waiting for a core or a disk is not counted. Threads that compete with each other gain nothing, since they use CPU.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._seconds = self._cpu_seconds = 0.0
        self._sample_time = time.monotonic()

    def read_seconds(self) -> float:
        now, cpu_seconds = time.monotonic(), max(get_cpu_seconds(self._pid), self._cpu_seconds)
        interval_seconds = min(now - self._sample_time, _MAX_SLEEP_SAMPLE_SECONDS)
        minimum_seconds = interval_seconds if _is_sleeping(self._pid) else interval_seconds * _MIN_CLOCK_RATE
        self._seconds += max(cpu_seconds - self._cpu_seconds, minimum_seconds)
        self._sample_time, self._cpu_seconds = now, cpu_seconds
        return self._seconds


def wait_for_exit(pid: int, timeout_seconds: float) -> bool:
    """Return whether every thread of `pid`, which is another process's child, ends within `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while (fields := _read_stat_fields(pid)) and (fields[_STATE_INDEX] != "Z" or int(fields[_THREAD_COUNT_INDEX]) > 1):
        if time.monotonic() > deadline:
            return False
        time.sleep(_EXIT_POLL_SECONDS)
    return bool(fields)


def get_exceeded_limit(pid: int, scratch_directory: str) -> str | None:
    if _count_threads(pid) > MAX_THREADS:
        return f"started over {MAX_THREADS} threads"
    # The bytes written count too, because a deleted file occupies space for as long as it is open.
    write_fields = _read_proc_file(pid, "io").partition("\nwrite_bytes:")[2].split()
    if (write_fields and int(write_fields[0]) > MAX_DISK_BYTES) or _exceeds_disk_limits(scratch_directory):
        return f"wrote over {MAX_DISK_BYTES >> 20} MB or {MAX_FILES} files"
    return None


def clear_directory(directory: str) -> None:
    if os.listdir(directory):
        # Unlike shutil.rmtree, these commands handle directories of any depth and any mode.
        subprocess.run(["/bin/sh", "-c", 'chmod -R u+rwx "$0"; find "$0" -mindepth 1 -delete', directory], check=True)


def _exceeds_disk_limits(scratch_directory: str) -> bool:
    file_count, total_bytes, pending_directories = 0, 0, [scratch_directory]
    while pending_directories:
        try:
            with os.scandir(pending_directories.pop()) as listing:
                for entry in listing:
                    file_count += 1
                    total_bytes += entry.stat(follow_symlinks=False).st_size
                    if file_count > MAX_FILES or total_bytes > MAX_DISK_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending_directories.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:  # An unreadable directory may contain any amount of data.
            return True
    return False


def _count_threads(pid: int) -> int:
    fields = _read_stat_fields(pid)
    return int(fields[_THREAD_COUNT_INDEX]) if fields else 0


def get_cpu_seconds(pid: int) -> float:
    fields = _read_stat_fields(pid)
    tick_count = int(fields[_USER_TICKS_INDEX]) + int(fields[_SYSTEM_TICKS_INDEX]) if fields else 0
    return tick_count / os.sysconf("SC_CLK_TCK")


def _is_sleeping(pid: int) -> bool:
    """Whether no thread is runnable (R) or waiting for a disk (D)."""
    with suppress(OSError):
        for thread_id in os.listdir(f"/proc/{pid}/task"):
            fields = _read_stat_fields(pid, f"task/{thread_id}/stat")
            if fields and fields[_STATE_INDEX] in ("R", "D"):
                return False
    return True


def _read_stat_fields(pid: int, filename: str = "stat") -> list[str]:
    return _read_proc_file(pid, filename).rpartition(")")[2].split()


def _read_proc_file(pid: int, filename: str) -> str:
    try:
        with open(f"/proc/{pid}/{filename}", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
