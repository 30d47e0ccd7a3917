"""A pass is one stretch of one drive, mapped with one setup. It may take several runs."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from ..geometry.calibration import Calibration
from ..geometry.camera import Camera
from ..settings import EngineSettings, Settings
from ..types import Code

State = Literal["open", "paused", "ended", "replaced"]
KEY_CHARS = 32  # A box sends only this much of a fingerprint, and a map keeps no more.
_CAMERA = TypeAdapter(Camera)
_CALIBRATION = TypeAdapter(Calibration)
_PLAIN_COLUMNS = ("fingerprint", "source", "from_s", "until_s", "owed_s", "state", "clock_offset_s")
_SYNCHRONISED = "drive, synchronised"


class Origin(Code):
    VIDEO = "video"
    PHOTOS = "photos"
    BOXES = "boxes"
    LIVE = "live"  # A box recorded it.
    COLLECTED = "collected"  # A box sent its elements.
    CONTROL = "control"  # It holds a map's control points.
    REVIEW = "review"  # It holds what only people's decisions keep on a map.


@dataclass(frozen=True)
class Setup:
    """What, with the log, decides the elements."""

    camera: Camera
    settings: Settings
    models: Mapping[str, str]  # hashes, by name
    finds_clock: bool = False  # The camera's clock may be seconds out, and is estimated.


@dataclass(frozen=True, kw_only=True)
class Pass:
    origin: Origin
    kinds: frozenset[str]  # that it looked for, whether or not it found any
    fingerprint: str  # of its footage
    source: str
    start_s: float | None = None  # UTC at the camera clock's zero
    gps: str | None = None  # its fixes' fingerprint, or another word if it has positions
    region: str | None = None
    setup: Setup | None = None  # It is None where the log is elsewhere, as it is for a map.
    from_s: float = 0.0
    until_s: float = 0.0
    owed_s: float = 0.0  # how far the passes that it replaces had got
    state: State = "open"
    calibration: Calibration | None = None  # that its elements were made with
    edition: tuple[Any, ...] = ()  # In a map, the later of two mappings has the greater.
    series: int | None = None  # of the messages that it was collected from
    fid: int = 0
    clock_offset_s: float | None = None  # It is None unless the drive showed one.

    @property
    def true_start_s(self) -> float | None:
        return None if self.start_s is None else self.start_s + (self.clock_offset_s or 0)

    @property
    def reach_s(self) -> float:
        return math.inf if self.state == "ended" else self.until_s

    def calibrated(self, calibration: Calibration) -> "Pass":
        offset_s = calibration.clock_offset_s if "clock" in calibration.estimated else None
        return replace(self, calibration=calibration, clock_offset_s=offset_s)

    def maps_like(self, other: "Pass") -> bool:
        """Where the models run is left aside, since that changes no answer but for rounding."""
        return bool(self._comparable() == other._comparable())

    def row(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_PLAIN_COLUMNS, "origin")} | {
            "kinds": json.dumps(sorted(self.kinds)),
            "setup": json.dumps(self._setup_column(), sort_keys=True),
            "calibration": self.calibration and json.dumps(asdict(self.calibration)),
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Pass":
        """Another release may have written it, with fewer settings or with more."""
        stored, setup = json.loads(row["setup"]), None
        if "camera" in stored:
            camera, settings = _CAMERA.validate_python(stored["camera"]), stored["settings"]
            finds_clock = stored["method"] == _SYNCHRONISED
            setup = Setup(camera, Settings.leniently(settings), stored["models"], finds_clock)
        return cls(
            **{name: row[name] for name in (*_PLAIN_COLUMNS, "fid")},
            origin=Origin(row["origin"]),
            kinds=frozenset(json.loads(row["kinds"])),
            start_s=stored["start_s"],
            gps=stored.get("fixes") or stored["gps"],
            region=stored.get("settings", {}).get("region"),
            setup=setup,
            calibration=row["calibration"] and _CALIBRATION.validate_json(row["calibration"]),
            edition=tuple(stored.get("edition", ())),
            series=stored.get("series"),
        )

    def _setup_column(self) -> dict[str, Any]:
        stored: dict[str, Any] = {"start_s": self.start_s, "gps": self.gps}
        if not (setup := self.setup):
            method = "merged" if self.series is None else "collected"
            stored |= {"edition": self.edition, "series": self.series}
            return stored | {"method": method, "settings": {"region": self.region}}
        method = "drive" if self.origin is Origin.VIDEO else str(self.origin)
        stored |= {"method": _SYNCHRONISED if setup.finds_clock else method, "models": setup.models}
        return stored | {
            "camera": asdict(setup.camera),
            "settings": setup.settings.model_dump(mode="json"),
        }

    def _comparable(self) -> Any:
        stored = self._setup_column()
        stored["settings"].pop("engine", None)
        models = stored["settings"].pop("models", {})
        if self.origin is Origin.BOXES:
            # It has no models or lines, whose defaults differ by release.
            stored["settings"].get("mapping", {}).pop("shortest_line_m", None)
            models = {}
        stored["enabled"] = {name: model for name, model in models.items() if model["enabled"]}
        for model in stored["enabled"].values():
            for section in (model, *model["branches"].values()):
                for key in (*EngineSettings.model_fields, "place", "file"):
                    section.pop(key, None)
        return stored
