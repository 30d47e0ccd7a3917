"""LiteRT, under either of its package names. A device is the library of an external delegate."""

import ctypes
import re
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..errors import ModelError, briefly
from ..graph import Array, Graph, Quantisation
from ..graph.formats import tflite
from ..setup import CPU
from .base import Backend, Job, Runner, new_array


def _library() -> Any:
    return import_module(f"{next(filter(find_spec, LiteRT.modules))}.interpreter")


class LiteRT(Backend):
    modules = ("ai_edge_litert", "tflite_runtime")
    formats = ("tflite",)
    chatter = r"^INFO: "

    @classmethod
    def installed(cls) -> bool:
        return any(map(find_spec, cls.modules))

    @classmethod
    def prepare(cls) -> None:
        _library()

    def __init__(self, job: Job) -> None:
        self.device, self._threads = job.device, job.threads
        self._options, self._shapes = job.options, job.input_shapes
        model = job.model
        self._content = tflite.write(model) if isinstance(model, Graph) else bytes(model.content)

    def runner(self) -> Runner:
        interpreter = _library().Interpreter(
            model_content=self._content,
            num_threads=self._threads,
            experimental_delegates=[] if self.device == CPU else [self._delegate()],
        )
        for detail in interpreter.get_input_details():
            if (shape := self._shapes.get(detail["name"])) is not None:
                interpreter.resize_tensor_input(detail["index"], list(shape))
        _allocate(interpreter)
        ends = interpreter.get_input_details() + interpreter.get_output_details()
        self.quantisation = {d["name"]: _steps(d) for d in ends if d["quantization"][0]}
        if not all(len(detail["shape"]) for detail in ends):  # LiteRT gives no view of a scalar.
            return _Copying(interpreter)
        try:
            return _InPlace(interpreter)
        except ValueError:  # an output has no memory until the model has run
            return _Copying(interpreter)

    def _delegate(self) -> Any:
        try:
            ctypes.CDLL(self.device)  # where this fails, LiteRT's own attempt prints a traceback
            return _library().load_delegate(self.device, dict(self._options))
        except (OSError, ValueError, AttributeError) as error:
            cause = f"the delegate can't be loaded ({briefly(error)})"
            raise ModelError(f"{cause}. Give its library as the device") from error


class _InPlace(Runner):
    def __init__(self, interpreter: Any) -> None:
        self._interpreter = interpreter
        self.inputs = {d["name"]: self._array(d["index"]) for d in interpreter.get_input_details()}
        self.outputs = {
            d["name"]: self._array(d["index"]) for d in interpreter.get_output_details()
        }

    def run(self) -> None:
        self._interpreter.invoke()

    def _array(self, index: int) -> Array:
        """The tensor's memory. `invoke` refuses to run while one of LiteRT's own views is alive."""
        view = self._interpreter.tensor(index)()
        memory: Any = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
        memory.owner = self._interpreter  # so that the array outlives its session safely
        return np.frombuffer(memory, view.dtype).reshape(view.shape)


class _Copying(Runner):
    """For a model that sizes tensors as it runs, so that LiteRT may move any of them."""

    def __init__(self, interpreter: Any) -> None:
        self._interpreter, self.outputs = interpreter, {}
        ends = interpreter.get_input_details(), interpreter.get_output_details()
        self._index = {d["name"]: d["index"] for details in ends for d in details}
        self.inputs = {d["name"]: new_array(d["shape"], d["dtype"]) for d in ends[0]}
        self.run()
        self.outputs = {d["name"]: np.array(interpreter.get_tensor(d["index"])) for d in ends[1]}

    def run(self) -> None:
        for name, array in self.inputs.items():
            self._interpreter.set_tensor(self._index[name], array)
        self._interpreter.invoke()
        for name, array in self.outputs.items():
            if (value := self._interpreter.get_tensor(self._index[name])).shape != array.shape:
                raise ModelError(f"the shape of {name!r} varies. Export it with a fixed one")
            array[...] = value


def _allocate(interpreter: Any) -> None:
    try:
        interpreter.allocate_tensors()
    except RuntimeError as error:
        if custom := re.search(r"unresolved custom op: (\w+)", str(error)):
            cause = f"it lacks the custom operator {custom[1]}"
            raise ModelError(f"{cause}. Give its delegate as the device") from error
        raise


def _steps(detail: dict[str, Any]) -> Quantisation:
    scale, zero_point = detail["quantization"]
    return Quantisation(np.array([scale], np.float32), np.array([zero_point]))
