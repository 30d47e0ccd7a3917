"""A run that shows what every operator made."""

from collections.abc import Callable, Mapping
from typing import Any

from ..graph import Array, Operator
from ..loading import graph_of
from ..model import Model
from ..plan import working_operators
from ..setup import Setup
from .samples import Sample, real


class Trace:
    """Every inner tensor of a model is made an output, so the runtime can fuse nothing."""

    def __init__(self, model: Model, **arguments: Any) -> None:
        with model.opened() as source:
            graph = graph_of(source, Setup.of(**arguments))
        self.operators = working_operators(graph)
        names = [name for operator in self.operators for name in operator.outputs]
        self._session = model.session(**arguments, branches=[names])
        self.inputs = self._session.inputs

    def run(
        self, sample: Sample, on_operator: Callable[[Operator, Mapping[str, Array]], object]
    ) -> None:
        """Calls back for each operator in turn, with the real values of its outputs."""
        sample.fill(self._session)
        self._session.run()
        for operator in self.operators:
            on_operator(operator, {name: real(self._session, name) for name in operator.outputs})
