"""A .tflite model in, a smaller or faster one out, and what that cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import ModelError, NoGraphError
from ..graph import Graph
from ..graph.formats import tflite
from ..graph.passes.quantise import halved
from ..model import Model
from .inspecting import described
from .quantising import Agreement, Progress, Quantised, Score, as_model, quantise, shortfall
from .reshaping import Changes, reshaped
from .samples import Sample


@dataclass(frozen=True)
class Data:
    samples: Sequence[Sample]
    score: Score | None = None  # None: agreement with the float model


@dataclass(frozen=True)
class Report:
    """Each pair is before and after."""

    file_mb: tuple[float, float]
    operators: tuple[int, int]
    inputs: dict[str, str]
    outputs: dict[str, str]
    int8_layers: int
    float_layers: list[str]
    accuracy: dict[str, tuple[float, float]]
    encrypted: bool


def optimise(
    model: Model, changes: Changes, data: Data | None, on_progress: Progress
) -> tuple[bytes, Report]:
    """The new file's content, which is encrypted if the model is."""
    with model.opened() as source:
        try:
            original = source.graph(changes.input_shapes)
            graph = reshaped(original, changes)
        except NoGraphError as error:
            raise ModelError(f"it can't be optimised: {error}. See docs/model-tools.md") from error
        fp16 = changes.fp16 or any(t.dtype == np.float16 for t in original.tensors.values())
        result, before = _shrunk(graph, changes, fp16, data, on_progress)
        content = tflite.write(result.graph)
        Model.load(content).session().close()  # never write what doesn't load
    content = model.protect_alike(content)
    return content, Report(
        (source.nbytes / 1e6, len(content) / 1e6),
        (len(original.operators), len(result.graph.operators)),
        described(graph, graph.inputs),
        described(graph, graph.outputs),
        result.int8_layers,
        result.float_layers,
        {name: (score, result.scores[name]) for name, score in before.items()},
        source.protected,
    )


def _shrunk(
    graph: Graph, changes: Changes, fp16: bool, data: Data | None, on_progress: Progress
) -> tuple[Quantised, dict[str, float]]:
    """And the scores before."""
    stored = halved(graph) if fp16 else graph
    if data is None:
        return Quantised(stored, 0, [], {}), {}
    score = data.score or Agreement(graph, data.samples)
    before, drop = score(as_model(graph)), changes.max_drop
    least = {} if drop is None else {name: value - drop for name, value in before.items()}
    if changes.int8:
        return quantise(graph, data.samples, score, least, fp16, on_progress), before
    if cause := shortfall(after := score(as_model(stored)), least):
        raise ModelError(f"in FP16, {cause}. Allow more, or leave it in FP32")
    return Quantised(stored, 0, [], after), before
