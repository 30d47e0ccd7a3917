"""A model's card: all that the pipeline needs to know to use it."""

import hashlib
import os
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from ...engine import Model
from ..errors import InputError, did_you_mean, require_file
from ..settings import Section
from ..sources.documents import Document, blame, read_document, validated
from .heads import HEADS

CLASSIFIER = "classifier"  # the one head that reads crops, not frames
_Side = Annotated[int, Field(ge=8, le=8192)]


class Input(Section):
    """One uint8 BGR picture, 1 x height x width x 3."""

    name: str
    width: _Side
    height: _Side
    multiple: _Side | None = None  # the model takes any sides that are multiples of this
    margin: Annotated[float, Field(ge=0, le=2)] = 0.0  # round a crop, as a share of its box
    stretch: bool = False  # a crop's levels are stretched to fill 0 to 255


class Branch(Section):
    head: str
    outputs: Annotated[list[str], Field(min_length=1)]
    labels: Annotated[list[str], Field(min_length=1)]
    kind: str = "sign"  # of the boxes that a classifier names

    @field_validator("head")
    @classmethod
    def _known(cls, head: str) -> str:
        if head not in (known := [*HEADS, CLASSIFIER]):
            raise ValueError(did_you_mean(head, known))
        return head


class Card(Section):
    file: str
    sha256: str | None = None
    description: str = ""
    input: Input
    branches: Annotated[dict[str, Branch], Field(min_length=1)]
    training: Any = None
    scores: Any = None


class CardedModel:
    """A card, and the model that it describes."""

    def __init__(self, name_or_path: str) -> None:
        self.card, self._document = read_card(name_or_path)
        path = Path(self._document.origin)
        weights = path.parent / self.card.file
        require_file(weights, "model file")
        self.sha256 = hashlib.sha256(weights.read_bytes()).hexdigest()
        if self.card.sha256 not in (None, self.sha256):
            cause = f"the model is damaged, or isn't the one that {path.name} describes"
            raise InputError(weights, cause, "Copy it again, or put its new sha256 in the card.")
        self.model = Model.load(weights)

    @property
    def names_crops(self) -> bool:
        return any(branch.head == CLASSIFIER for branch in self.card.branches.values())

    def mismatch(self, key: str, cause: str, remedy: str) -> InputError:
        """An error at the card's line for a dotted key."""
        return blame([self._document], tuple(key.split(".")), cause, remedy)


def read_card(name_or_path: str) -> tuple[Card, Document]:
    document = read_document(_locate(name_or_path), "model card")
    return validated(Card, [document]), document


def shipped_folder() -> Path:
    return Path(str(files("roadcap.models")))


def is_path(name_or_path: str) -> bool:
    return Path(name_or_path).name != name_or_path or bool(Path(name_or_path).suffix)


def card_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib's raises for an unknown user


def _locate(name_or_path: str) -> Path:
    if name_or_path.lower().endswith(".tflite"):
        raise InputError(name_or_path, "this is a model, not its card", "Give the card's .yaml.")
    if is_path(name_or_path):
        return card_path(name_or_path)
    shipped = {path.stem: path for path in sorted(shipped_folder().glob("*.yaml"))}
    if name_or_path not in shipped:
        remedy = f"{did_you_mean(name_or_path, shipped)} For your own model, give its card's path."
        raise InputError(f"card: {name_or_path}", "no shipped model has this name", remedy)
    return shipped[name_or_path]
