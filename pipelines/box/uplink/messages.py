"""What goes over the wire. docs/uplink.md describes it."""

import base64
import json
import uuid
import zlib
from typing import Annotated, Literal, NamedTuple, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...geometry.earth import ecef_from_lon_lat
from ...geometry.polyline import simplified_lon_lat
from ...store.layers import Feature
from ...types import Array
from .settings import Name

ELEMENTS, HEARTBEAT, RESEND = "elements", "heartbeat", "resend"  # the last part of each topic
STEPS_PER_DEG = 2_000_000  # so that a point moves by 4 cm at most
MOST_BYTES = 16_000_000
_SIMPLER, _ROUGHEST_M = 0.04, 0.12  # a line may move by this share of its sigma_m, up to this
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Text = Annotated[str, Field(max_length=500)]
Sequence = Annotated[int, Field(ge=0, le=2**53)]
Utc = Annotated[float, Field(ge=0, le=7e9)]
Amount = Annotated[float, Field(ge=-1e7, le=1e7)]
Steps = Annotated[list[Annotated[int, Field(ge=-1e9, le=1e9)]], Field(min_length=2)]


class Row(NamedTuple):
    """An element. `steps` are to its first point from the message's origin, and then onwards."""

    id: Id
    kind: Text
    steps: Steps
    first_s: Amount
    last_s: Amount
    sigma_gps_m: Amount | None = None
    sigma_geometry_m: Amount | None = None
    confidence: Amount | None = None
    style: Text | None = None
    colour: Text | None = None
    double: Text | None = None
    label: Text | None = None
    source_s: Amount | None = None
    size_m: Amount | None = None
    sightings: Sequence | None = None
    height_m: Amount | None = None
    facing_deg: Amount | None = None
    unit: Text | None = None
    area_m2: Amount | None = None
    crop: str | None = None  # a JPEG, in base64

    @classmethod
    def of(cls, feature: Feature, crop: bytes | None = None) -> "Row":
        """From the origin at 0, 0."""
        has = {name: feature.properties.get(name) for name in cls._fields}
        lon_lat = np.reshape(np.asarray(feature.lon_lat), (-1, 2))
        if len(lon_lat) > 1 and has["area_m2"] is None:
            has["source_s"] = None  # a line's is its first_s
            tolerance_m = _SIMPLER * feature.properties.get("sigma_m", 0)
            lon_lat = simplified_lon_lat(ecef_from_lon_lat(lon_lat), min(tolerance_m, _ROUGHEST_M))
        for name, value in has.items():
            if isinstance(value, float):
                has[name] = round(value, _DECIMALS.get(name, 2))
        points = np.rint(lon_lat * STEPS_PER_DEG)
        steps = np.diff(points.astype(int), axis=0, prepend=0).ravel().tolist()
        own = {"id": uuid.UUID(has["id"]).hex, "steps": steps}
        return cls(**has | own | {"crop": crop and base64.b64encode(crop).decode()})  # type: ignore[arg-type]

    def lon_lat(self, origin: tuple[int, int] = (0, 0)) -> Array:
        """Nx2."""
        return np.asarray((np.cumsum(np.reshape(self.steps, (-1, 2)), 0) + origin) / STEPS_PER_DEG)

    def moved_to(self, origin: tuple[int, int]) -> "Row":
        east, north, *rest = self.steps
        return self._replace(steps=[east - origin[0], north - origin[1], *rest])


_DECIMALS = {"first_s": 1, "last_s": 1, "source_s": 1, "sigma_gps_m": 1, "facing_deg": None}


class _Message(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    version: Literal[1]
    device: Name


class Elements(_Message):
    series: Sequence  # another means that the box lost its outbox, and tells each pass anew
    sequence: Sequence  # counts the series' messages. Of two about one element, the later holds
    trip: Name
    pass_id: Id
    start_s: Utc
    origin: tuple[Annotated[int, Field(ge=-1e9, le=1e9)], Annotated[int, Field(ge=-1e9, le=1e9)]]
    rows: list[Row]
    withdrawn: list[Id]

    def encoded(self) -> bytes:
        values = self.model_dump()
        values["rows"] = [_trimmed(list(row)) for row in self.rows]
        return zlib.compress(json.dumps(values, separators=(",", ":")).encode(), 9)


class Heartbeat(_Message):
    oldest: Sequence  # that it could send again
    sent: Sequence  # and all before it
    waiting: Sequence
    state: Text
    utc_s: Utc | None = None
    problems: list[str] = []
    dropped: int = 0
    temperature_c: float | None = None
    free_mb: float | None = None
    gps_hdop: float | None = None

    def encoded(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()


Kind = TypeVar("Kind", Elements, Heartbeat)


def decoded(kind: type[Kind], payload: bytes | bytearray, device: str) -> Kind:
    """A ValueError says in a line what is wrong with it."""
    try:
        text = zlib.decompressobj().decompress(payload, MOST_BYTES) if kind is Elements else payload
        message = kind.model_validate_json(text[:MOST_BYTES])
    except zlib.error as error:
        raise ValueError("it isn't compressed as roadcap's messages are") from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("version",):
            raise ValueError("it is from another release; upgrade this roadcap") from error
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    if message.device != device:
        raise ValueError("it names another box than its topic does")
    return message


def under_name(payload: bytes, device: str) -> bytes:
    """A box may be renamed while its messages wait."""
    message = Elements.model_validate_json(zlib.decompress(payload))
    return (
        message.model_copy(update={"device": device}).encoded()
        if message.device != device
        else payload
    )


def _trimmed(cells: list[object]) -> list[object]:
    while cells[-1] is None:
        cells.pop()
    return cells
