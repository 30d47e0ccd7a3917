"""Someone else's .onnx file. The onnx package is imported only where the file must be parsed."""

from collections.abc import Iterator
from importlib import import_module
from mmap import mmap
from pathlib import Path
from typing import Any

from ...errors import ModelError, briefly

_LAST_IR_VERSION = 64  # ONNX is at 13
_NAMES_A_FILE = b"\n\x08location"  # the key under which a tensor names the file that holds it
_METADATA = 14  # It is the number of a model's metadata_props.
_VARINT, _SIZED = 0, 2  # protobuf's wire types. The top of a model has no others


def is_onnx(content: bytes | mmap) -> bool:
    """A protobuf whose first field is its version. Raises if its fields don't fill the file."""
    if not (content[:1] == b"\x08" and len(content) > 8 and 0 < content[1] < _LAST_IR_VERSION):
        return False
    for _ in _fields(content):
        pass
    return True


def metadata(content: bytes | mmap) -> dict[str, str]:
    entries = (bytes(content[at]) for number, at in _fields(content) if number == _METADATA)
    pairs = ({number: entry[at].decode() for number, at in _fields(entry)} for entry in entries)
    return {pair.get(1, ""): pair.get(2, "") for pair in pairs}


def has_weights_apart(content: bytes | mmap) -> bool:
    if content.find(_NAMES_A_FILE, 0) < 0:
        return False
    model = _library().load_model_from_string(bytes(content))
    del model.metadata_props[:]  # which may use that key too
    return _NAMES_A_FILE in model.SerializeToString()


def whole(content: bytes | mmap, path: Path | None) -> bytes:
    """With any weights that lie beside it taken in."""
    if path is None or not has_weights_apart(content):
        return bytes(content)
    library = _library()
    try:
        return bytes(library.load_model(path, "protobuf").SerializeToString())
    except (OSError, ValueError, library.checker.ValidationError) as error:
        cause = f"its weights can't be read ({briefly(error)})"
        raise ModelError(f"{cause}. Put their file beside it") from error


def ends(content: bytes) -> tuple[list[str], list[str]]:
    """The names of its inputs and outputs. Old exporters list the weights as inputs too."""
    graph = _library().load_model_from_string(content).graph
    weights = {constant.name for constant in graph.initializer}
    return [e.name for e in graph.input if e.name not in weights], [e.name for e in graph.output]


def _fields(content: bytes | mmap) -> Iterator[tuple[int, slice]]:
    """Yields each field's number, and where its bytes lie."""
    at = 0
    while at < len(content):
        key, at = _varint(content, at)
        size, start = _varint(content, at)
        at = start + (size if key % 8 == _SIZED else 0)
        if at > len(content) or key % 8 not in (_VARINT, _SIZED) or key < 8:
            raise ModelError("the file is cut short or damaged. Copy or export it again")
        yield key // 8, slice(start, at)


def _library() -> Any:
    try:
        return import_module("onnx")
    except ImportError as error:
        raise ModelError('onnx isn\'t installed. Add it: pip install ".[onnxruntime]"') from error


def _varint(content: bytes | mmap, start: int) -> tuple[int, int]:
    """Its value and its end, which is past the content's if it is cut short."""
    value = 0
    for count, byte in enumerate(content[start : start + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    return value, len(content) + 1
