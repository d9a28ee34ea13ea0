"""The system calls that learner code may make. Every other one fails with "not permitted"."""

import ctypes
import errno
import fcntl
import os
import resource
import socket
import tempfile
import termios
from typing import Any

import pyseccomp as seccomp

# Landlock, or the permissions of an unprivileged user, decides which paths these may touch.
_FILES = """
    read write readv writev pread64 pwrite64 close close_range lseek fstat stat lstat newfstatat
    statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd
    chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    fdatasync dup dup2 dup3 pipe pipe2 umask fadvise64
"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier"
_OWN_PROCESS = """
    exit exit_group futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending sigaltstack restart_syscall pause alarm
    getpid getppid gettid getuid geteuid getgid getegid getpgrp getrlimit getrusage times uname
    sysinfo getrandom clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time
    setitimer getitimer poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd2
"""
# No socket can be made, so these reach only the judge and asyncio's pair.
_CONNECTED_SOCKETS = "sendto recvfrom getsockname shutdown"
# Landlock does not govern these. `shutil.copy` calls them, so they do nothing and report success.
_IGNORED = "chmod fchmod fchmodat fchmodat2 utimensat listxattr llistxattr flistxattr flock"

_CLONE_THREAD = 0x10000
_SOCKET_TYPE_MASK = 0xF
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_INSTRUCTION_BYTES = 8


class LearnerFilter(ctypes.Structure):
    """Linux's `sock_fprog`. libseccomp's own `load` would compile the rules again in each fork."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    def __init__(self) -> None:
        with tempfile.TemporaryFile() as file:
            _rules().export_bpf(file)
            file.seek(0)
            program = file.read()
        super().__init__(len(program) // _INSTRUCTION_BYTES, program)

    def load(self) -> None:
        prctl(_PR_SET_NO_NEW_PRIVS, 1)
        prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self))


_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def prctl(option: int, first: int, second: int = 0) -> None:
    if _prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _rules() -> Any:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(names: str, *conditions: Any, action: int = seccomp.ALLOW) -> None:
        for name in names.split():
            # Not every architecture, or version of libseccomp, has every call.
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    def equal(argument: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    add(" ".join([_FILES, _MEMORY, _OWN_PROCESS, _CONNECTED_SOCKETS]))
    add(_IGNORED, action=seccomp.ERRNO(0))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it read-only with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, equal(flags, 0, os.O_TRUNC))
        add(name, equal(flags, os.O_WRONLY, os.O_ACCMODE))
        add(name, equal(flags, os.O_RDWR, os.O_ACCMODE))
    # Threads, but no processes. clone3 hides its flags; told that it is absent, libc uses clone.
    add("clone", equal(0, _CLONE_THREAD, _CLONE_THREAD))
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    add("prlimit64", equal(0, 0), seccomp.Arg(2, seccomp.EQ, 0))
    add("prlimit64", equal(0, 0), equal(1, resource.RLIMIT_STACK))  # the memory limit bounds it
    add("socketpair", equal(0, socket.AF_UNIX), equal(1, socket.SOCK_STREAM, _SOCKET_TYPE_MASK))
    # F_SETOWN is left out: it would let a process signal others.
    for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK"):
        add("fcntl", equal(1, getattr(fcntl, f"F_{command}")))
    # SQLite locks its file. A real lock on a library file would reach other processes.
    for locking in (fcntl.F_SETLK, fcntl.F_SETLKW):
        add("fcntl", equal(1, locking), action=seccomp.ERRNO(0))
    for command in ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIOCLEX", "FIONCLEX"):
        add("ioctl", equal(1, getattr(termios, command)))
    return rules
