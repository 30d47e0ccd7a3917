"""Settings of the whole process. A program that imports roadcap keeps its own."""

import atexit
import ctypes
import gc
import os
import platform

_COLLECT_EVERY = 20_000  # new objects. The usual 700 spends a tenth of the start collecting.
_M_ARENA_MAX = -8  # It is mallopt's name for the number of heaps.


def tune_process() -> None:
    # The matrices and pictures are small, and these threads would only spin on the decoder's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    gc.set_threshold(_COLLECT_EVERY)
    atexit.register(gc.freeze)  # A last collection would only hold the exit up.
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        # Each thread would get a heap of its own, which keeps the most that it ever held.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
