"""What the native backend needs of a graph that is built, kept so that a start needn't read it.

Reading a large .onnx takes a second, and several times its size in memory.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .cache import cache_folder
from .compiler import builds
from .graph import Graph, Quantisation, Tensor, costs
from .graph.formats import onnx_file
from .setup import Setup
from .source import Source


@dataclass(frozen=True)
class Outline:
    digest: str
    macs: int
    ends: Graph  # It has the inputs and the outputs, and no operator.
    operators: int = 0  # as its stage counts them

    @classmethod
    def of(cls, graph: Graph) -> "Outline":
        ends = {name: graph.tensors[name] for name in graph.inputs + graph.outputs}
        macs = sum(costs.macs(operator, graph) for operator in graph.operators)
        return cls(builds.digest(graph), int(macs), Graph(ends, (), graph.inputs, graph.outputs))


def path_for(source: Source, setup: Setup) -> Path | None:
    """Returns None unless the file alone decides the graph, and may leave a trace on the disk."""
    if source.protected or (
        source.format == "onnx" and onnx_file.has_weights_apart(source.content)
    ):
        return None
    question = source.sha256(), sorted(setup.input_shapes.items()), setup.branches
    key = hashlib.sha256(builds.own_digest() + repr(question).encode()).hexdigest()
    return cache_folder() / "native" / f"{key[:32]}.outline"


def recalled(path: Path) -> Outline | None:
    if not (kept := builds.unsealed(path)):
        return None
    digest, macs, operators, inputs, outputs, forms = json.loads(kept)
    ends = {name: _tensor(*form) for name, form in forms.items()}
    return Outline(digest, macs, Graph(ends, (), tuple(inputs), tuple(outputs)), operators)


def keep(path: Path, outline: Outline) -> None:
    ends = outline.ends
    forms = {name: _form(tensor) for name, tensor in ends.tensors.items()}
    facts = outline.digest, outline.macs, outline.operators, ends.inputs, ends.outputs, forms
    with suppress(OSError):
        builds.keep(path.parent, {path.name: builds.sealed(json.dumps(facts).encode())})


def _form(tensor: Tensor) -> tuple[Any, ...]:
    steps = tensor.quantisation
    numbers = steps and (steps.scale.tolist(), steps.zero_point.tolist(), int(steps.axis))
    return list(map(int, tensor.shape)), tensor.dtype.name, numbers


def _tensor(shape: list[int], dtype: str, steps: tuple[Any, Any, int] | None) -> Tensor:
    own = steps and Quantisation(
        np.array(steps[0], np.float32), np.array(steps[1], np.int64), steps[2]
    )
    return Tensor(tuple(shape), np.dtype(dtype), quantisation=own or None)
