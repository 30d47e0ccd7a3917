"""The elements that were asked for, with all that an export says of them."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..catalogue.names import name_of
from ..catalogue.regions import country, speed_unit
from ..errors import InputError
from ..files import file_name
from ..sources.tables.sign_codes import SignCodes
from ..store.layers import LAYERS, OF_CHANGES, OF_MAPS, OF_RECORDS, WITH_CROPS, Feature, crop_of
from ..store.selection import Selection
from ..types import REMOVED

_FIRST = ("id", "kind", "name", "label", "code")
_CLASHING = "roadcap_{}"


@dataclass(frozen=True)
class Options:
    photos: bool | None = None  # None: as is usual for the format
    crs: str | None = None
    region: str | None = None  # for signs that were mapped without one
    codes: Path | None = None
    semicolons: bool = False
    crops: bool = False


class Extract:
    """`photos` is the folder for each element's crop, if they are wanted."""

    def __init__(
        self,
        db: sqlite3.Connection,
        title: str,
        selection: Selection,
        options: Options,
        photos: Path | None = None,
    ) -> None:
        self.db, self.title, self.selection, self.options = db, title, selection, options
        self.count = 0
        role, own = db.execute("SELECT role, own_columns FROM roadcap_format").fetchone()
        self.own_columns: list[str] = json.loads(own or "[]")  # of an inventory
        self._taken = {name.lower() for name in self.own_columns}
        self._unused = OF_MAPS * (role == "survey") + OF_RECORDS * (not own)
        self._unused += (*OF_CHANGES, "photo_before") * (role != "changes")
        self._warnings: dict[str, None] = {}
        self._photos, self._codes = photos, SignCodes.read(options.codes)
        try:
            self._region = options.region and country(options.region)
        except ValueError as error:
            raise InputError(f"region {options.region}", "it isn't known", f"{error}.") from error

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def columns(self, layer: str) -> list[str]:
        own = LAYERS[layer].columns
        pictured = ["machine_label", "photo", "photo_before"] * (layer in WITH_CROPS)
        names = [*own, "name", *["code"] * (layer == "signs"), *pictured]
        rest = [name for name in names if name not in (*_FIRST, *self._unused)]
        return [name for name in _FIRST if name in names] + rest

    def title_of(self, name: str) -> str:
        """Beside an inventory's own columns, which keep their names."""
        while name in self._taken:
            name = _CLASHING.format(name)
        return name

    def with_record(self, has: Mapping[str, Any]) -> Mapping[str, Any]:
        """An inventory's own columns, and then these."""
        if not self.own_columns:
            return has
        ours = {self.title_of(name): value for name, value in has.items() if name != "record"}
        return dict(json.loads(has.get("record", "{}"))) | ours

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    def features(
        self, layers: Collection[str] = LAYERS, needs_place: bool = False
    ) -> Iterator[Feature]:
        """Layer by layer. Each is counted as written."""
        unplaced = 0
        for feature in self.selection.features(self.db, layers):
            if needs_place and feature.lon_lat is None:
                unplaced += 1
                continue
            self.count += 1
            yield self.described(feature)
        if unplaced:
            self.warn(
                f"{unplaced} with no position were left out. A .csv or .html export has them."
            )

    def described(self, feature: Feature) -> Feature:
        has: dict[str, Any] = dict(feature.properties)
        if feature.layer == "signs":
            region = has["region"] = has.get("region") or self._region
            has["unit"] = has.get("unit") or speed_unit(has.get("label"), region)
            has["code"] = self._codes.of(has.get("label"), region)
            if self.options.codes and not region:
                self.warn("Some signs have no region, and so no code. Add --region.")
        has |= {"name": name_of(has), "machine_label": feature.machine.get("label")}
        if self._photos and feature.layer in WITH_CROPS:
            if has.get("change") != REMOVED:
                has["photo"] = self._saved(self._photos, has["id"], before=False)
            if "change" in has:
                has["photo_before"] = self._saved(self._photos, has["id"], before=True)
        return replace(feature, properties={k: v for k, v in has.items() if v is not None})

    def _saved(self, folder: Path, key: str, before: bool) -> str | None:
        if not (crop := crop_of(self.db, key, before)):
            return None
        folder.mkdir(exist_ok=True)
        (folder / (name := f"{file_name(key)}{'-before' * before}.jpg")).write_bytes(crop)
        return f"{folder.name}/{name}"
