"""Takes a part out of a graph."""

from collections.abc import Sequence

from ..graph import Graph


def cut(graph: Graph, inputs: Sequence[str], outputs: Sequence[str]) -> Graph:
    """The operators and tensors that compute `outputs`, given `inputs`."""
    wanted, kept = set(outputs).difference(inputs), []
    for operator in reversed(graph.operators):
        if wanted.intersection(operator.outputs):
            kept.append(operator)
            wanted.update(name for name in operator.sources if name not in inputs)
    used = {*inputs, *wanted, *(name for operator in kept for name in operator.outputs)}
    tensors = {name: tensor for name, tensor in graph.tensors.items() if name in used}
    return Graph(tensors, tuple(reversed(kept)), tuple(inputs), tuple(outputs))
