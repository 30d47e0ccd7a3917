"""Made-up streets, and surveys of passes along them, with a receiver's drifting error."""

import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from roadcap.app import api
from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.store import passes
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import MARKINGS, Element, GapReason, Part, Shape

LIMIT_30, LIMIT_50 = (f"regulatory--maximum-speed-limit-{kmh}" for kmh in (30, 50))
STOP, YIELD, ROADWORKS = "regulatory--stop", "regulatory--yield", "warning--roadworks"
LABELS = (LIMIT_30, STOP, ROADWORKS, LIMIT_50, YIELD)
ORIGIN = (11.503, 48.103)  # well inside a tile
SPEED_MPS, LANE_M, START_S, DAY_S = 11.0, 3.5, 1.7e9, 86_400


class Sign(NamedTuple):
    along_m: float
    label: str
    left_m: float = -5.5
    height_m: float = 2.2
    is_turned: bool = False  # towards the traffic that comes back
    kind: str = "sign"


class Line(NamedTuple):
    left_m: float
    style: str | None = None  # none for the road's edge
    from_m: float = 0.0
    to_m: float = np.inf
    wear: float | None = None


class Mark(NamedTuple):
    """An area of 4 m by 1 m, or a give-way line across a lane."""

    along_m: float
    kind: str
    turn: str | None = None
    left_m: float = -LANE_M / 2


LINES = (Line(-4.3), Line(-LANE_M, "solid"), Line(0, "dashed"), Line(LANE_M, "solid"), Line(4.3))


@dataclass(frozen=True)
class Street:
    """Places are east + 1j * north, in metres from the origin. Traffic keeps right."""

    signs: tuple = tuple(Sign(60 + 55 * n, LABELS[n % 5], -5.5 - n % 3) for n in range(8))
    lines: tuple = LINES
    marks: tuple = ()
    length_m: float = 490.0
    start: complex = 0
    heading: complex = 1
    origin: tuple = ORIGIN
    piece_m: float = 500.0

    def but(self, **changes):
        return replace(self, **changes)

    def place(self, along_m, left_m=0.0):
        middle = along_m + 8j * np.sin(along_m / 90)
        return self.start + self.heading * middle + 1j * self.ahead(along_m) * left_m

    def ahead(self, along_m):
        own = 1 + 8j / 90 * np.cos(along_m / 90)
        return self.heading * own / abs(own)

    def lon_lat(self, place):
        return _plane(self.origin).lon_lat(np.stack([np.real(place), np.imag(place)], -1))

    def metres(self, lon_lat):
        return _plane(self.origin).metres(np.array(lon_lat)) @ (1, 1j)

    def spot(self, sign):
        return self.place(sign.along_m, sign.left_m)

    def errors_m(self, found):
        """From each true sign to the nearest found one of its name."""
        return [
            min(
                (abs(self.metres(o["at"]) - self.spot(s)) for o in found if o["label"] == s.label),
                default=np.inf,
            )
            for s in self.signs
        ]


@dataclass(frozen=True)
class Pass:
    street: Street
    day: int
    sigma_m: float = 2.0
    back: bool = False
    span_m: tuple = (0.0, np.inf)
    blind_m: tuple | None = None
    seed: int = 0

    def elements(self):
        street, rng = self.street, np.random.default_rng([self.day, self.back, self.seed])
        low, high = self.span_m[0], min(self.span_m[1], street.length_m)
        seconds = np.arange(int(street.length_m / SPEED_MPS) + 3)
        drift = Receiver(self.sigma_m, 0, 0).errors(rng, len(seconds)) @ (1, 1j)
        way, blind = -1 if self.back else 1, self.blind_m or (np.inf, np.inf)

        def seen(along_m, left_m):
            at_s = (street.length_m - along_m if self.back else along_m) / SPEED_MPS
            return at_s, street.place(along_m, left_m) + np.interp(at_s, seconds, drift)

        def pieces(left_m, first_m, last_m):
            for start_m in np.arange(max(first_m, low), min(last_m, high), street.piece_m):
                end_m = min(start_m + street.piece_m, last_m, high)
                along_m = np.linspace(start_m, end_m, int(end_m - start_m) // 15 + 2)[::way]
                at_s, place = seen(along_m, left_m)
                own = {"first_s": at_s[0], "last_s": at_s[-1], "length_m": end_m - start_m}
                yield own, street.lon_lat(place)

        lane_m, gps = -way * LANE_M / 2, {"sigma_gps_m": self.sigma_m}
        for own, shape in pieces(lane_m, low, high):
            yield Element("track", Shape.LINE, shape, **own, **gps)
        for own, shape in pieces(lane_m, *blind) if self.blind_m else ():
            yield Element("gap", Shape.LINE, shape, reason=GapReason.NO_PICTURE, **own)
        for line in street.lines:
            look = {"style": line.style, "colour": line.style and "white", "confidence": 0.8}
            look |= {"wear": line.wear}
            look |= {"aside_m": way * (line.left_m - lane_m), "sigma_geometry_m": 0.15, **gps}
            before, after = (
                (line.from_m, min(line.to_m, blind[0])),
                (max(line.from_m, blind[1]), line.to_m),
            )
            for span_m in (span_m for span_m in (before, after) if span_m[0] < span_m[1]):
                for own, shape in pieces(line.left_m + rng.normal(0, 0.05), *span_m):
                    yield Element(
                        "lane_line" if line.style else "road_edge", Shape.LINE, shape, **look, **own
                    )
        for mark in street.marks:
            own = {
                "turn": mark.turn,
                "heading_deg": mark.turn and (270.0 if self.back else 90.0),
                "confidence": 0.9,
                "sigma_geometry_m": 0.4,
                **gps,
            }
            along, across = np.array([(-2, 2, 2, -2, -2), (-0.5, -0.5, 0.5, 0.5, -0.5)])
            shape, own = Shape.AREA, own | {"area_m2": 4.0, "size_m": 4.0}
            if mark.kind == "give_way_line":
                along, across, shape = np.zeros(2), np.array([-1.7, 1.7]), Shape.TRANSVERSE
            at_s, place = seen(mark.along_m + along, mark.left_m + across)
            times = {"first_s": at_s.min(), "last_s": at_s.max()}
            yield Element(mark.kind, shape, street.lon_lat(place), **own, **times)
        for sign in street.signs:
            at_m = sign.along_m
            if (
                sign.is_turned == self.back
                and low + 15 < at_m < high
                and not blind[0] < at_m < blind[1]
            ):
                at_s, place = seen(at_m, sign.left_m)
                own = {
                    "label": sign.label,
                    "first_s": at_s - 4,
                    "last_s": at_s - 0.7,
                    "facing_deg": (90 - np.angle(-way * street.ahead(at_m), True)) % 360,
                    "height_m": rng.normal(sign.height_m, 0.08),
                    "size_m": rng.normal(0.65, 0.03),
                    "confidence": rng.uniform(0.7, 0.99),
                    "sigma_geometry_m": 0.3,
                    "crop": crop_of(sign.label),
                }
                lon_lat = street.lon_lat(place + rng.normal(0, 0.2, 2) @ (1, 1j))
                yield Element(sign.kind, Shape.POINT, lon_lat, **own, **gps)

    def add_to(self, survey):
        name = f"{zlib.crc32(repr(self).encode()):08x}{self.day:012x}{self.seed:012x}"
        start_s, duration_s = START_S + DAY_S * self.day, self.street.length_m / SPEED_MPS
        add_pass(survey, name, start_s, duration_s, self.elements())


def add_pass(survey, name, start_s, duration_s, elements):
    """Stores them as a run does, but with no log."""
    kinds, parts = MARKINGS | {"sign", "traffic_light"}, [Part(name, Path(name), 0, duration_s)]
    new = passes.Pass(
        origin=passes.Origin.VIDEO, kinds=kinds, fingerprint=name, source=name, gps=name
    )
    new = survey.passes.add(replace(new, start_s=start_s, until_s=duration_s, state="ended"), parts)
    for element in elements:
        survey.derived.add(new, parts, element)


def write(path, passes):
    with Survey.write(path) as survey, survey.transaction():
        for one in passes:
            one.add_to(survey)
    return path


def daily(street, days, **how):
    return [Pass(street, day, **how) for day in days]


def found(path, kind="sign", **filters):
    """Properties, with the place as `at`."""
    own = api.read(path, kind=kind, **filters)
    return [one.properties | {"at": (one.geometry or {}).get("coordinates")} for one in own]


@cache
def crop_of(label):
    picture = np.full((64, 64, 3), 235, np.uint8)
    cv2.circle(picture, (32, 32), 27, (40, 40, 200), 6)
    cv2.putText(picture, (label or "").split("-")[-1][:2], (15, 41), 0, 0.85, (0, 0, 0), 2)
    return cv2.imencode(".jpg", picture)[1].tobytes()


@cache
def _plane(origin):
    return Plane(np.array(origin))
