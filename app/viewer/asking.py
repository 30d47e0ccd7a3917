"""Reads what a request gives."""

import math
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...pipelines.errors import InputError
from ..web import Request

Answer = dict[str, Any]
_Body = TypeVar("_Body", bound=BaseModel)


def number(asked: Request, name: str, most: float, least: float = 0) -> float:
    try:
        value = float(asked.value(name) or 0)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise InputError(name, "this is out of range", f"Give a number from {least} to {most}.")
    return value


def body(shape: type[_Body], asked: Request) -> _Body:
    try:
        return shape.model_validate_json(asked.body or b"")
    except ValidationError as error:
        first = error.errors()[0]
        names = [part for part in first["loc"] if isinstance(part, str) and "[" not in part]
        name = names[names.index("changes") + 1 :] if "changes" in names else names
        raise InputError(
            name[0] if name else "the request", "it can't be so", f"{first['msg']}."
        ) from error
