"""A model that is ready to run: its stages, and the arrays between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .backends.base import Arrays, Runner
from .errors import ModelError


@dataclass(frozen=True)
class _Step:
    runner: Runner
    serves: frozenset[str]
    copies: tuple[tuple[NDArray[Any], NDArray[Any]], ...]  # (to, from), at the stage's boundary


class Session:
    """Made by `Model.session`. Write into `inputs`, call `run`, read `outputs`.

    The arrays are the runtime's own memory, and the same ones for the session's whole life.
    A session is for one thread at a time.
    """

    def __init__(
        self,
        backend: str,
        stages: Sequence[tuple[Runner, frozenset[str]]],
        inputs: Sequence[str],
        outputs: Sequence[str],
    ) -> None:
        arrays: dict[str, NDArray[Any]] = {}
        self._steps: list[_Step] = []
        for runner, serves in stages:
            copies = tuple(
                (to, arrays[name]) for name, to in runner.inputs.items() if name in arrays
            )
            self._steps.append(_Step(runner, serves, copies))
            arrays = {**runner.inputs, **runner.outputs, **arrays}
        for array in arrays.values():
            array.fill(0)
        self.backend = backend
        self.inputs: Arrays = MappingProxyType({name: arrays[name] for name in inputs})
        self.outputs: Arrays = MappingProxyType({name: arrays[name] for name in outputs})

    def run(self, outputs: Iterable[str] | None = None) -> None:
        """Computes the named outputs, or all. The others may keep their earlier values."""
        if not self._steps:
            raise ModelError("The session is closed. Open another with Model.session()")
        wanted = (
            {outputs}
            if isinstance(outputs, str)
            else set(self.outputs if outputs is None else outputs)
        )
        if unknown := wanted.difference(self.outputs):
            raise ModelError(f"No output is named {min(unknown)!r}. Ask for {list(self.outputs)}")
        for step in self._steps:
            if not wanted.isdisjoint(step.serves):
                for to, source in step.copies:
                    np.copyto(to, source)
                step.runner.run()

    def close(self) -> None:
        """Gives the memory back. An array that is still held stays valid, and keeps its stage's."""
        self._steps = []
        self.inputs = self.outputs = MappingProxyType({})

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
