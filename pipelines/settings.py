"""The shape of the settings. Their values and meanings are in configs/default.yaml."""

from copy import deepcopy
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from .catalogue.regions import country

MARKINGS_MODEL = "markingnet"  # This one reads the log, where the others read the frames.
CLASSIFIER_MODEL = "signnet"
TEXT_MODELS = ("text_finder", "text_reader")  # These and the classifier read the logged crops.
_LEAST_WINDOW = 0.099
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Threads = Annotated[int, Field(ge=1, le=256)]
Precision = Literal["fp32", "fp16", "bf16"]
Options = dict[str, dict[str, Any]]  # by backend

# A list of one can be written as that one.
OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list) and given else [given])
Names = Annotated[list[str], OneOrMore]
Cores = Annotated[list[Annotated[int, Field(ge=0)]], OneOrMore]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class EngineSettings(Section):
    backend: Names | None
    device: str | None
    precision: Precision
    threads: Threads
    cores: Cores | None
    options: Options
    key_file: str | None
    memory_budget_mb: Positive | None


class BranchSettings(Section):
    enabled: bool = True
    every_m: Positive = 1.0
    idle_every_m: Positive | None = None
    from_mps: Annotated[float, Field(ge=0)] = 0.0
    min_score: Annotated[float, Field(gt=0, lt=1)] = 0.5
    backend: Names | None = None


class PlaceSettings(Section):
    backend: Names
    after: list[str] = []
    operators: list[str] = []

    @field_validator("after", "operators", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given


class ZoomSettings(Section):
    enabled: bool = True
    window: tuple[Share, Share, Share, Share] = (0.25, 0.28, 0.75, 0.62)
    times: Annotated[float, Field(gt=1, le=4)] = 1.8
    every_m: Positive = 5.0
    from_mps: Annotated[float, Field(ge=0)] = 17.0

    @field_validator("window")
    @classmethod
    def _is_open(cls, window: tuple[float, ...]) -> tuple[float, ...]:
        if min(window[2] - window[0], window[3] - window[1]) < _LEAST_WINDOW:
            raise ValueError("Give left, top, right and bottom, a tenth or more apart")
        return window


class ModelSettings(Section):
    card: str
    enabled: bool = True
    file: str | None = None
    key_file: str | None = None
    backend: Names | None = None
    device: str | None = None
    precision: Precision | None = None
    threads: Threads | None = None
    cores: Cores | None = None
    options: Options = {}
    place: list[PlaceSettings] = []
    pixels: Annotated[int, Field(ge=10_000, le=10_000_000)] | None = None
    skip_top: Annotated[float, Field(ge=0, le=0.45)] = 0.0
    skip_bottom: Annotated[float, Field(ge=0, le=0.45)] = 0.0
    auto_crop: bool = False
    zoom: ZoomSettings | None = None
    branches: dict[str, BranchSettings] = {}


class FootageSettings(Section):
    upside_down: bool = False


class SamplingSettings(Section):
    shortest_s: Annotated[float, Field(ge=0)]
    longest_s: Annotated[float, Field(ge=0.01)]
    assumed_speed_mps: Positive


class GpsSettings(Section):
    sigma_m: Annotated[float, Field(gt=0, le=1000)] | None
    longest_gap_s: Annotated[float, Field(ge=1, le=60)]
    find_offset: bool


class MappingSettings(Section):
    min_sightings: Annotated[int, Field(ge=2, le=100)]
    min_confidence: Share
    min_line_confidence: Share
    line_range_m: Annotated[float, Field(ge=5, le=50)]
    shortest_line_m: Annotated[float, Field(ge=2, le=100)]
    keep_picture: bool


class Settings(Section):
    region: Annotated[str, BeforeValidator(country)] | None
    engine: EngineSettings
    models: dict[str, ModelSettings]
    sampling: SamplingSettings
    gps: GpsSettings
    mapping: MappingSettings
    footage: FootageSettings = FootageSettings()

    @classmethod
    def leniently(cls, stored: dict[str, Any]) -> "Settings":
        """Reads what another release stored. What is missing or no longer valid is the default."""
        stored, defaults = deepcopy(stored), _defaults()
        while True:
            # A model that the defaults have gained since didn't run on that pass's frames.
            known = (*stored.get("models", ()), MARKINGS_MODEL, *TEXT_MODELS)
            models = {name: model for name, model in defaults["models"].items() if name in known}
            try:
                return cls.model_validate(merged(defaults | {"models": models}, stored))
            except ValidationError as error:
                _forget(stored, error.errors()[0]["loc"])

    def run_anywhere(self) -> "Settings":
        """Forgets where the models ran, which may have been on another machine."""
        values = self.model_dump() | {
            "engine": _defaults()["engine"] | {"key_file": self.engine.key_file}
        }
        for model in values["models"].values():
            for section in (model, *model["branches"].values()):
                for key in {*EngineSettings.model_fields, "place"} - {"key_file"}:
                    section.pop(key, None)
        return self.model_validate(values)


def merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Lays one set of keys over another. A bare heading changes nothing."""
    both = dict(under)
    for key, value in over.items():
        is_section = isinstance(under.get(key), dict) and isinstance(value, dict | None)
        both[key] = merged(under[key], value or {}) if is_section else value
    return both


@cache
def _defaults() -> dict[str, Any]:
    return dict(yaml.safe_load((files("roadcap.configs") / "default.yaml").read_bytes()))


def _forget(values: dict[Any, Any], key: tuple[Any, ...]) -> None:
    """Removes the deepest part of the key that is there."""
    inner = values[key[0]]
    if isinstance(inner, dict) and key[1:] and key[1] in inner:
        _forget(inner, key[1:])
    else:
        del values[key[0]]
