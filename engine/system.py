"""What the engine asks of the operating system. Calls that only Linux has are all here."""

import ctypes
import mmap
import os
import re
import sys
import tempfile
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from weakref import WeakSet

from .errors import ModelError

HAS_MEMORY_FILES = sys.platform == "linux"
_STDOUT = 1
_STDERR = 2
_libc = None if sys.platform == "win32" else ctypes.CDLL(None)
_output_lock = threading.RLock()
_mapped_files = WeakSet[mmap.mmap]()
_mapped_lock = threading.Lock()


def memory_mb() -> tuple[float, float]:
    """The process's resident memory now, and at its highest."""
    if sys.platform == "linux":  # getrusage would count the memory of whatever started us
        status = Path("/proc/self/status").read_text()
        now, peak = (int(status.partition(key)[2].split()[0]) for key in ("VmRSS:", "VmHWM:"))
        return now * 1024 / 1e6, peak * 1024 / 1e6
    import psutil  # noqa: PLC0415

    memory = psutil.Process().memory_info()
    if sys.platform == "win32":
        return memory.rss / 1e6, memory.peak_wset / 1e6
    import resource  # noqa: PLC0415

    return memory.rss / 1e6, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def mapped(file: IO[bytes]) -> mmap.mmap:
    """Maps it for reading. `drop_mapped_files` takes its pages out of memory."""
    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with _mapped_lock:
        _mapped_files.add(content)
    return content


def give_back_memory() -> None:
    """glibc keeps what is freed, unless it is told not to."""
    if trim := getattr(_libc, "malloc_trim", None):
        trim(0)


def drop_mapped_files() -> None:
    with _mapped_lock:
        contents = list(_mapped_files)
    for content in contents:
        drop_pages(content)


def drop_pages(content: object) -> None:
    """A mapped file stops counting as resident, and is read again if it is needed."""
    if isinstance(content, mmap.mmap) and sys.platform != "win32":
        content.madvise(mmap.MADV_DONTNEED)


def check_cores(cores: Collection[int]) -> None:
    if sys.platform != "linux":
        raise ModelError("CPU cores can be chosen only on Linux. Leave them out")
    if not set(cores) <= (usable := os.sched_getaffinity(os.getpid())):
        raise ModelError(f"it can't run on cores {list(cores)}. Choose from {sorted(usable)}")


@contextmanager
def on_cores(cores: Collection[int]) -> Iterator[None]:
    """Holds the calling thread to them, and any thread that it starts meanwhile for good."""
    with ExitStack() as undo:
        if cores and sys.platform == "linux":
            undo.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
            os.sched_setaffinity(0, cores)
        yield


@contextmanager
def memory_file(content: bytes | mmap.mmap = b"") -> Iterator[str]:
    """A path for a runtime that reads only files, which a child process can open too.

    It is on the disk unless HAS_MEMORY_FILES.
    """
    with ExitStack() as undo:
        if sys.platform == "linux":
            descriptor = os.memfd_create("model")
            undo.callback(os.close, descriptor)
            path = Path(f"/proc/{os.getpid()}/fd/{descriptor}")
        else:
            path = Path(undo.enter_context(tempfile.TemporaryDirectory())) / "model"
        path.write_bytes(content)
        yield str(path)


@contextmanager
def quietly(chatter: str = "(?!)") -> Iterator[list[str]]:
    """Catches what a runtime prints from C, which no setting turns off. The list gets its lines.

    Those that don't match `chatter` may be another thread's, so they go on to stderr. After an
    error none do, since the error tells it.
    """
    lines: list[str] = []
    with _output_lock, ExitStack() as undo:
        with suppress(OSError):  # no terminal, or nowhere to write
            caught = undo.enter_context(_scratch_file())
            undo.callback(lambda: lines.extend(caught.read().decode(errors="replace").splitlines()))
            undo.callback(caught.seek, 0)
            _flush()
            for stream in (_STDOUT, _STDERR):
                undo.callback(os.close, saved := os.dup(stream))
                undo.callback(os.dup2, saved, stream)
                os.dup2(caught.fileno(), stream)
            undo.callback(_flush)
        yield lines
    for line in lines:
        if line.strip() and not re.search(chatter, line):
            print(line, file=sys.stderr)


def _scratch_file() -> IO[bytes]:
    if sys.platform == "linux":
        return open(os.memfd_create("output"), "r+b", buffering=0)  # noqa: PTH123
    return tempfile.TemporaryFile(buffering=0)


def _flush() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(ValueError):
            stream.flush()
    if _libc:
        _libc.fflush(None)
