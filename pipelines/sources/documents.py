"""YAML files, checked against a schema, with errors that give the line and the key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from ..errors import InputError, did_you_mean, without_passwords
from ..settings import merged
from .text import read_text

MOST_MB = 1
MOST_VALUES = 50_000
MOST_DEPTH = 20
_PRIVATE_KEY = "zones"  # whose values are never repeated, since a message may be logged and sent
Key = tuple[str, ...]
Schema = TypeVar("Schema", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    origin: str
    values: dict[str, Any]
    lines: dict[Key, int] = field(default_factory=dict)

    def depth_of(self, key: Key) -> int:
        """How many of the key's leading parts are in this document."""
        inner: Any = self.values
        for depth, part in enumerate(key):
            if not isinstance(inner, dict) or part not in inner:
                return depth
            inner = inner[part]
        return len(key)


def read_document(path: Path, what: str, is_shipped: bool = False) -> Document:
    document = parse_document(read_text(path, what, MOST_MB), str(path), is_shipped)
    if not document.values:
        raise InputError(path, f"the {what} is empty", "Write lines of 'key: value' in it.")
    return document


def parse_document(text: str, origin: str, is_shipped: bool = False) -> Document:
    """A file that `is_shipped` goes to libyaml, which is faster but can't limit its nesting."""
    text = text.replace("\xa0", " ").expandtabs(4)
    try:
        is_fast = is_shipped and yaml.__with_libyaml__
        loader = yaml.CSafeLoader(text) if is_fast else _Loader(text, origin)
        if (root := loader.get_single_node()) is None:
            return Document(origin, {})
        if not isinstance(root, yaml.MappingNode):
            raise InputError(origin, "this isn't a set of keys", "Write lines of 'key: value'.")
        lines = list(islice(_lines(root, (), origin), MOST_VALUES + 1))
        if len(lines) > MOST_VALUES:
            raise InputError(origin, f"it has over {MOST_VALUES} values", "Check the file.")
        return Document(origin, loader.construct_document(root), dict(lines))
    except (yaml.YAMLError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        cause = f"this isn't valid YAML ({problem or str(error).splitlines()[0]})"
        remedy = "Write lines of 'key: value', indented with spaces."
        raise InputError(origin, cause, remedy, mark.line + 1 if mark else None) from error


class _Loader(yaml.SafeLoader):
    """It refuses deep nesting as it meets it, since the parser recurses."""

    def __init__(self, text: str, origin: str) -> None:
        super().__init__(text)
        self._origin, self._depth = origin, 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        if self._depth > MOST_DEPTH:
            raise _too_deep(self._origin, self.line + 1)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


def _too_deep(origin: str, line: int) -> InputError:
    return InputError(origin, f"it is nested over {MOST_DEPTH} deep", "Check the file.", line)


def _lines(node: yaml.Node, key: Key, origin: str) -> Iterator[tuple[Key, int]]:
    """Every value's line. Aliases are followed, so that what they expand to is counted."""
    if len(key) > MOST_DEPTH:
        raise _too_deep(origin, node.start_mark.line + 1)
    if isinstance(node, yaml.ScalarNode):
        return
    seen = set()
    for number, item in enumerate(node.value):
        name, value = item if isinstance(node, yaml.MappingNode) else (item, item)
        part = str(name.value if isinstance(name.value, str) and name is not value else number)
        if part in seen:
            cause = f"'{'.'.join((*key, part))}' is given twice"
            raise InputError(origin, cause, "Keep one.", name.start_mark.line + 1)
        seen.add(part)
        yield (*key, part), name.start_mark.line + 1
        yield from _lines(value, (*key, part), origin)


def validated(schema: type[Schema], layers: Sequence[Document]) -> Schema:
    """The layers merged, later over earlier. An error is laid at the layer that it came from."""
    values: dict[str, Any] = {}
    for layer in layers:
        values = merged(values, layer.values)
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes the right one go missing; the misspelling is the cause.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = tuple(map(str, problem["loc"]))
        raise blame(layers, key, *_worded(schema, key, problem)) from error


def blame(layers: Sequence[Document], key: Key, cause: str, remedy: str) -> InputError:
    layer = max(reversed(layers), key=lambda document: document.depth_of(key))
    return InputError(layer.origin, cause, remedy, layer.lines.get(key[: layer.depth_of(key)]))


def _worded(schema: type[BaseModel], key: Key, problem: Any) -> tuple[str, str]:
    name = ".".join(key)
    if problem["type"] == "extra_forbidden":
        return f"'{name}' isn't a known key", did_you_mean(key[-1], _keys_at(schema, key[:-1]))
    if problem["type"] == "missing":
        return f"'{name}' is missing", "Add it."
    advice = problem["msg"].removeprefix("Value error, ").replace("Input should", "It should")
    if problem["type"] in ("model_type", "dict_type"):
        advice = "It should be a set of keys"
    cause = f"'{name}' can't be {without_passwords(str(problem['input']))[:60]!r}"
    if not key or isinstance(problem["input"], dict) or _PRIVATE_KEY in key:
        cause = f"'{name}' can't be as it is given" if key else "its values don't agree"
    return cause, advice if advice[-1] in ".?" else f"{advice}."


def _keys_at(schema: Any, key: Key) -> list[str]:
    for part in key:
        fields = getattr(schema, "model_fields", None)
        schema = fields[part].annotation if fields else get_args(schema)[-1]
        if type(None) in get_args(schema):
            schema = get_args(schema)[0]
    return list(schema.model_fields)
