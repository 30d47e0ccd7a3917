"""What a run did, for people and for programs."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...engine import Stage
from ..calibration.describing import cautions, described
from ..sources.discovery.recording import Recording, first_of
from ..sources.times import iso
from ..store.layers import features
from ..store.passes import Pass
from .drive import Outcome

_NO_GPS = (
    "No GPS was given or found, so signs have a time, a name and a picture but no position,"
    " and no lines were mapped. To place them, add --gps FILE --redo."
)


@dataclass
class Summary:
    """The counts are of this run's inputs, including what the survey held of them before."""

    survey: str
    processed_s: float
    elapsed_s: float
    real_time_factor: float
    distance_m: float = 0.0
    elements: dict[str, int] = field(default_factory=dict)
    length_m: dict[str, float] = field(default_factory=dict)
    doubted: int = 0
    camera: dict[str, Any] = field(default_factory=dict)
    backends: dict[str, str] = field(default_factory=dict)  # by model
    fell_back: dict[str, str] = field(default_factory=dict)  # why, by model
    drives: list[dict[str, Any]] = field(default_factory=list)
    already_mapped: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False


def summarise(
    db: sqlite3.Connection,
    survey: Path,
    done: Sequence[tuple[Recording, Outcome]],
    elapsed_s: float,
) -> Summary:
    outcomes = [outcome for _, outcome in done]
    timed = (o for one, o in done if not one.viewpoint or one.clock.start_s is not None)
    processed_s = sum(outcome.processed_s for outcome in timed)
    summary = Summary(
        str(survey), round(processed_s, 2), round(elapsed_s, 2), round(processed_s / elapsed_s, 2)
    )
    for fid in {outcome.mapped.fid for outcome in outcomes}:
        count_elements(db, fid, summary)
    summary.drives = [_drive(one, outcome.mapped) for one, outcome in done if outcome.calibration]
    summary.already_mapped = [
        first_of(outcome.mapped.source, len(one.parts))
        for one, outcome in done
        if not outcome.calibration
    ]
    for outcome in outcomes:
        summary.warnings += outcome.warnings
        summary.backends |= {name: Stage.places(own) for name, own in outcome.stages.items()}
        summary.fell_back |= {
            name: one.why for name, own in outcome.stages.items() for one in own if one.fell_back
        }
        if outcome.calibration and not outcome.mapped.has_gps:
            summary.warnings.append(_NO_GPS)
        elif outcome.calibration:
            summary.camera = described(outcome.calibration)
            summary.warnings += cautions(outcome.calibration, outcome.mapped.source)
    summary.warnings = list(dict.fromkeys(summary.warnings))
    return summary


def count_elements(db: sqlite3.Connection, pass_fid: int, summary: Summary) -> None:
    counts = Counter(summary.elements)
    for feature in features(db, pass_fid):
        kind, length_m = feature.properties["kind"], feature.properties.get("length_m")
        if feature.layer == "tracks":
            summary.distance_m = round(summary.distance_m + (length_m or 0), 1)
        elif feature.layer == "gaps":
            continue
        elif not feature.trusted:
            summary.doubted += 1
        else:
            counts[kind] += 1
            if length_m:
                summary.length_m[kind] = round(summary.length_m.get(kind, 0) + length_m, 1)
    summary.elements = dict(counts)


def _drive(recording: Recording, mapped: Pass) -> dict[str, Any]:
    start_s = mapped.true_start_s
    return {
        "source": mapped.source,
        "files": len(recording.parts),
        "gps": recording.gps_source,
        "start": None if start_s is None else iso(start_s),
        "clock": recording.clock.how,
        "clock_offset_s": mapped.clock_offset_s,
        "camera": described(mapped.calibration()) if mapped.has_gps else None,
    }
