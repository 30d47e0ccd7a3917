"""What a backend has to do: load, bind buffers and run."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
Shapes = Mapping[str, Sequence[int]]


class Runner(Protocol):
    """A loaded model. Its arrays stay the same, and stay valid for as long as anyone holds them."""

    @property
    def inputs(self) -> Arrays: ...

    @property
    def outputs(self) -> Arrays: ...

    def run(self) -> None: ...


class Backend(Protocol):
    def __call__(self, tflite: bytes, threads: int, input_shapes: Shapes) -> Runner: ...
