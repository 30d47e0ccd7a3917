"""What passes between the stages: fixes and observations go in, elements come out."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from enum import Enum, IntEnum
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Corners = tuple[float, float, float, float]  # x1, y1, x2, y2, from the picture's top left corner
Rows = tuple[float, float]  # the top and the bottom, in a frame
Span = tuple[float, float]  # from and to, in seconds on the camera's clock
Decision = Mapping[str, Any]  # the values that a person gave, by property

UNKNOWN = "unknown"  # the label of a sign that can't be named
NOT_A_SIGN = "not-a-sign"
CATEGORIES = ("regulatory", "warning", "information", "complementary")  # A label begins with one.
TRACK = "track"  # the kind that says where the camera went
GROUND = "ground"  # It is among an observation's branches if a view of the ground was due.
STOOD = "stood"  # It is among them if a standstill since the last observation was skipped.
GAP = "gap"  # the kind that says where it mapped nothing
LINE_KINDS = ("lane_line", "road_edge", "stop_line", "give_way_line")
AREA_KINDS = ("crosswalk", "hatching", "arrow", "road_text")
ON_POSTS = ("sign", "traffic_light")
MARKINGS = frozenset(LINE_KINDS + AREA_KINDS)
ADDED_IN_REVIEW = "added in review"  # the source of an element that a person made
LEAST_NAME_SHARE = 0.5  # a name with less of the vote than this is only a guess
FEWEST_PICTURES = 3  # of a type, to train the classifier on it
HALF_TICK_S = 0.0005  # Frames are timed to the millisecond.
_READABLE_PX = 48  # A larger crop names a sign no better.


class Code(str, Enum):
    """A state or a reason. Programs use the member; files and people get its value."""

    def __str__(self) -> str:
        return str(self.value)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), (self.value,)

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """Keeps text that a GIS or a later release wrote, so that it is handed on whole."""
        other = str.__new__(cls, value)
        other._name_, other._value_ = "OTHER", value
        return other


class Shape(Code):
    POINT = "point"
    LINE = "line"  # It runs along the road, so passes agree on it only sideways.
    TRANSVERSE = "transverse"  # It is a line across the road, as a stop line is.
    AREA = "area"


class Surface(IntEnum):
    """A pixel's class. A segmentation's labels have these names."""

    OTHER = 0
    ROAD = 1
    KERB = 2
    PAINT = 3
    OBSTACLE = 4  # It hides the ground, as a vehicle, the bonnet or burnt-in text does.


class Doubt(Code):
    LOW_CONFIDENCE = "low confidence"
    WEAK_PAINT = "weak paint"
    NO_POSITION = "no position"
    TOO_FAR = "too far to place"
    TOO_LARGE = "too large"
    SMALL_OVERHEAD = "small for its height"
    ON_THE_GROUND = "on the ground"
    NOT_FOUND_AGAIN = "not found when it was mapped again"
    REJECTED_BEFORE = "rejected on another drive"
    ADDED_BEFORE = "already added in review"
    RARE = "seen by few of the passes"
    GONE = "not seen by the latest passes"
    UNSTEADY = "seen by no more than half of its own side's passes"
    NAME_DISPUTED = "the passes disagree on its name"
    UNVERIFIED = "unverified: the sign there is doubted, or its type or the row's is unknown"


class GapReason(Code):
    NO_PICTURE = "no picture: a missing or damaged clip, or a camera that stalled"
    NO_POSITION = "no position: no GPS fix, or the vehicle hadn't moved yet"
    NOTHING_SEEN = "nothing to see: too dark, dazzled, or a covered lens"
    NO_ROAD = "no road in the picture: it is spoilt, or the camera is turned away"
    POOR_PICTURE = "a poor picture: rain, blur or darkness may have hidden things"
    UPSIDE_DOWN = "the picture is upside down"
    FROZEN = "the picture is frozen, though the GPS moves"
    BACKWARDS = "the camera looks backwards"
    OTHER_PACE = "the picture moves faster than the GPS"


class Review(Code):
    UNREVIEWED = "unreviewed"
    DOUBTED = "doubted"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Change(Code):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MISSING = "missing"  # This and the next two are said of an inventory's rows.
    CONFIRMED = "confirmed"
    NOT_DRIVEN = "not driven"


TRUSTED = (Review.UNREVIEWED, Review.ACCEPTED)
LAYERS = ("signs", "lines", "areas", "tracks", "gaps")
REVIEWED = LAYERS[:3]
WITH_CROPS = ("signs", "areas")
_SIGNS = ("signs",)
_LINES = ("lines",)
# What fills a property in: mapping, a person, `merge`, `diff`, or `diff` against an inventory.
Author = Literal["mapping", "review", "merge", "diff", "audit"]


def kind_named(text: str) -> str:
    """Returns traffic_light for 'Traffic light', and nothing for text with no word in it."""
    return "_".join(re.findall(r"[\w-]+", normalize("NFKC", text).lower()))


def category_of(label: str | None) -> str | None:
    """Returns `warning` for warning--dip, and None for a label of another form."""
    return category if (category := (label or "").partition("--")[0]) in CATEGORIES else None


def style_of(double: str) -> str:
    """A double line is solid if either of its strokes is."""
    return "solid" if "solid" in double else "dashed"


def own_fields(cell: str | None) -> dict[str, Any]:
    """Returns the organisation's own fields from their JSON, which a GIS may have spoilt."""
    try:
        return dict(json.loads(cell)) if cell else {}
    except (ValueError, TypeError):
        return {}


def naming_weight(side_px: float) -> float:
    """Returns how much a box of this size counts, in the vote on its sign's name."""
    return float(min(side_px / _READABLE_PX, 1) ** 3)


class Fix(NamedTuple):
    """A receiver's report. NaN stands for what it didn't give."""

    time_s: float  # UTC, since 1970
    lat: float
    lon: float
    altitude_m: float = math.nan
    hdop: float = math.nan
    speed_mps: float = math.nan
    course_deg: float = math.nan  # clockwise from north


class Viewpoint(NamedTuple):
    """Where a photo was taken."""

    lat: float
    lon: float
    heading_deg: float  # clockwise from north
    sigma_m: float | None = None


class Verdict(NamedTuple):
    """What the classifier and the reader make of one thing's best crops."""

    truth: float  # It is the probability that it is a thing of its kind at all.
    label: str | None = None  # It is None for a kind that is only checked.
    probability: float = 0.0  # of the likeliest name, given that it is a sign
    design: str | None = None
    category: str | None = None  # This and the next are said of an unknown sign.
    guess: str | None = None
    text: str | None = None
    value: float | None = None
    unit: str | None = None
    crops: int = 1  # It is how many were looked at.


@dataclass(frozen=True)
class Box:
    corners: Corners
    kind: str
    score: float
    names: tuple[tuple[str, float], ...] = ()  # labels and their probabilities, best first
    crop: bytes | None = None  # JPEG
    on_road: Literal["point", "area"] | None = None  # how it is mapped, if it lies flat
    outline: tuple[tuple[float, float], ...] = ()  # of such a one, where more than a box is known
    verdict: Verdict | None = field(default=None, compare=False)  # It outranks `names`.

    @property
    def label(self) -> str:
        if self.verdict and self.verdict.label:
            return self.verdict.label if self.verdict.truth >= LEAST_NAME_SHARE else NOT_A_SIGN
        if self.names and self.names[0][1] >= LEAST_NAME_SHARE:
            return self.names[0][0]
        return UNKNOWN


def no_points(columns: int = 4) -> Array:
    return np.empty((0, columns), np.float32)


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the end of each run of True."""
    borders = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(borders[::2], borders[1::2], strict=True))


def on_paint(pixels: Array, paint: Array) -> Array:
    """Which of the Nx2 pixels lie within two rows' height of an observation's paint."""
    x, y, width, row = paint.T[:4]
    beside = np.abs(pixels[:, :1] - x) < width / 2 + 2 * row
    return np.asarray((beside & (np.abs(pixels[:, 1:] - y) < 2.5 * row)).any(axis=1))


class GroundView(NamedTuple):
    """The ground in one frame, as the log keeps it."""

    rectification: tuple[Any, ...]  # See geometry/rectifying.py.
    webp: bytes
    classes: bytes  # It is a PNG of each pixel's `Surface`, at half the size.


class PictureTile(NamedTuple):
    """A square of the road from above, on Web Mercator's finest tiles."""

    column: int
    row: int
    bgra: Array


@dataclass(frozen=True, eq=False)
class Observation:
    """What was seen in one sampled frame, in raw pixels."""

    time_s: float  # on the camera's clock, from the clip's start
    branches: tuple[str, ...] = ()  # those that ran, as `model.branch`
    boxes: tuple[Box, ...] = ()
    # x, y, width and height of a row's run of paint; and, in a log with no ground views, its tint
    paint: Array = field(default_factory=partial(no_points, 5))
    edges: Array = field(default_factory=no_points)  # x, y, side (-1 left, 1 right), row height
    flow: Array = field(default_factory=no_points)  # x, y in the last observation; x, y in this
    traces: Mapping[str, Array] = field(default_factory=dict)  # runs of other kinds of line
    # Only a log with no ground views has the next two.
    stripes: Array = field(default_factory=no_points)  # bright runs, evenly spaced along a row
    bars: Array = field(default_factory=partial(no_points, 6))  # x, y and height of each end
    viewpoint: Viewpoint | None = None  # where there are no fixes to smooth
    ground: GroundView | None = None


@dataclass(frozen=True)
class Part:
    """A clip, a photo or a file of boxes, on its drive's clock. A survey keeps only its name."""

    fingerprint: str
    path: Path
    offset_s: float
    duration_s: float

    @property
    def end_s(self) -> float:
        return self.offset_s + self.duration_s


class Sighting(NamedTuple):
    """Which of the log's boxes showed an element."""

    time_s: float
    box: int


def _stored(
    layers: tuple[str, ...], author: Author = "mapping", default: Any = None, since: int = 1
) -> Any:
    return field(default=default, metadata={"layers": layers, "author": author, "since": since})


@dataclass(frozen=True, eq=False)
class Element:
    """A mapped thing, in the form that mappers, the survey, the uplink and merging all share.

    A field that is `_stored` is a property: a column of those layers, which is sent, merged and
    exported with no more code. A new one needs a migration. docs/survey-format.md explains each.
    """

    kind: str
    shape: Shape
    lon_lat: Array | None = None  # 2 for a point, Nx2 for a line or an area's closed outline
    _: KW_ONLY
    id: str = ""  # It is empty until the survey gives it one.
    label: str | None = _stored(WITH_CROPS)
    design: str | None = _stored(_SIGNS, since=4)
    category: str | None = _stored(_SIGNS, since=4)
    text: str | None = _stored(_SIGNS, since=4)
    value: float | None = _stored(_SIGNS, since=4)
    unit: str | None = _stored(_SIGNS)
    plate_of: str | None = _stored(_SIGNS, since=4)
    region: str | None = _stored(_SIGNS)
    facing_deg: float | None = _stored(_SIGNS)
    height_m: float | None = _stored(_SIGNS)
    size_m: float | None = _stored(WITH_CROPS)
    face_width_m: float | None = _stored(_SIGNS, since=5)
    face_height_m: float | None = _stored(_SIGNS, since=5)
    altitude_m: float | None = _stored(REVIEWED, since=5)
    profile: str | None = _stored(("tracks",), since=5)
    area_m2: float | None = _stored(("areas",))
    turn: str | None = _stored(("areas",), since=3)
    heading_deg: float | None = _stored(("areas",), since=3)
    sightings: int | None = _stored(WITH_CROPS)
    style: str | None = _stored(_LINES)
    colour: str | None = _stored(_LINES)
    double: str | None = _stored(_LINES)
    width_m: float | None = _stored(_LINES, since=3)
    wear: float | None = _stored(_LINES, since=3)
    reason: GapReason | None = _stored(("gaps",))
    length_m: float | None = _stored(("lines", "tracks", "gaps"))
    aside_m: float | None = _stored(_LINES)
    review: Review = _stored(REVIEWED, "review", Review.UNREVIEWED)
    condition: str | None = _stored(REVIEWED, "review")
    note: str | None = _stored(REVIEWED, "review")
    fields: str | None = _stored(REVIEWED, "review", since=6)
    confidence: float | None = _stored(REVIEWED)
    doubt: Doubt | None = _stored(REVIEWED)
    sigma_m: float | None = _stored((*REVIEWED, "tracks"))  # If None, its two parts give it.
    time: str | None = _stored(LAYERS)
    source: str | None = _stored(LAYERS)
    source_s: float | None = _stored(LAYERS)
    first_s: float = _stored(LAYERS, default=math.nan)  # It is NaN for what no pass saw.
    last_s: float = _stored(LAYERS, default=math.nan)
    sigma_gps_m: float | None = _stored((*REVIEWED, "tracks"))
    sigma_geometry_m: float | None = _stored(REVIEWED)
    passes: int | None = _stored(REVIEWED, "merge")
    misses: int | None = _stored(REVIEWED, "merge")
    first_seen: str | None = _stored(REVIEWED, "merge")
    last_seen: str | None = _stored(REVIEWED, "merge")
    change: Change | None = _stored(REVIEWED, "diff")
    was: str | None = _stored(REVIEWED, "diff")
    element: str | None = _stored(REVIEWED, "diff")
    apart_m: float | None = _stored(_SIGNS, "audit")
    record: str | None = _stored(_SIGNS, "audit")

    pass_fid: int | None = None
    machine: Decision = field(default_factory=dict)  # the values that decisions replaced
    crop: bytes | None = None  # a JPEG, which the survey reads only when it is asked to
    crop_before: bytes | None = None
    boxes: tuple[Sighting, ...] = ()  # This and the next three tie a new element to the log.
    best: Sighting | None = None
    replaces: Sighting | None = None  # of an earlier element, whose other sightings it takes over
    above: Sighting | None = None  # of the sign that a plate belongs to

    def __post_init__(self) -> None:
        if self.sigma_m is None and self.sigma_gps_m is not None:
            sigma_m = math.hypot(self.sigma_gps_m, self.sigma_geometry_m or 0)
            object.__setattr__(self, "sigma_m", sigma_m)

    @cached_property
    def layer(self) -> str:
        if self.shape in (Shape.POINT, Shape.AREA):
            return "signs" if self.shape is Shape.POINT else "areas"
        return {TRACK: "tracks", GAP: "gaps"}.get(self.kind, "lines")

    @property
    def points(self) -> Array:
        """Its positions as Nx2, whatever its shape. There are none if it wasn't placed."""
        return np.empty((0, 2)) if self.lon_lat is None else self.lon_lat.reshape(-1, 2)

    @property
    def bearing_deg(self) -> float | None:
        """Returns the way that a sign faces or an arrow points."""
        return self.heading_deg if self.facing_deg is None else self.facing_deg

    @property
    def outcome(self) -> str | None:
        """Returns its change as people should read it."""
        return "unverified" if self.doubt is Doubt.UNVERIFIED else self.change

    @property
    def is_trusted(self) -> bool:
        return self.layer != "gaps" and self.review in TRUSTED

    @property
    def is_added(self) -> bool:
        return self.source == ADDED_IN_REVIEW

    def as_mapped(self) -> "Element":
        """Returns it with the values and the position that it had before any decision."""
        values = dict(self.machine)
        if values.get("lon_lat") is not None:
            values["lon_lat"] = np.array(values["lon_lat"])
        return replace(self, **values, machine={}) if values else self

    def properties(self, author: Author | None = None) -> dict[str, Any]:
        """Returns the known properties as plain values, rounded as stored, for a serialiser."""
        plain = {}
        for name in _AUTHORED[self.layer, author] if author else COLUMNS[self.layer]:
            if (value := getattr(self, name)) is None:
                continue
            if not isinstance(value, float):
                plain[name] = str(value) if isinstance(value, Code) else value
            elif not math.isnan(value):
                plain[name] = round(float(value), 3)
        return plain

    @classmethod
    def parse(
        cls, shape: Shape, lon_lat: Array | None, properties: Iterable[tuple[str, Any]], **rest: Any
    ) -> "Element":
        """The inverse of `properties`, from names with their values. Nulls are passed over."""
        known = {name: value for name, value in properties if value is not None}
        known |= {name: _CODES[name](known[name]) for name in _CODES.keys() & known.keys()}
        # Merging parses millions. `__init__` would set every field, where the class has defaults.
        element = object.__new__(cls)
        vars(element).update(known, shape=shape, lon_lat=lon_lat, **{"machine": {}} | rest)
        element.__post_init__()
        return element


class Property(NamedTuple):
    type: Any  # str, int, float or a Code
    layers: tuple[str, ...] = LAYERS
    author: Author = "mapping"
    since: int = 1  # It is the survey's format that brought it.


PROPERTIES = {"id": Property(str), "kind": Property(str)} | {
    one.name: Property((*get_args(one.type), one.type)[0], **one.metadata)
    for one in fields(Element)
    if one.metadata
}
COLUMNS = {
    layer: tuple(name for name, one in PROPERTIES.items() if layer in one.layers)
    for layer in LAYERS
}
_AUTHORED = {
    (layer, author): [name for name in COLUMNS[layer] if PROPERTIES[name].author == author]
    for layer, author in product(LAYERS, get_args(Author))
}
_CODES = {name: one.type for name, one in PROPERTIES.items() if issubclass(one.type, Code)}
