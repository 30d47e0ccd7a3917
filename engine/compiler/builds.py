"""A built model is three files: a library, its packed weights, and a label that joins them.

The label and the weights are named after the graph. The library is named after its C, so models
that differ only in their weights share one. Each file ends with its own checksum, since a library
that a power cut has damaged would bring the process down.
"""

import hashlib
import json
import mmap
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..graph import Graph
from ..system import mapped
from .building import Compiler
from .compiling import Compiled
from .targets import Target
from .writing import sources

_NAME = "built"  # of the model in a library, unless its user names it
_SEAL_BYTES = 32
_MOST_CACHED_BYTES = 500e6


@dataclass(frozen=True)
class Label:
    library: str
    compiler: str
    inputs: list[str]  # in the library's order
    outputs: list[str]
    name: str = _NAME  # in C


@dataclass(frozen=True)
class Shelf:
    """Where one graph's files for one target are, or would be."""

    folder: Path
    digest: str
    target: Target

    @property
    def label_path(self) -> Path:
        return self.folder / f"{self.digest}-{self.target.name}.label"

    @property
    def weights_path(self) -> Path:
        return self.label_path.with_suffix(".weights")

    def label(self) -> Label | None:
        """If its library is whole too."""
        if content := unsealed(self.label_path):
            label = Label(**json.loads(content))
            if opened(self.folder / label.library):
                return label
        return None

    def built(
        self, model: Compiled, compiler: Compiler, with_weights: bool, name: str | None = None
    ) -> tuple[Label, dict[str, bytes]]:
        """And the files that the shelf needs for it, the label's last."""
        graph, code = model.graph, sources(model, name or _NAME, with_weights=False)
        stem = hashlib.sha256(repr((code, compiler.identity)).encode()).hexdigest()[:32]
        library = f"{name}-{stem}.so" if name else f"{stem}.so"
        ends = list(graph.inputs), list(graph.outputs)
        label = Label(library, compiler.identity, *ends, name or _NAME)
        files = {self.weights_path.name: sealed(model.weights.content)} if with_weights else {}
        if name or not opened(self.folder / library):
            files[library] = sealed(compiler.library(code, self.target))
        if name:  # A C program can then link to it too.
            files |= {header: code[header].encode() for header in ("roadcap.h", f"{name}.h")}
        files[self.label_path.name] = sealed(json.dumps(asdict(label)).encode())
        return label, files


def keep(folder: Path, files: dict[str, bytes]) -> None:
    """Each appears whole or not at all, so processes may build the same model at once."""
    folder.mkdir(parents=True, exist_ok=True)
    _prune(folder)
    for name, content in files.items():
        part = folder / f"{name}.{os.getpid()}.{threading.get_ident()}"
        try:
            part.write_bytes(content)
            part.replace(folder / name)
        finally:
            part.unlink(missing_ok=True)


def sealed(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()


def opened(path: Path) -> mmap.mmap | None:
    """The sealed file, unless it is missing or damaged."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        content = mapped(file)
        if hashlib.sha256(memoryview(content)[:-_SEAL_BYTES]).digest() == content[-_SEAL_BYTES:]:
            with suppress(OSError):  # for pruning, since a box's disk is often mounted noatime
                os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
            return content
    return None


def unsealed(path: Path) -> bytes | None:
    return content[:-_SEAL_BYTES] if (content := opened(path)) else None


def digest(graph: Graph) -> str:
    """Of all that decides a build, this release's compiler included."""
    found = hashlib.sha256(own_digest())
    for part in _parts(graph):
        found.update(part if isinstance(part, memoryview) else f"{part!r};".encode())
    return found.hexdigest()[:32]


def _parts(graph: Graph) -> Iterator[object]:
    yield sorted(graph.inputs), sorted(graph.outputs)
    for operator in graph.operators:
        options = {key: np.asarray(value).tolist() for key, value in operator.options.items()}
        yield operator.kind, operator.inputs, operator.outputs, options
    for name, tensor in sorted(graph.tensors.items()):
        yield name, tensor.shape, tensor.dtype.name
        if steps := tensor.quantisation:
            yield steps.scale.tolist(), steps.zero_point.tolist(), steps.axis
        if tensor.data is not None:
            yield np.ascontiguousarray(tensor.data).reshape(-1).view(np.uint8).data


@cache
def own_digest() -> bytes:
    found = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.suffix in (".py", ".h", ".c"):
            found.update(path.read_bytes())
    return found.digest()


def _prune(folder: Path) -> None:
    """The files that were read longest ago go first. A process that has one open keeps it."""
    with suppress(OSError):
        files = [(path.stat(), path) for path in folder.iterdir()]
        total = 0
        for facts, path in sorted(files, key=lambda file: -file[0].st_atime):
            if (total := total + facts.st_size) > _MOST_CACHED_BYTES:
                path.unlink()
