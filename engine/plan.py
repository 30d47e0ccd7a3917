"""Splits a graph into stages, so that an output costs only the operators that it needs."""

from collections import defaultdict
from dataclasses import dataclass

from .graph import Graph, Operator
from .graph.passes.cut import cut


@dataclass(frozen=True)
class Stage:
    """A subgraph, and the model's outputs that can't be had without it."""

    graph: Graph
    serves: frozenset[str]


def plan(graph: Graph) -> list[Stage]:
    """One stage for each set of outputs that some operator serves, in an order that can be run.

    A trunk serves every output and a branch only its own, so neither has to be named.
    """
    constants = graph.constants()
    groups = _grouped(graph, constants)
    reads = {serves: _read_from_outside(group, constants) for serves, group in groups.items()}
    shared = set(graph.outputs).union(*reads.values())
    stages = []
    for serves in sorted(groups, key=len, reverse=True):  # a producer serves all its readers do
        writes = [name for op in groups[serves] for name in op.outputs if name in shared]
        stages.append(Stage(cut(graph, reads[serves], writes), serves))
    return stages


def _grouped(graph: Graph, constants: set[str]) -> dict[frozenset[str], list[Operator]]:
    served: dict[str, set[str]] = defaultdict(set, {name: {name} for name in graph.outputs})
    groups: dict[frozenset[str], list[Operator]] = defaultdict(list)
    for operator in reversed(graph.operators):
        serves = frozenset().union(*(served[name] for name in operator.outputs))
        if serves and not constants.issuperset(operator.outputs):
            groups[serves].insert(0, operator)
            for name in operator.sources:
                served[name] |= serves
    return groups


def _read_from_outside(group: list[Operator], constants: set[str]) -> list[str]:
    inside = constants.union(*(operator.outputs for operator in group))
    return list(dict.fromkeys(n for operator in group for n in operator.sources if n not in inside))
