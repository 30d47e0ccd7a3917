"""The nodes of an OpenStreetMap extract that are signs or lights. Ways aren't read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ....catalogue.osm_tags import LIMIT_KEYS
from ..osm import read_osm
from .records import Reading, Record, bearing, measure_in

_KEYS = ("traffic_sign", "traffic_sign:forward", "traffic_sign:backward")
_HIGHWAYS = {"stop": "stop", "give_way": "give_way", "traffic_signals": "traffic_light"}


def read(reading: Reading) -> Iterator[Record]:
    for node in read_osm(reading.path, "node", ("highway", *_KEYS)):
        yield from _records(reading, node.id, node.lon_lat, node.tags)


def _records(
    reading: Reading, key: str, point: tuple[Any, ...], tags: dict[str, str]
) -> Iterator[Record]:
    """One, or none. A node may name several signs, as DE:274-30,1001-30."""
    written = ";".join(tags[name] for name in _KEYS if tags.get(name, "no") not in ("no", "none"))
    highway = _HIGHWAYS.get(tags.get("highway", ""), "")
    if not (written or highway):
        return
    types = [name for name in (*re.split(r"[;,]", written), highway) if name and name != "yes"]
    meant = [reading.meanings.of(name, tags.get("maxspeed", "")) for name in types]
    numbers = [*(one.number for one in meant), *(tags.get(key, "") for key in LIMIT_KEYS)]
    measures = set(filter(None, map(measure_in, numbers)))
    yield replace(
        reading.record({"osm_id": key, **tags}, {}, point),
        kind="traffic_light" if highway == "traffic_light" else "sign",
        written=(written or highway) * bool(types),
        labels=frozenset().union(*(one.labels for one in meant)),
        design=meant[0].design if len(meant) == 1 else None,
        text=tags.get("inscription") or tags.get("name"),
        measure=measures.pop() if len(measures) == len(meant) == 1 else None,
        facing_deg=bearing(tags.get("direction", "")),
        is_several=bool(highway) or len(types) > 1,
        is_on_road=bool(highway) or "traffic_sign" not in tags or "traffic_sign:direction" in tags,
    )
