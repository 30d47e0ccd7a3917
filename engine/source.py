"""A model's plain content, and its format, which is told from that content."""

import hashlib
import mmap
import os
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from .errors import ModelError, NoGraphError
from .graph import Graph, Shape
from .graph.formats import ncnn, onnx_file, tflite
from .system import drop_pages

Content = bytes | mmap.mmap
FORMATS = {
    "tflite": ".tflite",
    "onnx": ".onnx",
    "openvino": "OpenVINO .xml",
    "mnn": ".mnn",
    "ncnn": "ncnn .param",
}
_TWO_FILES = ("openvino", "ncnn")  # their weights are in a .bin of their own
_PAIR = b"RCAPPAIR"


@dataclass(frozen=True, eq=False)
class Source:
    format: str
    content: Content
    weights: Content | None = None
    path: Path | None = None  # of a file that a runtime may read as it is
    protected: bool = False  # it was decrypted, and must stay off the disk

    @classmethod
    def of(
        cls,
        content: Content,
        weights: Content | None = None,
        path: Path | None = None,
        protected: bool = False,
    ) -> "Source":
        if content[: len(_PAIR)] == _PAIR:
            start = len(_PAIR) + 8
            end = start + int.from_bytes(content[len(_PAIR) : start], "little")
            content, weights, path = content[start:end], content[end:], None
        if (found := _format_of(content)) is None:
            raise ModelError(f"not a {', '.join(FORMATS.values())} model. Check the file")
        if found == "onnx" and path is None and onnx_file.has_weights_apart(content):
            raise ModelError("its weights are in another file. Load it by its path")
        if found in _TWO_FILES and weights is None:
            if path is None:
                raise ModelError("its weights are in a .bin file. Give those bytes as `weights`")
            try:
                weights = mapped(path.with_suffix(".bin"))
            except ModelError as error:
                raise ModelError(
                    f"its weights, {path.with_suffix('.bin').name}: {error}"
                ) from error
        return cls(found, content, weights, path, protected)

    def packed(self) -> bytes:
        """As one run of bytes, which `of` reads back."""
        if self.format == "onnx":
            return onnx_file.whole(self.content, self.path)
        if self.weights is None:
            return bytes(self.content)
        return b"".join(
            [_PAIR, len(self.content).to_bytes(8, "little"), self.content, self.weights]
        )

    def graph(self, input_shapes: Mapping[str, Shape] = MappingProxyType({})) -> Graph:
        """`input_shapes` fixes those that an .onnx leaves open. The graph keeps any others."""
        if self.format == "onnx":
            from .graph.formats import onnx_reading  # noqa: PLC0415 - It imports onnx.

            return onnx_reading.read(self.packed(), input_shapes)
        if self.format != "tflite":
            raise NoGraphError(f"its format is {FORMATS[self.format]}, not .tflite or .onnx")
        return tflite.read(self.content)

    @property
    def nbytes(self) -> int:
        return len(self.content) + len(self.weights or b"")

    def sha256(self) -> str:
        digest = hashlib.sha256(self.content)
        digest.update(self.weights or b"")
        self.release()
        return digest.hexdigest()

    def release(self) -> None:
        drop_pages(self.content)
        drop_pages(self.weights)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path:
            return _from_file, (self.path,)
        return Source.of, (self.packed(), None, None, self.protected)


class _Mapped(mmap.mmap):
    path: Path
    stat: os.stat_result


def check_unchanged(*contents: Content | None) -> None:
    """Reading a mapped file that was overwritten gives another model, or kills the process."""
    for content in (one for one in contents if isinstance(one, _Mapped)):
        with suppress(OSError):  # one that was deleted or moved away is still whole
            then, now = content.stat, content.path.stat()
            changed = (then.st_size, then.st_mtime_ns) != (now.st_size, now.st_mtime_ns)
            if changed and os.path.samestat(then, now):
                raise ModelError("the file was overwritten after it was loaded. Load it again")


def mapped(path: Path) -> mmap.mmap:
    try:
        with path.open("rb") as file:
            content = _Mapped(file.fileno(), 0, access=mmap.ACCESS_READ)
            content.path, content.stat = path.resolve(), os.fstat(file.fileno())
            return content
    except OSError as error:
        raise ModelError(f"{error.strerror}. Check the model's path") from error
    except ValueError as error:
        raise ModelError("the model file is empty. Copy it again") from error


def _from_file(path: Path) -> Source:
    return Source.of(mapped(path), path=path)


def _format_of(content: Content) -> str | None:
    head = content[:256].removeprefix(b"\xef\xbb\xbf").lstrip()
    if content[4:8] == tflite.IDENTIFIER:
        return "tflite"
    if head.startswith(ncnn.MAGIC.encode()):
        return "ncnn"
    if head.startswith((b"<?xml", b"<net")) and b"<net" in head:
        return "openvino"
    if onnx_file.is_onnx(content):
        return "onnx"
    return "mnn" if _is_mnn(content) else None


def _is_mnn(content: Content) -> bool:
    """A flatbuffer with no identifier, whose root has operators and tensor names.

    MNN reads one without checking it. What was written first lies at the very end, so a file that
    is cut short has a field that points outside it.
    """
    try:
        (root,) = struct.unpack_from("<I", content)
        table = root - struct.unpack_from("<i", content, root)[0]
        size, _, *fields = struct.unpack_from("<10H", content, table)
    except struct.error:
        return False
    purpose, _, _, operators, _, _, _, names = fields
    if not (4 <= table < root <= 64 and size == root - table and operators and names):
        return False
    try:
        for field in filter(None, (names, operators, purpose)):
            start = root + field + struct.unpack_from("<I", content, root + field)[0]
            (count,) = struct.unpack_from("<I", content, start)
            struct.unpack_from("B", content, start + 4 + count)
    except struct.error as error:
        raise ModelError("the file is cut short or damaged. Copy or export it again") from error
    return True
