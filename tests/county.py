"""Made-up road networks, and surveys of trips along them. Places are east + 1j * north."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
import streets

from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Element, GapReason, Shape

PLANE = Plane(np.array(streets.ORIGIN))
SPEED_MPS = 11.0
_TURN_M = 8.0


def lon_lat(places, plane=PLANE):
    places = np.asarray(places, complex)
    return plane.lon_lat(np.stack([places.real, places.imag], -1))


def metres(degrees, plane=PLANE):
    return plane.metres(np.array(degrees, float)) @ (1, 1j)


def write_roads(path, roads, plane=PLANE):
    """Takes each road's places by its id, or its places and its properties."""
    features = []
    for key, road in roads.items():
        places, own = road if isinstance(road[-1], dict) else (road, {"name": key})
        shape = {"type": "LineString", "coordinates": lon_lat(places, plane).tolist()}
        features.append({"type": "Feature", "id": key, "properties": own, "geometry": shape})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def write_extract(path, ways, tagged=None):
    """Takes each way's places and tags by its id, and the tags of the nodes at some places."""
    ids, lines = {}, []
    for key, (places, tags) in ways.items():
        nodes = "".join(f'<nd ref="{ids.setdefault(at, len(ids) + 1)}"/>' for at in places)
        lines.append(f'<way id="{key}" version="3">{nodes}{_tags(tags)}</way>')
    for at in tagged or {}:
        ids.setdefault(at, len(ids) + 1)
    nodes = [
        '<node id="{}" version="2" lon="{:.7f}" lat="{:.7f}">{}</node>'.format(
            key, *lon_lat(at), _tags((tagged or {}).get(at, {}))
        )
        for at, key in ids.items()
    ]
    path.write_text("\n".join(['<osm version="0.6">', *nodes, *lines, "</osm>"]))
    return path


def _tags(tags):
    return "".join(f'<tag k="{k}" v="{v}"/>' for k, v in tags.items())


class Thing(NamedTuple):
    """It lies so far along a trip's course, and so far to its left."""

    along_m: float
    left_m: float
    label: str | None = None
    kind: str = "sign"
    more: dict = {}  # noqa: RUF012


class Paint(NamedTuple):
    left_m: float
    style: str | None = None  # none for the road's edge
    colour: str = "white"
    double: str | None = None
    from_m: float = 0.0
    to_m: float = np.inf
    wear: float | None = None


def two_way(**span):
    return tuple(
        Paint(left_m, style, **span)
        for left_m, style in (
            (-4.1, None),
            (-3.5, "solid"),
            (0, "dashed"),
            (3.5, "solid"),
            (4.1, None),
        )
    )


@dataclass(frozen=True)
class Trip:
    """It follows a course through `corners`, which are rounded, `lanes_m` to the left of it."""

    corners: tuple
    things: tuple = ()
    paint: tuple = ()
    lanes_m: tuple = ((0, -1.75),)  # pairs of a distance along, and the offset there
    sigma_m: float = 0.0
    error: complex = 0
    seed: int = 0
    blind_m: tuple | None = None
    altitude_m: float | None = None
    plane: Plane = field(default=PLANE, repr=False)

    def elements(self):
        line = shapely.LineString([(at.real, at.imag) for at in map(complex, self.corners)])
        along_m = np.arange(0, line.length + 0.1, 1.0)

        def on_line(at_m):
            return shapely.get_coordinates(line.interpolate(at_m.clip(0, None))) @ (1, 1j)

        reach_m = np.minimum(np.minimum(along_m, line.length - along_m), _TURN_M)
        course = np.mean([on_line(along_m + k * reach_m) for k in np.linspace(-1, 1, 9)], axis=0)
        ahead = np.gradient(course) / np.abs(np.gradient(course))
        seconds = np.arange(int(line.length / SPEED_MPS) + 3)
        drift = Receiver(self.sigma_m, 0, 0).errors(np.random.default_rng(self.seed), len(seconds))
        course += self.error + np.interp(along_m / SPEED_MPS, seconds, drift @ (1, 1j))
        gps = {"sigma_gps_m": max(self.sigma_m, abs(self.error), 0.3)}

        def seen(at_m, left_m):
            place = np.interp(at_m, along_m, course) + 1j * np.interp(at_m, along_m, ahead) * left_m
            return lon_lat(place, self.plane)

        def pieces(first_m, last_m, left_m):
            for from_m in np.arange(first_m, last_m := min(last_m, along_m[-1]), 500.0):
                to_m = min(from_m + 500, last_m)
                at_m = np.linspace(from_m, to_m, int(to_m - from_m) // 2 + 2)
                own = {"first_s": from_m / SPEED_MPS, "last_s": to_m / SPEED_MPS}
                yield seen(at_m, left_m(at_m)), own | {"length_m": to_m - from_m}

        def lane_m(at_m):
            return np.interp(at_m, *np.transpose(self.lanes_m))

        profile = self.altitude_m and f"{self.altitude_m} {self.altitude_m}"
        for shape, own in pieces(0, np.inf, lane_m):
            yield Element("track", Shape.LINE, shape, profile=profile, **own, **gps)
        for shape, own in pieces(*self.blind_m, lane_m) if self.blind_m else ():
            yield Element("gap", Shape.LINE, shape, reason=GapReason.NOTHING_SEEN, **own)
        sure = {"confidence": 0.9, "sigma_geometry_m": 0.2, **gps}
        for one in self.paint:
            look = {"style": one.style, "colour": one.style and one.colour, "double": one.double}
            for shape, own in pieces(one.from_m, one.to_m, lambda _, one=one: one.left_m):
                kind = "lane_line" if one.style else "road_edge"
                yield Element(kind, Shape.LINE, shape, wear=one.wear, **look, **own, **sure)
        for at_m, left_m, label, kind, more in self.things:
            own = {"first_s": at_m / SPEED_MPS - 3, "last_s": at_m / SPEED_MPS - 0.5, **sure}
            way_deg = (90 - np.angle(np.interp(at_m - 10, along_m, ahead), deg=True)) % 360
            if kind == "stop_line":
                ends = seen(np.full(2, at_m), np.array(left_m))
                yield Element(kind, Shape.TRANSVERSE, ends, length_m=np.ptp(left_m), **own)
            elif kind in ("arrow", "crosswalk", "hatching"):
                long_m, wide_m = {"arrow": (2, 0.4), "crosswalk": (2, 3.5), "hatching": (60, 1.4)}[
                    kind
                ]
                along, across = np.array([(-1, 1, 1, -1, -1), (-1, -1, 1, 1, -1)])
                ring = seen(at_m + long_m * along, left_m + wide_m * across)
                own |= {"area_m2": 4 * long_m * wide_m, "size_m": 2 * max(long_m, wide_m)}
                own |= {"turn": label, "heading_deg": way_deg} if label else {}
                yield Element(kind, Shape.AREA, ring, **own | more)
            else:
                own |= {"facing_deg": (way_deg + 180) % 360, "height_m": 2.4, "size_m": 0.6}
                yield Element(kind, Shape.POINT, seen(at_m, left_m), label=label, **own | more)


def write(path, *trips):
    with Survey.write(path) as survey, survey.transaction():
        for day, trip in enumerate(trips):
            start_s = streets.START_S + day * streets.DAY_S
            streets.add_pass(survey, f"{day:032x}", start_s, 9999, trip.elements())
    return path


def properties(path):
    return [one["properties"] for one in json.loads(path.read_text(encoding="utf-8"))["features"]]
