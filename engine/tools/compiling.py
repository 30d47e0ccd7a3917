"""A model in, C or a built library out, and the memory that it needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..compiler import builds, writing
from ..compiler.building import FLAGS, Compiler
from ..compiler.compiling import Compiled, compiled
from ..compiler.targets import find_target
from ..errors import ModelError, NoGraphError
from ..graph import Graph, Shape
from ..loading import graph_of
from ..model import Model
from ..setup import Setup
from ..source import Source

# These are the sizes on a 32-bit processor.
_STEP_BYTES = 72
_TURN_BYTES = 6
_ROW_BYTES = 4
_END_BYTES = 48
_SESSION_BYTES = 208
_POINTER_BYTES = 4


@dataclass(frozen=True)
class Report:
    """In bytes. The code itself depends on the C compiler, and isn't counted."""

    target: str
    flags: list[str]
    weights: int
    tables: int
    arena: int
    scratch: int  # for each thread
    session: int
    buffers: int  # the caller's inputs and outputs

    @property
    def flash(self) -> int:
        return self.weights + self.tables

    @property
    def ram(self) -> int:
        return self.arena + self.scratch + self.session + self.buffers


def to_c(
    model: Model, target: str, name: str, shapes: Mapping[str, Shape]
) -> tuple[dict[str, bytes], Report]:
    """The files, by their paths in a folder."""
    with model.opened() as source:
        if source.protected:
            cause = "C would hold its weights unencrypted"
            raise ModelError(f"{cause}. Add --library, or give the plain model")
        result = compiled(_graph(source, shapes), find_target(target))
    files = writing.sources(result, writing.identifier(name), with_weights=True)
    return {path: text.encode() for path, text in files.items()}, _report(result)


def to_library(
    model: Model, target: str, shapes: Mapping[str, Shape], folder: Path, name: str | None = None
) -> tuple[dict[str, bytes], Report]:
    """The files that the native backend looks for in `folder`, less any that it has."""
    with model.opened() as source:
        if (compiler := Compiler.found()) is None:
            raise ModelError("there is no C compiler. Install gcc, or name one in CC")
        result = compiled(_graph(source, shapes), find_target(target))
        shelf = builds.Shelf(folder, builds.digest(result.graph), result.target)
        _, files = shelf.built(
            result, compiler, not source.protected, name and writing.identifier(name)
        )
        return files, _report(result)


def _graph(source: Source, shapes: Mapping[str, Shape]) -> Graph:
    try:
        return graph_of(source, Setup(input_shapes=shapes))
    except NoGraphError as error:
        raise ModelError(f"it can't be compiled: {error}. See docs/compiler.md") from error


def _report(model: Compiled) -> Report:
    ends = [model.graph.tensors[name] for name in model.graph.inputs + model.graph.outputs]
    rows = {tuple(offsets) for offsets in model.arena.offsets.values() if len(offsets) > 1}
    tables = _STEP_BYTES * len(model.steps) + _TURN_BYTES * len(model.turns)
    return Report(
        model.target.name,
        [*FLAGS, *model.target.flags],
        len(model.weights.content),
        tables + _ROW_BYTES * sum(map(len, rows)) + _END_BYTES * len(ends),
        model.arena.nbytes,
        model.scratch_bytes,
        _SESSION_BYTES + _POINTER_BYTES * len(ends),
        sum(tensor.nbytes for tensor in ends),
    )
