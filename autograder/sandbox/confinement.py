"""What a learner's process gives up, for good, before it sees any learner's code."""

import ctypes
import functools
import mimetypes
import os
import resource
import signal
import site
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterator
from pathlib import Path

import landlock
import psutil
from landlock import FSAccess

import autograder
from autograder import limits
from autograder.limits import Limits
from autograder.sandbox.syscalls import LearnerFilter, prctl

_SYSTEM_FILES = """
    /usr/lib /usr/lib64 /lib /lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime
    /usr/share/fonts /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu
"""
# Where scikit-learn looks for its thread pools, and psutil for the memory in use.
_OWN_FILES = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm")
_FIRST_SPARE_USER = 61_000
_SPARE_USERS = 4_000
_PR_SET_PDEATHSIG = 1


class Confinement:
    """Prepared once in the warm process, and applied in each fork."""

    def __init__(self, protected: list[str]) -> None:
        self._filter = LearnerFilter()
        self._has_landlock = _has_landlock()
        if not self._has_landlock and os.geteuid() != 0:
            raise PermissionError("this kernel has no Landlock, and the grader is not root")
        secrets = [Path(path).resolve() for path in protected]
        self._allowed = [rule for root in _library_paths() for rule in _around(root, secrets)]
        if self._has_landlock:
            self._governed = FSAccess.all()
            self._allowed.append((Path(os.devnull), FSAccess.all_file() & ~FSAccess.EXECUTE))
            special = (
                FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SYM | FSAccess.EXECUTE
            )
            self._in_scratch = self._governed & ~special

    def apply(self, scratch: str, chosen: Limits) -> None:
        if self._has_landlock:
            self._restrict_files(scratch)  # while it can still use high descriptors
        limit_memory(chosen)
        backstop = int(2 * chosen.notebook_seconds)
        for kind, most in (
            (resource.RLIMIT_CPU, backstop),
            (resource.RLIMIT_FSIZE, limits.FILE_BYTES),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        ):
            _lower(kind, most)
        os.umask(0o077)
        if not self._has_landlock:
            _become_spare_user(scratch)
        die_with_parent()
        self._filter.load()

    def _restrict_files(self, scratch: str) -> None:
        # Held above the learner's descriptors, or Linux could remake them as files with no rule.
        for descriptor, name in enumerate(_OWN_FILES, limits.OPEN_FILES):
            os.dup2(os.open(name, os.O_PATH), descriptor)
        own = [(scratch, self._in_scratch), *((name, FSAccess.READ_FILE) for name in _OWN_FILES)]
        ctypes.set_errno(0)  # the library reads errno whether or not a call failed
        rules = landlock.Ruleset(self._governed)
        for path, access in (*self._allowed, *own):
            rules.allow(path, rules=access)
        rules.apply()


def limit_memory(chosen: Limits) -> None:
    """On top of what the libraries have already mapped."""
    _lower(resource.RLIMIT_AS, mapped_when_warm() + chosen.memory_mb * limits.MB)
    _lower(resource.RLIMIT_CORE, 0)


@functools.cache
def mapped_when_warm() -> int:
    """The warm process asks first, so that its forks need not."""
    return int(psutil.Process().memory_info().vms)


def die_with_parent() -> None:
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _lower(kind: int, most: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(kind, (most, most))


def _has_landlock() -> bool:
    ctypes.set_errno(0)
    try:
        return bool(landlock.landlock_abi_version() >= 1)
    except landlock.LandlockError, ValueError:
        return False


def _become_spare_user(scratch: str) -> None:
    user = _FIRST_SPARE_USER + os.getpid() % _SPARE_USERS
    for path in (Path(scratch), *Path(scratch).rglob("*")):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _library_paths() -> set[Path]:
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    packages = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    paths = [*_SYSTEM_FILES.split(), *python, *site.getsitepackages(), *packages]
    paths += [os.path.join(sys.base_prefix, "lib"), *autograder.__path__, *zoneinfo.TZPATH]
    paths.append(os.path.join(sys.prefix, "nltk_data"))
    paths += map(str, mimetypes.knownfiles)  # openpyxl reads them on import
    paths.append(os.environ["MPLCONFIGDIR"])  # the list of fonts
    return {Path(path).resolve() for path in paths if os.path.exists(path)}


def _around(path: Path, secrets: list[Path]) -> Iterator[tuple[Path, FSAccess]]:
    """Landlock allows whole trees, so a secret in one is left out by allowing its neighbours."""
    if any(path.is_relative_to(secret) for secret in secrets):
        return
    if not path.is_dir():
        yield path, FSAccess.READ_FILE
    elif not any(secret.is_relative_to(path) for secret in secrets):
        yield path, FSAccess.READ_FILE | FSAccess.READ_DIR
    else:
        yield path, FSAccess.READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, secrets)
