"""Reshapes a model for deployment. Its answers stay the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import ModelError
from ..graph import Graph, Shape
from ..graph.passes.cut import cut
from ..graph.passes.fuse import fused
from ..graph.passes.layout import arranged
from ..graph.passes.orders import CHANNELS_LAST
from ..graph.passes.preprocess import taking_bgr
from ..graph.passes.resize import resized
from ..graph.passes.simplify import simplified
from ..pixels import Pixels, picture_axes


@dataclass(frozen=True)
class Changes:
    inputs: Sequence[str] = ()  # tensors to begin at
    outputs: Sequence[str] = ()  # and to end at
    input_shapes: Mapping[str, Shape] = field(default_factory=dict)
    size: tuple[int, int] | None = None  # a picture's width and height
    batch: int | None = None
    pixels: Pixels | None = None  # to be done inside the model
    fp16: bool = False
    int8: bool = False
    max_drop: float | None = None

    @property
    def reshapes(self) -> bool:
        """Whether the inputs or the outputs change."""
        shapes = self.input_shapes or self.size or self.batch
        return bool(self.inputs or self.outputs or shapes or self.pixels)


def reshaped(graph: Graph, changes: Changes) -> Graph:
    """Cut, resized, fused, and with nothing left that no output needs. FP16 weights become FP32."""
    graph = _cut(graph, changes)
    graph = resized(graph, _input_shapes(graph, changes))
    if pixels := changes.pixels:
        name, axes = _picture_input(graph)
        if graph.tensors[name].dtype != np.float32:
            raise ModelError(
                f"{name!r} isn't float32, so it takes no mean or scale. Leave them out"
            )
        graph = taking_bgr(graph, name, axes, pixels.mean, pixels.scale, pixels.rgb)
    return fused(arranged(simplified(graph, keep_int8=True), CHANNELS_LAST))


def _cut(graph: Graph, changes: Changes) -> Graph:
    live = graph.tensors.keys() - graph.constants()
    for name in (*changes.inputs, *changes.outputs):
        if name not in live:
            raise ModelError(f"no tensor is named {name!r}. `roadcap model inspect` lists them")
    starts = list(dict.fromkeys([*changes.inputs, *graph.inputs]))
    part = cut(graph, starts, list(dict.fromkeys(changes.outputs)) or graph.outputs)
    used = {name for operator in part.operators for name in operator.sources}
    if idle := [name for name in changes.inputs if name not in used]:
        raise ModelError(f"no output comes after {idle[0]!r}. Begin at an earlier tensor")
    if not used:
        raise ModelError("that leaves no operator. End at a later tensor")
    kept = tuple(name for name in starts if name in used or not (changes.inputs or changes.outputs))
    return cut(replace(part, inputs=kept), kept, part.outputs)


def _input_shapes(graph: Graph, changes: Changes) -> dict[str, Shape]:
    shapes = {name: list(graph.tensors[name].shape) for name in graph.inputs}
    if changes.size:
        name, (rows, columns, _) = _picture_input(graph)
        shapes[name][columns], shapes[name][rows] = changes.size
    for shape in shapes.values():
        shape[:1] = [changes.batch] if changes.batch and shape else shape[:1]
    return {name: tuple(shape) for name, shape in shapes.items()} | dict(changes.input_shapes)


def _picture_input(graph: Graph) -> tuple[str, tuple[int, int, int]]:
    found = [(n, axes) for n in graph.inputs if (axes := picture_axes(graph.tensors[n].shape))]
    if len(found) != 1:
        raise ModelError(f"it takes {len(found)} pictures, not one. Use --shape to resize an input")
    return found[0]
