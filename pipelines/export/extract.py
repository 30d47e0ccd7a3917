"""The elements that were asked for, with all that an export says of them."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..catalogue.measures import SPEEDS, labelled_value, units_of
from ..catalogue.names import name_of
from ..catalogue.regions import country, speed_unit
from ..errors import InputError
from ..files import file_name
from ..sources.tables.sign_codes import read_codes
from ..store.selection import Selection
from ..store.survey import Survey
from ..types import COLUMNS, LAYERS, PROPERTIES, WITH_CROPS, Change, Element

_FIRST = ("id", "kind", "name", "label", "code")
_CLASHING = "roadcap_{}"


@dataclass(frozen=True)
class Options:
    photos: bool | None = None  # With None, it is as is usual for the format.
    crs: str | None = None
    region: str | None = None  # for signs that were mapped without one
    codes: Path | None = None
    semicolons: bool = False
    crops: bool = False


class Feature(NamedTuple):
    """An element with what only an export adds to it."""

    element: Element
    name: str
    code: str | None = None
    photo: str | None = None
    photo_before: str | None = None

    def properties(self) -> dict[str, Any]:
        added = {
            "code": self.code,
            "name": self.name,
            "machine_label": self.element.machine.get("label"),
        }
        added |= {"photo": self.photo, "photo_before": self.photo_before}
        return self.element.properties() | {n: v for n, v in added.items() if v is not None}


def type_of(column: str) -> type:
    declared: type = PROPERTIES[column].type if column in PROPERTIES else str
    return declared if declared in (int, float) else str


class Extract:
    """`photos` is the folder for each element's crop, if they are wanted."""

    def __init__(
        self, survey: Survey, selection: Selection, options: Options, photos: Path | None = None
    ) -> None:
        self.survey, self.selection, self.options = survey, selection, options
        self.title, self.count = survey.path.name, 0
        self._taken = {name.lower() for name in survey.own_columns}
        self._warnings: dict[str, None] = {}
        self._photos, self._codes = photos, read_codes(options.codes)
        try:
            self._region = options.region and country(options.region)
        except ValueError as error:
            raise InputError(f"region {options.region}", "it isn't known", f"{error}.") from error

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def columns(self, layer: str) -> list[str]:
        """Leaves out those that nothing in this kind of file can have."""
        role, is_audit = self.survey.role, bool(self.survey.own_columns)
        is_used = {"merge": role != "survey", "diff": role == "changes", "audit": is_audit}
        names = [name for name in COLUMNS[layer] if is_used.get(PROPERTIES[name].author, True)]
        names += ["name", *["code"] * (layer == "signs")]
        if layer in WITH_CROPS:
            names += ["machine_label", "photo", *["photo_before"] * (role == "changes")]
        return [name for name in _FIRST if name in names] + [n for n in names if n not in _FIRST]

    def title_of(self, name: str) -> str:
        """An inventory's own columns keep their names, so ours give way."""
        while name in self._taken:
            name = _CLASHING.format(name)
        return name

    def with_record(self, properties: Mapping[str, Any]) -> Mapping[str, Any]:
        """Returns an inventory's own columns, and then these."""
        if not self.survey.own_columns:
            return properties
        ours = {self.title_of(key): value for key, value in properties.items() if key != "record"}
        return dict(json.loads(properties.get("record", "{}"))) | ours

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    def features(
        self, layers: Collection[str] = LAYERS, needs_place: bool = False
    ) -> Iterator[Feature]:
        """Goes layer by layer, and counts each as written."""
        unplaced = 0
        for element in self.survey.layers.select(self.selection, layers):
            if needs_place and element.lon_lat is None:
                unplaced += 1
                continue
            self.count += 1
            yield self.described(element)
        if unplaced:
            self.warn(f"{unplaced} with no position were left out. Export .csv or .html for them.")

    def described(self, element: Element) -> Feature:
        code = photo = before = None
        if element.layer == "signs":
            element = self._completed(element)
            code = self._codes.of(element.label, element.region, element.design)
            if self.options.codes and not element.region:
                self.warn("Some signs have no region, and so no code. Add --region.")
        if self._photos and element.layer in WITH_CROPS:
            if element.change is not Change.REMOVED:
                photo = self._saved(self._photos, element.id, before=False)
            if element.change:
                before = self._saved(self._photos, element.id, before=True)
        return Feature(element, name_of(element), code, photo, before)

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

    def _saved(self, folder: Path, key: str, before: bool) -> str | None:
        if not (crop := self.survey.layers.crop(key, before)):
            return None
        folder.mkdir(exist_ok=True)
        (folder / (name := f"{file_name(key)}{'-before' * before}.jpg")).write_bytes(crop)
        return f"{folder.name}/{name}"
