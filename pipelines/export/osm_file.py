"""OpenStreetMap's XML, marked so that JOSM won't upload it. Lanelet2 uses the same form."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .markup import DECLARATION, Markup, opening, tag

Tags = Mapping[str, Any]  # Those that are None are left out.
_MOST_CHARS = 255


def write_osm(primitives: Iterable[Markup], path: Path) -> None:
    own = {"version": "0.6", "generator": "roadcap", "upload": "never"}
    with path.open("w", encoding="utf-8") as file:
        file.write(DECLARATION + opening("osm", **own))
        file.writelines("\n" + one for one in primitives)
        file.write("\n</osm>\n")


def node(key: object, lon_lat: Iterable[Any], tags: Tags, decimals: int = 7, **more: Any) -> Markup:
    lon, lat = (f"{float(degrees):.{decimals}f}" for degrees in lon_lat)
    return tag("node", *_tags(tags), id=key, visible="true", **more, lat=lat, lon=lon)


def way(key: object, nodes: Iterable[object], tags: Tags, **more: Any) -> Markup:
    refs = (tag("nd", ref=own) for own in nodes)
    return tag("way", *refs, *_tags(tags), id=key, visible="true", **more)


def relation(
    key: object, members: Iterable[tuple[str, str, object]], tags: Tags, **more: Any
) -> Markup:
    """Each member is a type, a role and an id."""
    refs = (tag("member", type=kind, role=role, ref=own) for kind, role, own in members)
    return tag("relation", *refs, *_tags(tags), id=key, visible="true", **more)


def _tags(tags: Tags) -> list[Markup]:
    return [tag("tag", k=k, v=str(v)[:_MOST_CHARS]) for k, v in tags.items() if v is not None]
