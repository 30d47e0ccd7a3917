"""The shape of the settings. Their values and meanings are in configs/default.yaml."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Threads = Annotated[int, Field(ge=1, le=256)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class EngineSettings(Section):
    backend: str
    threads: Threads


class BranchSettings(Section):
    enabled: bool = True
    every_m: Positive = 1.0
    min_score: Annotated[float, Field(gt=0, lt=1)] = 0.5


class ModelSettings(Section):
    card: str
    enabled: bool = True
    backend: str | None = None
    threads: Threads | None = None
    pixels: Annotated[int, Field(ge=10_000, le=10_000_000)] | None = None
    skip_top: Annotated[float, Field(ge=0, le=0.45)] = 0.0
    skip_bottom: Annotated[float, Field(ge=0, le=0.45)] = 0.0
    branches: dict[str, BranchSettings] = {}


class SamplingSettings(Section):
    shortest_s: Annotated[float, Field(ge=0)]
    longest_s: Annotated[float, Field(ge=0.01)]
    assumed_speed_mps: Positive


class GpsSettings(Section):
    sigma_m: Annotated[float, Field(gt=0, le=1000)] | None
    longest_gap_s: Annotated[float, Field(ge=1, le=60)]


class MappingSettings(Section):
    min_sightings: Annotated[int, Field(ge=2, le=100)]
    min_confidence: Share
    min_line_confidence: Share
    line_range_m: Annotated[float, Field(ge=5, le=50)]
    shortest_line_m: Annotated[float, Field(ge=2, le=100)]


class Settings(Section):
    engine: EngineSettings
    models: dict[str, ModelSettings]
    sampling: SamplingSettings
    gps: GpsSettings
    mapping: MappingSettings
