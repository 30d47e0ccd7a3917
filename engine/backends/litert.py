"""LiteRT, under either of its package names."""

import ctypes
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError
from .base import Shapes

_STDERR = 2
_BANNER = re.compile(rb"INFO: Created TensorFlow Lite XNNPACK delegate.*\n")
_first_load = threading.Lock()  # taken once and never released


class LiteRT:
    def __init__(self, tflite: bytes, threads: int, input_shapes: Shapes) -> None:
        try:
            self._interpreter = _interpreter_class()(model_content=tflite, num_threads=threads)
            for detail in self._interpreter.get_input_details():
                if (shape := input_shapes.get(detail["name"])) is not None:
                    self._interpreter.resize_tensor_input(detail["index"], list(shape))
            with _without_banner():
                self._interpreter.allocate_tensors()
            self.inputs = self._bind(self._interpreter.get_input_details())
            self.outputs = self._bind(self._interpreter.get_output_details())
        except (ValueError, RuntimeError) as error:
            cause = " ".join(str(error).split())
            raise ModelError(
                f"LiteRT can't load it ({cause}). Check the file and shapes"
            ) from error

    def run(self) -> None:
        self._interpreter.invoke()

    def _bind(self, details: list[dict[str, Any]]) -> dict[str, NDArray[Any]]:
        return {detail["name"]: self._array(detail["index"]) for detail in details}

    def _array(self, index: int) -> NDArray[Any]:
        """The tensor's memory. `invoke` refuses to run while one of LiteRT's own views is alive."""
        view = self._interpreter.tensor(index)()
        memory: Any = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
        memory.owner = self._interpreter  # so that the array outlives its session safely
        return np.frombuffer(memory, view.dtype).reshape(view.shape)


@contextmanager
def _without_banner() -> Iterator[None]:
    """LiteRT prints a line on its first load, from C, and no setting turns it off.

    Whatever else reaches stderr meanwhile is passed on.
    """
    with ExitStack() as undo:
        if _first_load.acquire(blocking=False):
            with suppress(OSError):  # no stderr, or nowhere to write
                caught, stderr = undo.enter_context(tempfile.TemporaryFile()), os.dup(_STDERR)
                undo.callback(os.close, stderr)
                undo.callback(lambda: os.write(stderr, _BANNER.sub(b"", caught.read())))
                undo.callback(caught.seek, 0)
                undo.callback(os.dup2, stderr, _STDERR)
                os.dup2(caught.fileno(), _STDERR)
        yield


def _interpreter_class() -> Any:
    try:
        from ai_edge_litert.interpreter import Interpreter  # noqa: PLC0415
    except ImportError:
        try:
            from tflite_runtime.interpreter import Interpreter  # noqa: PLC0415
        except ImportError as error:
            raise ModelError("LiteRT isn't installed. Run: pip install ai-edge-litert") from error
    return Interpreter
