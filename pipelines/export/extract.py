"""The elements that were asked for, with all that an export says of them."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, get_args, get_type_hints

from ..catalogue.measures import SPEEDS, labelled_value, units_of
from ..catalogue.names import name_of
from ..catalogue.regions import country, speed_unit
from ..catalogue.standard_sizes import standard_size
from ..errors import InputError
from ..geometry.outlines import GEOMETRY_TYPES
from ..roads.referencing import Referencer, Tie
from ..roads.supports import supports_of
from ..sources.tables.centrelines import RoadsFile
from ..sources.tables.sign_codes import read_codes
from ..store.selection import Selection
from ..store.survey import Survey
from ..types import COLUMNS, LAYERS, ON_POSTS, PROPERTIES, REVIEWED, WITH_CROPS, Element, own_fields
from .photos import Photos
from .sheets import Row, Sheet, unique
from .units import Units

_FIRST = ("id", "kind", "name", "label", "code")
_CLASHING = "roadcap_{}"
_OF_SIGNS = {"standard_size": str, "mounting_height_m": float, "support": str}
_OF_TIES = {name: get_args(hint)[0] for name, hint in get_type_hints(Tie).items()}
_ONLY_OF_LINES = ("end_station_m", "end_milepost")
_ADDED = _OF_SIGNS | {"photo_setting": str} | _OF_TIES
_OTHER_COLUMNS = (
    "name",
    "code",
    "machine_label",
    "photo",
    "photo_before",
    "outline",
    "lat",
    "lon",
    "x",
    "y",
    "fid",
    "geom",
)
_ADDED_SINCE = 5
_BATCH = 2000
_POST_MARGIN_DEG = 0.001


@dataclass(frozen=True)
class Options:
    photos: bool | None = None  # With None, it is as is usual for the format.
    crs: str | None = None
    region: str | None = None  # for signs that were mapped without one
    codes: Path | None = None
    semicolons: bool = False
    crops: bool = False
    roads: RoadsFile | None = None
    units: Units = field(default_factory=Units)
    footage: Sequence[Path] = ()  # the folders in which to look for each sign's frame
    training: bool = False


class Feature(NamedTuple):
    """An element with what only an export adds to it."""

    element: Element
    name: str
    code: str | None = None
    photo: str | None = None
    photo_before: str | None = None
    added: Mapping[str, Any] = MappingProxyType({})

    def properties(self) -> dict[str, Any]:
        added = {
            "code": self.code,
            "name": self.name,
            "machine_label": self.element.machine.get("label"),
        }
        added |= {"photo": self.photo, "photo_before": self.photo_before, **self.added}
        stored = self.element.properties()
        stored.pop("fields", None)
        added |= {field_title(n): value for n, value in own_fields(self.element.fields).items()}
        return stored | {name: value for name, value in added.items() if value is not None}


@cache
def field_title(name: str) -> str:
    """An organisation's field gives way to a column of roadcap's, in any units."""
    ours = {*PROPERTIES, *_ADDED, *_OTHER_COLUMNS}
    ours |= {own for one in ours for own in Units.named("imperial").names(one)}
    return f"own_{name}" if name.lower() in ours else name


def since(column: str) -> float:
    """Returns a rank by which older columns come first."""
    if column in _ADDED:
        return _ADDED_SINCE + 0.5
    return PROPERTIES[column].since if column in PROPERTIES else 1


class Extract:
    """`photos` is the folder for each element's crop, if they are wanted."""

    def __init__(
        self,
        survey: Survey,
        selection: Selection,
        options: Options,
        photos: Path | None = None,
        referencer: Referencer | None = None,
    ) -> None:
        self.survey, self.selection, self.options = survey, selection, options
        self.title, self.count, self.referencer = survey.path.name, 0, referencer
        self._taken = {name.lower() for name in survey.own_columns}
        self._warnings = dict.fromkeys(referencer.warnings if referencer else ())
        self._photos = photos and Photos(survey, photos, options.footage, self.warn)
        self._codes, self._region = read_codes(options.codes), region_named(options.region)

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def columns(self, layer: str) -> list[str]:
        """Leaves out those that nothing in this kind of file can have. They are in metres."""
        role, is_audit = self.survey.role, bool(self.survey.own_columns)
        is_used = {"merge": role != "survey", "diff": role == "changes", "audit": is_audit}
        names = [name for name in COLUMNS[layer] if is_used.get(PROPERTIES[name].author, True)]
        names = [name for name in names if name != "fields"]
        names += ["name", *["code"] * (layer == "signs")]
        if layer in WITH_CROPS:
            names += ["machine_label", "photo", *["photo_before"] * (role == "changes")]
        if layer == "signs":
            names += [*_OF_SIGNS, *["photo_setting"] * bool(self.options.footage)]
        if self.referencer and layer in REVIEWED:
            names += [n for n in _OF_TIES if layer == "lines" or n not in _ONLY_OF_LINES]
        return [name for name in _FIRST if name in names] + [n for n in names if n not in _FIRST]

    def own_fields(self, layer: str) -> dict[str, type]:
        """Returns the columns of the organisation's fields, which follow `columns`."""
        found = self.survey.search.own_fields(layer) if layer in REVIEWED else {}
        return {field_title(name): kind for name, kind in found.items()}

    def sheet(self, layer: str) -> Sheet:
        """An inventory's own columns come after ours, as text."""
        columns = self.options.units.columns({name: _type_of(name) for name in self.columns(layer)})
        columns |= self.own_fields(layer)
        columns |= dict.fromkeys(self._own_titles.values() if layer == "signs" else (), str)
        rows = (
            Row(one.element.lon_lat, self.with_own_columns(one)) for one in self.features([layer])
        )
        return Sheet(layer, GEOMETRY_TYPES[layer], columns, rows)

    def title_of(self, name: str) -> str:
        """An inventory's own columns keep their names, so ours give way."""
        while name in self._taken:
            name = _CLASHING.format(name)
        return name

    def cells(self, feature: Feature) -> dict[str, Any]:
        return self.options.units.cells(feature.properties())

    def with_record(
        self, feature: Feature, more: Mapping[str, Any] = MappingProxyType({})
    ) -> Mapping[str, Any]:
        """Returns an inventory's own columns, and then ours."""
        cells = {**self.cells(feature), **more}
        if not self.survey.own_columns:
            return cells
        ours = {self.title_of(key): value for key, value in cells.items() if key != "record"}
        return record_of(feature.element) | ours

    def with_own_columns(self, feature: Feature) -> Mapping[str, Any]:
        """Returns ours under their own names, and then an inventory's, which give way."""
        theirs = record_of(feature.element).items()
        texts = {self._own_titles[key]: as_words(cell) for key, cell in theirs if cell is not None}
        return self.cells(feature) | texts

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    def has_any(self, layer: str) -> bool:
        return next(self.survey.layers.select(self.selection, [layer]), None) is not None

    def features(
        self, layers: Collection[str] = LAYERS, needs_place: bool = False
    ) -> Iterator[Feature]:
        """Goes layer by layer, and counts each as written."""
        unplaced, elements = 0, self.survey.layers.select(self.selection, layers)
        while batch := list(islice(elements, _BATCH if self.referencer else 100)):
            ties = self.referencer.ties(batch) if self.referencer else [None] * len(batch)
            for element, tie in zip(batch, ties, strict=True):
                if needs_place and element.lon_lat is None:
                    unplaced += 1
                    continue
                self.count += 1
                feature = self.described(element)
                added = self._of_sign(feature.element) if element.layer == "signs" else {}
                yield feature._replace(added=added | tie._asdict() if tie else added)
        if unplaced:
            self.warn(f"{unplaced} with no position were left out. Export .csv or .html for them.")

    def described(self, element: Element) -> Feature:
        code = None
        if element.layer == "signs":
            element = self._completed(element)
            code = self._codes.of(element.label, element.region, element.design)
            if self.options.codes and not element.region:
                self.warn("Some signs have no region, and so no code. Add --region.")
        crops = self._photos.crops(element) if self._photos else (None, None)
        return Feature(element, name_of(element), code, *crops)

    @cached_property
    def _own_titles(self) -> dict[str, str]:
        ours = [own for name in self.columns("signs") for own in self.options.units.names(name)]
        taken = {"fid", "geom", *ours, *self.own_fields("signs")}
        plain = {title: title.replace("\0", "") for title in self.survey.own_columns}
        return {t: unique(f"own_{n}" if n.lower() in taken else n, taken) for t, n in plain.items()}

    @cached_property
    def _supports(self) -> dict[str, str]:
        """Of the filters, only the box counts, so that a post has one id in every export."""
        if box := self.selection.bbox:
            west, south, east, north = box
            margin = _POST_MARGIN_DEG
            box = west - margin, south - margin, east + margin, north + margin
        signs = self.survey.layers.select(Selection(bbox=box), ["signs"])
        return supports_of(signs, self.survey.role == "map")

    def _of_sign(self, sign: Element) -> dict[str, Any]:
        added: dict[str, Any] = {"standard_size": standard_size(sign)}
        if sign.height_m is not None and sign.face_height_m:
            added["mounting_height_m"] = round(max(sign.height_m - sign.face_height_m / 2, 0), 2)
        is_placed = sign.lon_lat is not None and self.survey.role != "changes"
        if is_placed and sign.is_trusted and sign.kind in ON_POSTS:
            added["support"] = self._supports.get(sign.id, sign.id)
        return added | {"photo_setting": self._photos.setting(sign) if self._photos else None}

    def _completed(self, sign: Element) -> Element:
        """Adds what an older survey, or one with no region, lacks. Unties a plate with no sign."""
        region, unit = sign.region or self._region, sign.unit
        value = labelled_value(sign.label) or sign.value
        if value is not None and not unit and units_of(sign.label or "") is SPEEDS:
            unit = speed_unit(f"speed-limit-{value:.0f}", region)
        if sign.plate_of and not self.survey.layers.find(sign.plate_of, ["signs"]):
            sign = replace(sign, plate_of=None)
        if (region, value, unit) == (sign.region, sign.value, sign.unit):
            return sign
        return replace(sign, region=region, value=value, unit=unit)


def region_named(text: str | None) -> str | None:
    try:
        return country(text) if text else None
    except ValueError as error:
        raise InputError(f"region {text}", "it isn't known", f"{error}.") from error


def record_of(element: Element) -> dict[str, Any]:
    """Returns the cells of the inventory's row that it stands for."""
    return dict(json.loads(element.record)) if element.record else {}


def as_words(cell: Any) -> str:
    return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)


def _type_of(column: str) -> type:
    declared: type = PROPERTIES[column].type if column in PROPERTIES else _ADDED.get(column, str)
    return declared if declared in (int, float) else str
