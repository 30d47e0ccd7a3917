"""roadcap.h from Python. ctypes releases the GIL for each call."""

import _ctypes
import ctypes
import mmap
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError, briefly
from ..graph import Array

MOST_THREADS = 16
_Pointer, _Size, _Int = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "arena_bytes": (_Pointer, _Int, _Pointer),
    "memory_bytes": (_Pointer, _Pointer, _Pointer),
    "create": (_Pointer, _Pointer, _Pointer),
    "destroy": (_Pointer,),
    "set_arena": (_Pointer, _Pointer, _Size),
    "bind_input": (_Pointer, _Int, _Pointer, _Size),
    "bind_output": (_Pointer, _Int, _Pointer, _Size),
    "run": (_Pointer, ctypes.c_uint32),
}


class _Options(ctypes.Structure):
    _fields_ = (
        *(("threads", _Int), ("memory", _Pointer), ("memory_bytes", _Size)),
        *(("allocate", _Pointer), ("release", _Pointer), ("shared_arena", _Int)),
        *(("weights", _Pointer), ("pin", _Pointer), ("user", _Pointer)),
        ("keep_threads", _Int),
    )


class _Arena:
    def __init__(self, nbytes: int) -> None:
        self._memory = np.frombuffer(private_memory(nbytes), np.uint8)
        self.address, self.nbytes = self._memory.ctypes.data, nbytes


# A run borrows one, so there are only as many as there have been runs at the same moment.
_free_arenas: list[_Arena] = []


def private_memory(nbytes: int) -> mmap.mmap:
    """It goes back to the system when it is dropped, and a forked process gets its own."""
    return mmap.mmap(-1, nbytes, access=mmap.ACCESS_COPY)


class Library:
    """A built model with its weights. It is unloaded with the last of its sessions."""

    def __init__(self, path: Path, name: str, weights: mmap.mmap) -> None:
        try:
            loaded = ctypes.CDLL(str(path.resolve()))
        except OSError as error:
            cause = f"its library doesn't load ({briefly(error)})"
            raise ModelError(
                f"{cause}. Build it for this system, in a folder that allows it"
            ) from error
        weakref.finalize(self, _ctypes.dlclose, loaded._handle).atexit = False
        self.model = ctypes.addressof(_Int.in_dll(loaded, f"{name}_model"))
        self.weights = np.frombuffer(weights, np.uint8)
        self._calls = {call: loaded[f"roadcap_{call}"] for call in (*_ARGUMENTS, "last_error")}
        self._calls["last_error"].restype = ctypes.c_char_p
        for call, kinds in _ARGUMENTS.items():
            self._calls[call].argtypes = kinds

    def call(self, name: str, *arguments: Any) -> None:
        if self._calls[name](*arguments):
            raise RuntimeError(self._calls["last_error"]().decode())

    def size(self, name: str, argument: Any) -> int:
        found = _Size()
        self.call(name, self.model, argument, ctypes.addressof(found))
        return found.value


class CSession:
    def __init__(self, library: Library, threads: int) -> None:
        self._library, self._handle = library, _Pointer()
        self._arena_bytes = library.size("arena_bytes", threads)
        self._arena_address = 0
        options = _Options(threads=threads, shared_arena=1, weights=library.weights.ctypes.data)
        options.keep_threads = threads > 1
        self._memory = np.empty(library.size("memory_bytes", ctypes.addressof(options)), np.uint8)
        options.memory, options.memory_bytes = self._memory.ctypes.data, self._memory.nbytes
        library.call("create", library.model, *map(ctypes.addressof, (options, self._handle)))
        weakref.finalize(self, _destroy, library, self._handle, self._memory).atexit = False

    def bind(self, end: str, index: int, array: Array) -> None:
        """`end` is input or output. The caller keeps the array alive."""
        self._library.call(f"bind_{end}", self._handle, index, array.ctypes.data, array.nbytes)

    def run(self, outputs: int) -> None:
        """A small model runs in microseconds, so this does as little as it can."""
        try:
            arena = _free_arenas.pop()
        except IndexError:
            arena = None
        if arena is None or arena.nbytes < self._arena_bytes:
            arena = _Arena(self._arena_bytes)
        try:
            if arena.address != self._arena_address:
                self._library.call("set_arena", self._handle, arena.address, arena.nbytes)
                self._arena_address = arena.address
            self._library.call("run", self._handle, outputs)
        finally:
            _free_arenas.append(arena)


def _destroy(library: Library, handle: ctypes.c_void_p, _memory: Array) -> None:
    """The library and the session's memory must outlast its threads."""
    library.call("destroy", handle)
    _free_arenas.clear()  # The largest may have been this one's.
