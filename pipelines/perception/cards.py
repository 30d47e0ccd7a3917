"""A model's card: all that the pipeline needs to know to use it."""

import hashlib
import os
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from ...engine import Model
from ...engine.graph.formats.onnx_file import metadata
from ...engine.pixels import Pixels
from ...engine.protection import read_key
from ..errors import InputError, did_you_mean, require_file
from ..mapping.surface.mosaic import CHANNELS
from ..settings import OneOrMore, Section
from ..sources.documents import Document, blame, read_document, validated
from ..sources.text import fraction
from ..types import AREA_KINDS, LINE_KINDS, kind_named
from .heads import HEADS, Form, head_names

CLASSIFIER = "classifier"  # This head reads crops, and the next the road from above.
FROM_ABOVE = "markings"
TEXT_HEADS = ("text_lines", "text")  # One finds a crop's lines of text, and the other spells them.
_MODEL_SUFFIXES = (".tflite", ".onnx", ".xml", ".mnn", ".param")
_OWN_KINDS = {"track", "gap", "lane_line", "road_edge"}  # that roadcap makes from other things
_Side = Annotated[int, Field(ge=8, le=8192)]
_Layout = Literal["nhwc", "nchw"]
_Number = Annotated[float, BeforeValidator(lambda v: fraction(v) if isinstance(v, str) else v)]
_PerChannel = Annotated[list[_Number], OneOrMore]


class Input(Section):
    """One picture. The model says of which type."""

    name: str
    width: _Side
    height: _Side
    layout: _Layout = "nhwc"
    colour: Literal["bgr", "rgb", "grey"] = "bgr"
    mean: _PerChannel = [0.0]  # value = (level - mean) * scale
    scale: _PerChannel = [1.0]
    fit: Literal["pad", "fill"] = "pad"  # a frame of another shape
    pad: Annotated[int, Field(ge=0, le=255)] = 0
    multiple: _Side | None = None  # the model takes any sides that are multiples of this
    margin: Annotated[float, Field(ge=0, le=2)] = 0.0  # round a crop, as a share of its box
    stretch: bool = False  # a crop's levels are stretched to fill 0 to 255
    pixel_m: Annotated[float, Field(ge=0.02, le=0.2)] = 0.0625  # of a patch from above
    channels: Annotated[list[str], Field(min_length=1, max_length=16)] | None = None  # likewise

    @field_validator("mean", "scale")
    @classmethod
    def _one_or_three(cls, values: list[float]) -> list[float]:
        if len(values) not in (1, 3):
            raise ValueError("Give one number, or one for each of three channels")
        return values

    @field_validator("channels")
    @classmethod
    def _of_the_mosaic(cls, channels: list[str] | None) -> list[str] | None:
        for name in (name for name in channels or () if name not in (*CHANNELS, "zero")):
            raise ValueError(f"The mosaic has no '{name}'. {did_you_mean(name, CHANNELS)}")
        return channels

    @property
    def pixels(self) -> Pixels:
        return Pixels(self.colour == "rgb", tuple(self.mean), tuple(self.scale))

    def shape(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        (width, height), channels = size, 1 if self.colour == "grey" else 3
        channels = len(self.channels) if self.channels else channels
        is_nhwc = self.layout == "nhwc"
        return (1, height, width, channels) if is_nhwc else (1, channels, height, width)


class Branch(Section):
    head: str
    outputs: Annotated[list[str], OneOrMore]
    labels: Any  # a list of every class, or some by their numbers
    layout: _Layout | None = None  # None: as the input's
    elements: dict[str, Form] = {}  # by label
    options: dict[str, Any] = {}  # for the head
    kind: str = "sign"  # of the boxes that a classifier names
    checks: list[str] = []  # other kinds of box, which a classifier confirms by a label of each

    @field_validator("head")
    @classmethod
    def _known(cls, head: str) -> str:
        own = (CLASSIFIER, FROM_ABOVE, *TEXT_HEADS)
        if head not in (*HEADS, *own) and head not in (known := [*head_names(), *own]):
            raise ValueError(did_you_mean(head, known))
        return head

    @field_validator("labels")
    @classmethod
    def _named(cls, labels: Any, info: ValidationInfo) -> Any:
        if not labels or not isinstance(labels, list | dict) or not _numbers_only(labels):
            raise ValueError("List every class, or give some by number, as {9: traffic_light}")
        kinds = _kinds(labels)
        if not all(kinds):
            raise ValueError("Give each class a name")
        if info.data.get("head") == FROM_ABOVE:
            pairs = enumerate(labels) if isinstance(labels, list) else labels.items()
            if {(int(at), str(kind)) for at, kind in pairs} - {*enumerate(LINE_KINDS + AREA_KINDS)}:
                raise ValueError(
                    f"Give these, or some by number: {', '.join(LINE_KINDS + AREA_KINDS)}"
                )
        elif info.data.get("head") != CLASSIFIER and (taken := set(kinds) & _OWN_KINDS):
            raise ValueError(f"roadcap draws each {min(taken)} itself: label road and paint")
        return labels

    @field_validator("elements")
    @classmethod
    def _labelled(cls, elements: dict[str, Form], info: ValidationInfo) -> dict[str, Form]:
        known, head = _kinds(info.data.get("labels", list(elements))), info.data.get("head")
        for label, form in elements.items():
            if kind_named(label) not in known:
                raise ValueError(f"'{label}' isn't one of the labels. {did_you_mean(label, known)}")
            if form.shape == "line" and head in HEADS and head != "segmentation":
                raise ValueError("A line needs a segmentation head")
            if kind_named(label) in ("road", "paint"):
                raise ValueError(f"'{label}' has a meaning of its own. Give the class another name")
        return {kind_named(label): form for label, form in elements.items()}

    @field_validator("checks")
    @classmethod
    def _checked_by_label(cls, kinds: list[str], info: ValidationInfo) -> list[str]:
        labels = info.data.get("labels", kinds)
        names = list(map(str, labels.values() if isinstance(labels, dict) else labels))
        for kind in kinds:
            if kind not in names:
                raise ValueError(f"'{kind}' isn't one of the labels. {did_you_mean(kind, names)}")
        return kinds

    @property
    def numbered(self) -> dict[int, str]:
        """A classifier's labels are names, and any other's are kinds of element."""
        pairs = enumerate(self.labels) if self.classes else self.labels.items()
        spelt = str if self.head == CLASSIFIER else kind_named
        return {int(number): spelt(str(name)) for number, name in pairs}

    def kinds(self, on_road: bool) -> set[str]:
        """Returns the kinds of element that come of it. Some need a mapper of the road."""
        labels = set(self.numbered.values())
        lying = {name for name, form in self.elements.items() if form.flat or form.shape != "point"}
        found = set(self.elements) if self.head == "segmentation" else labels - {"road", "paint"}
        return found if on_road else found - lying

    @property
    def shows_road(self) -> bool:
        return bool({"road", "paint"} & {*self.numbered.values()})

    @property
    def classes(self) -> int | None:
        return len(self.labels) if isinstance(self.labels, list) else None


def _numbers_only(labels: list[Any] | dict[Any, Any]) -> bool:
    return isinstance(labels, list) or all(str(number).isdecimal() for number in labels)


def _kinds(labels: list[Any] | dict[Any, Any]) -> list[str]:
    """Empty for what is no name."""
    names = labels.values() if isinstance(labels, dict) else labels
    return [kind_named(str(name)) if isinstance(name, str | int) else "" for name in names]


class Card(Section):
    file: str
    package: str | None = None  # The file is in this installed package, and not beside the card.
    sha256: str | None = None
    cipher: str | None = None  # one that isn't roadcap's own
    description: str = ""
    input: Input
    branches: Annotated[dict[str, Branch], Field(min_length=1)]
    families: dict[str, list[str]] = {}  # a classifier's labels, by the convention that has them
    training: Any = None
    scores: Any = None
    weaknesses: Any = None

    @field_validator("families")
    @classmethod
    def _of_labels(cls, families: dict[str, list[str]], info: ValidationInfo) -> Any:
        if "branches" not in info.data:  # they have an error of their own
            return families
        known = [name for b in info.data["branches"].values() for name in b.numbered.values()]
        for label in (label for labels in families.values() for label in labels):
            if label not in known:
                raise ValueError(f"'{label}' isn't one of the labels. {did_you_mean(label, known)}")
        return families

    @property
    def names_crops(self) -> bool:
        return any(branch.head == CLASSIFIER for branch in self.branches.values())

    @property
    def reads_text(self) -> bool:
        return any(branch.head in TEXT_HEADS for branch in self.branches.values())

    @property
    def is_from_above(self) -> bool:
        return any(branch.head == FROM_ABOVE for branch in self.branches.values())


class CardedModel:
    """A card, and the model that it describes. `file` stands in for the card's own."""

    def __init__(self, name_or_path: str, file: str | None = None, key_file: str | None = None):
        self.card, self._document = read_card(name_or_path)
        path = Path(self._document.origin)
        self.path = user_path(file) if file else self._folder() / self.card.file
        require_file(self.path, "model file")
        self.sha256 = hashlib.sha256(self.path.read_bytes()).hexdigest()
        if not file and self.card.sha256 not in (None, self.sha256):
            cause = f"the model is damaged, or isn't the one that {path.name} describes"
            raise InputError(self.path, cause, "Copy it again, or put its new sha256 in the card.")
        key = read_key(user_path(key_file)) if key_file else None
        self.model = Model.load(self.path, key=key, cipher=self.card.cipher)

    def characters(self) -> list[str]:
        """Returns those that a text model spells with, which its ONNX file lists."""
        with self.model.opened() as source:
            listed = metadata(source.content).get("character") if source.format == "onnx" else None
        if not listed:
            remedy = "Give an .onnx with a line for each, under 'character' in its metadata."
            raise self.mismatch("file", "the model doesn't list its characters", remedy)
        return listed.splitlines()

    def _folder(self) -> Path:
        if not (package := self.card.package):
            return Path(self._document.origin).parent
        spec = find_spec(package) if package.isidentifier() else None  # It imports nothing.
        if not (spec and spec.origin):
            raise self.mismatch("package", f"{package} isn't installed", "Install it with pip.")
        return Path(spec.origin).parent

    def mismatch(self, key: str, cause: str, remedy: str) -> InputError:
        """An error at the card's line for a dotted key."""
        return blame([self._document], tuple(key.split(".")), cause, remedy)


def read_card(name_or_path: str) -> tuple[Card, Document]:
    is_shipped = not is_path(name_or_path)
    document = read_document(_locate(name_or_path), "model card", is_shipped)
    return validated(Card, [document]), document


def shipped_folder() -> Path:
    return Path(str(files("roadcap.models")))


def shipped_cards() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder().glob("*.yaml"))}


def is_path(name_or_path: str) -> bool:
    return Path(name_or_path).name != name_or_path or bool(Path(name_or_path).suffix)


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib's raises for an unknown user


def _locate(name_or_path: str) -> Path:
    if name_or_path.lower().endswith(_MODEL_SUFFIXES):
        raise InputError(name_or_path, "this is a model, not its card", "Give the card's .yaml.")
    if is_path(name_or_path):
        return user_path(name_or_path)
    if name_or_path not in (shipped := shipped_cards()):
        remedy = f"{did_you_mean(name_or_path, shipped)} For your own model, give its card's path."
        raise InputError(f"card: {name_or_path}", "no shipped model has this name", remedy)
    return shipped[name_or_path]
