"""The shape of the settings. Their values and meanings are in configs/default.yaml."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from .catalogue.regions import country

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
    zoom: ZoomSettings | None = None
    branches: dict[str, BranchSettings] = {}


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


class Settings(Section):
    region: Annotated[str, BeforeValidator(country)] | None
    engine: EngineSettings
    models: dict[str, ModelSettings]
    sampling: SamplingSettings
    gps: GpsSettings
    mapping: MappingSettings
