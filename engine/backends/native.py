"""The engine's own backend: a graph is compiled to C on first use, and the library is cached."""

import mmap
import os
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..cache import cache_folder
from ..compiler import builds, compiling, targets
from ..compiler.building import Compiler
from ..compiler.builds import Label, Shelf
from ..compiler.library import MOST_THREADS, CSession, Library, private_memory
from ..errors import ModelError, NoGraphError
from ..graph import Array, Graph, Tensor
from ..outlines import Outline
from ..setup import CPU, listed
from .base import Backend, Job, Runner, no_device

_MACS_FOR_A_THREAD = 20e6  # with less, starting it and waiting for it cost what it saves
_NOT_BUILT = "its build is gone. Load it from its graph"


class Native(Backend):
    modules = ("ai_edge_litert",)  # for its schema
    runs_branches = True

    @classmethod
    def circumstances(cls) -> str:
        return compiler.identity if (compiler := Compiler.found()) else ""

    @classmethod
    def check(cls, graph: Graph) -> None:
        compiling.check(graph)

    def __init__(self, job: Job, outline: Outline | None = None) -> None:
        """With the outline of a graph that has been built, the job's model isn't read."""
        if job.device != CPU:
            raise no_device(job.device, [CPU])
        if unknown := job.options.keys() - {"libraries", "target"}:
            raise ModelError(f"it has no option {min(unknown)!r}. It takes libraries and target")
        graph = job.model if isinstance(job.model, Graph) else None
        if graph:
            outline = Outline.of(graph)
        if not outline:
            raise NoGraphError("it compiles only a graph. Choose another backend")
        self.outline = outline
        self.device = CPU
        self._label, self._library = _loaded(self.outline.digest, graph, job)
        ends = self.outline.ends.tensors
        self._forms = {name: Tensor(end.shape, end.dtype) for name, end in ends.items()}
        useful = 1 + self.outline.macs // _MACS_FOR_A_THREAD
        self._threads = min(job.threads, MOST_THREADS, os.cpu_count() or 1, int(useful))

    def runner(self) -> Runner:
        return _Runner(CSession(self._library, self._threads), self._label, self._forms)


class _Runner(Runner):
    def __init__(self, session: CSession, label: Label, forms: dict[str, Tensor]) -> None:
        self._session = session
        self.inputs = {name: _buffer(forms[name]) for name in label.inputs}
        self.outputs = {name: _buffer(forms[name]) for name in label.outputs}
        for name, array in (self.inputs | self.outputs).items():
            self.bind(name, array)

    def bind(self, name: str, buffer: Any) -> bool:
        for end, arrays in (("input", self.inputs), ("output", self.outputs)):
            if name in arrays:
                self._session.bind(end, list(arrays).index(name), buffer)
                arrays[name] = buffer
        return True

    def run(self) -> None:
        self.run_for(self.outputs)()

    def run_for(self, outputs: Collection[str]) -> Callable[[], None]:
        bits = {1 << min(at, 31) for at, name in enumerate(self.outputs) if name in outputs}
        return partial(self._session.run, sum(bits))


def _loaded(digest: str, graph: Graph | None, job: Job) -> tuple[Label, Library]:
    """From the user's own folders, or from the cache, or built now if the graph is at hand."""
    usable, compiler = _targets(job), Compiler.found()
    own = [Path(folder) for folder in listed(job.options.get("libraries", ()))]
    best = [usable[0], *(target for target in usable if target.name == usable[0].older)]
    cached = [Shelf(cache_folder() / "native", digest, target) for target in best]
    for shelf in [*(Shelf(folder, digest, target) for folder in own for target in usable), *cached]:
        label, is_cached = shelf.label(), shelf in cached
        if label and not (is_cached and compiler and label.compiler != compiler.identity):
            weights = _weights(graph, shelf, mend=is_cached and not job.protected)
            return label, Library(shelf.folder / label.library, label.name, weights)
    if graph is None:
        raise NoGraphError(_NOT_BUILT)
    if compiler is None:
        shapes = (f"{n}={'x'.join(map(str, graph.tensors[n].shape))}" for n in graph.inputs)
        raise ModelError(
            f"there is no C compiler, and no library for this model at {', '.join(shapes)}."
            " Install gcc, or bring one from `roadcap model compile --library`"
        )
    for shelf in cached[:-1]:
        with suppress(ModelError):  # The compiler may be older than the CPU.
            return _built(graph, shelf, compiler, job.protected)
    return _built(graph, cached[-1], compiler, job.protected)


def _weights(graph: Graph | None, shelf: Shelf, mend: bool) -> mmap.mmap:
    """A protected model's are packed at each start, and so are any that are damaged or dropped."""
    if mapped := builds.opened(shelf.weights_path):
        return mapped
    if graph is None:
        raise NoGraphError(_NOT_BUILT)
    packed = compiling.packed_weights(graph, shelf.target)
    if mend:
        with suppress(OSError):
            builds.keep(shelf.folder, {shelf.weights_path.name: builds.sealed(packed)})
    return _in_memory(packed)


def _built(graph: Graph, shelf: Shelf, compiler: Compiler, secret: bool) -> tuple[Label, Library]:
    model = compiling.compiled(graph, shelf.target)
    (label, files), weights = shelf.built(model, compiler, not secret), model.weights.content
    try:
        builds.keep(shelf.folder, files)
    except OSError:  # on a read-only box, it is built each time
        if label.library in files:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, label.library).write_bytes(files[label.library])
                return label, Library(Path(folder, label.library), label.name, _in_memory(weights))
    mapped = builds.opened(shelf.weights_path) or _in_memory(weights)
    return label, Library(shelf.folder / label.library, label.name, mapped)


def _targets(job: Job) -> tuple[targets.Target, ...]:
    if "target" not in job.options:
        return targets.usable()
    if (target := targets.find_target(str(job.options["target"]))) not in targets.usable():
        names = [one.name for one in targets.usable()]
        raise ModelError(f"this CPU doesn't run {target.name}. Choose a target from {names}")
    return (target,)


def _buffer(form: Tensor) -> Array:
    return np.frombuffer(private_memory(form.nbytes), form.dtype).reshape(form.shape)


def _in_memory(weights: bytes) -> mmap.mmap:
    memory = private_memory(len(weights))
    memory[:] = weights
    return memory
