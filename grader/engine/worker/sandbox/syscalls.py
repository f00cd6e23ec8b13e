"""The system calls that a sandboxed worker may make. All others fail: it has no network, processes or signals."""

import ctypes
import errno
import fcntl
import os
import struct
import termios
from contextlib import suppress

lazy import pyseccomp as seccomp

_UNCONDITIONAL_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 getdents64 getcwd chdir fchdir umask
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    mmap munmap mremap mprotect madvise brk futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm getitimer setitimer restart_syscall exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 sched_yield sched_getaffinity getcpu getrandom uname sysinfo getrlimit
    getpid getppid gettid getuid geteuid getgid getegid
"""
_WRITE_SYSCALLS = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync"
_OPEN_FLAGS_INDEX = {"open": 1, "openat": 2}
_ALLOWED_COMMANDS = {
    "fcntl": (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC),
    "ioctl": (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX),
}
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_BPF_INSTRUCTION_BYTES = 8


class SeccompFilter:
    """Compiled once in the zygote, so that each worker only has to load it."""

    def __init__(self, *, allow_writes: bool) -> None:
        bytecode = _compile_filter(allow_writes=allow_writes)
        self._bytecode_buffer = ctypes.create_string_buffer(bytecode)
        instruction_count = len(bytecode) // _BPF_INSTRUCTION_BYTES
        self._program = struct.pack("HP", instruction_count, ctypes.addressof(self._bytecode_buffer))
        self._prctl = ctypes.CDLL(None).prctl
        self._prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]
        if self._prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0):
            raise OSError("this kernel cannot forbid new privileges")

    def load(self) -> None:
        if self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, self._program, 0, 0):
            raise OSError("this kernel has no seccomp filters")


def _compile_filter(*, allow_writes: bool) -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with suppress(OSError):  # Requires libseccomp 2.5. The kernel loads a tree of rules twice as fast as a list.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow_syscall(name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # Not every architecture has every call.
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _UNCONDITIONAL_SYSCALLS.split() + (_WRITE_SYSCALLS.split() if allow_writes else []):
        allow_syscall(name)
    for name, flags_index in _OPEN_FLAGS_INDEX.items():
        # Early versions of Landlock let a file be truncated by opening it for reading.
        checked_flags = os.O_ACCMODE | os.O_TRUNC | os.O_CREAT
        allow_syscall(name, seccomp.Arg(flags_index, seccomp.MASKED_EQ, checked_flags, os.O_RDONLY))
        for access_mode in (os.O_WRONLY, os.O_RDWR) if allow_writes else ():
            allow_syscall(name, seccomp.Arg(flags_index, seccomp.MASKED_EQ, os.O_ACCMODE, access_mode))
    for name, commands in _ALLOWED_COMMANDS.items():
        for command in commands:
            allow_syscall(name, seccomp.Arg(1, seccomp.EQ, command))
    allow_syscall("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # Reads its own limits.
    allow_syscall("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot inspect the flags of clone3. On ENOSYS, the C library falls back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    read_descriptor, write_descriptor = os.pipe()  # Its buffer holds the whole filter, and needs no disk space.
    with open(write_descriptor, "wb") as writer:
        rules.export_bpf(writer)
    with open(read_descriptor, "rb") as reader:
        return reader.read()
