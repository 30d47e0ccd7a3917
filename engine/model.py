"""A model file, and the way from it to a session."""

import mmap
import os
from pathlib import Path

from .backends import BACKENDS
from .backends.base import Backend, Runner, Shapes
from .errors import ModelError, NoGraphError
from .graph import Graph
from .graph.formats import tflite
from .plan import Stage, plan
from .session import Session


class Model:
    """Made by `Model.load`. One model can open any number of sessions."""

    def __init__(self, content: bytes | mmap.mmap, name: str) -> None:
        if not tflite.looks_like(content):
            raise ModelError(f"{name}: not a .tflite model. Convert or export it to that format")
        self._content, self._name = content, name

    @classmethod
    def load(cls, source: str | os.PathLike[str] | bytes) -> "Model":
        """Maps the file. Nothing is parsed until a session needs it."""
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(bytes(source), "The model's bytes")
        try:
            with Path(source).open("rb") as file:
                return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), str(source))
        except OSError as error:
            raise ModelError(f"{source}: {error.strerror}. Check the model's path") from error
        except ValueError as error:
            raise ModelError(f"{source}: the model file is empty. Copy it again") from error

    def session(
        self, backend: str = "litert", threads: int = 1, *, input_shapes: Shapes | None = None
    ) -> Session:
        """`input_shapes` resizes the named inputs of a model whose operators allow it."""
        if backend not in BACKENDS:
            raise ModelError(f"No backend is named {backend!r}. Choose from {list(BACKENDS)}")
        if threads < 1:
            raise ModelError(f"threads is {threads}. Give 1 or more")
        shapes = input_shapes or {}
        try:
            session = self._open(backend, threads, shapes)
        except ModelError as error:
            raise ModelError(f"{self._name}: {error}") from error
        if unknown := set(shapes).difference(session.inputs):
            known = list(session.inputs)
            raise ModelError(f"{self._name}: no input is named {min(unknown)!r}. It has {known}")
        return session

    def _open(self, backend: str, threads: int, shapes: Shapes) -> Session:
        if split := self._split():
            graph, stages = split
            runners = _load_stages(BACKENDS[backend], stages, threads, shapes)
            return Session(backend, runners, graph.inputs, graph.outputs)
        whole = BACKENDS[backend](bytes(self._content), threads, shapes)
        inputs, outputs = list(whole.inputs), list(whole.outputs)
        return Session(backend, [(whole, frozenset(outputs))], inputs, outputs)

    def _split(self) -> tuple[Graph, list[Stage]] | None:
        """The graph and its stages, or None where the file has to run whole."""
        try:
            graph = tflite.read(self._content)
        except NoGraphError:
            return None
        stages = plan(graph)
        bound = {name for stage in stages for name in (*stage.graph.inputs, *stage.graph.outputs)}
        complete = bound.issuperset(graph.inputs + graph.outputs)  # no idle input, no fixed output
        return (graph, stages) if len(stages) > 1 and complete else None


def _load_stages(
    load: Backend, stages: list[Stage], threads: int, input_shapes: Shapes
) -> list[tuple[Runner, frozenset[str]]]:
    shapes, runners = dict(input_shapes), []
    for stage in stages:
        runner = load(tflite.write(stage.graph), threads, shapes)
        shapes.update({name: array.shape for name, array in runner.outputs.items()})
        runners.append((runner, stage.serves))
    return runners
