"""What a run did, for people and for programs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...engine import Stage
from ..calibration.describing import cautions, described
from ..sources.discovery.recording import Recording, first_of
from ..sources.times import iso
from ..store.passes import Pass
from ..store.survey import Survey
from ..types import Element, GapReason
from .drive import Outcome

_NO_GPS = (
    "No GPS was given or found, so signs have a time, a name and a picture but no position,"
    " and no lines were mapped. To place them, add --gps FILE --redo."
)
_REMEDIES = {
    GapReason.NOTHING_SEEN: "Drive it again by day, with the lens clear.",
    GapReason.NO_ROAD: "Check the video for rain, darkness or noise, and the camera's mount.",
    GapReason.POOR_PICTURE: "What was found there is mapped. Drive it again in clear daylight.",
    GapReason.UPSIDE_DOWN: "Add --redo, with --set footage.upside_down=true unless that was set.",
    GapReason.FROZEN: "Check the video. If the vehicle stands in it, the clock is wrong.",
    GapReason.BACKWARDS: "Give the front camera's clips.",
    GapReason.OTHER_PACE: "For a time-lapse, add --time-lapse N --redo. Else check the log,"
    " the start, and the camera's height.",
}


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
    seen_m: float = 0.0  # It is the part of the distance that had a usable picture.


def summarise(
    survey: Survey, done: Sequence[tuple[Recording, Outcome]], elapsed_s: float
) -> Summary:
    timed = (outcome for one, outcome in done if not one.viewpoint or one.clock.start_s is not None)
    processed_s = sum(outcome.processed_s or 0.0 for outcome in timed)
    speed = round(processed_s / elapsed_s, 2)
    summary = Summary(str(survey.path), round(processed_s, 2), round(elapsed_s, 2), speed)
    for fid in {outcome.mapped.fid for _, outcome in done}:
        count_elements(survey, fid, summary)
    for recording, outcome in done:
        summary.warnings += outcome.warnings
        if outcome.processed_s is None:
            summary.already_mapped.append(first_of(outcome.mapped.source, len(recording.parts)))
            continue
        summary.drives.append(_drive(recording, outcome.mapped))
        for name, stages in outcome.stages.items():
            summary.backends[name] = Stage.places(stages)
            summary.fell_back.update((name, stage.why) for stage in stages if stage.fell_back)
        summary.warnings += [] if outcome.mapped.gps else [_NO_GPS]
        describe_camera(outcome.mapped, summary)
    summary.warnings = list(dict.fromkeys(summary.warnings))
    return summary


def describe_camera(mapped: Pass, summary: Summary) -> None:
    if mapped.gps and mapped.calibration:
        summary.camera = described(mapped.calibration)
        summary.warnings += cautions(mapped.calibration, mapped.source)


def count_elements(survey: Survey, fid: int, summary: Summary) -> None:
    before_m, blind = summary.distance_m, defaultdict[GapReason, list[Element]](list)
    for element in survey.layers.of_pass(fid):
        kind, length_m = element.kind, element.length_m
        if element.layer == "tracks":
            summary.distance_m = round(summary.distance_m + (length_m or 0), 1)
        elif element.reason and element.reason in _REMEDIES:
            blind[element.reason].append(element)
        elif element.is_trusted:
            summary.elements[kind] = summary.elements.get(kind, 0) + 1
            if length_m:
                summary.length_m[kind] = round(summary.length_m.get(kind, 0) + length_m, 1)
        elif element.layer != "gaps":
            summary.doubted += 1
    seen_m = summary.distance_m - before_m
    for reason, gaps in blind.items():
        seen_m -= (lost_m := sum(gap.length_m or 0 for gap in gaps))
        summary.warnings.append(
            f"{gaps[0].source}: {lost_m:.0f} m weren't seen, the first {gaps[0].source_s:.0f} s"
            f" in. {reason.capitalize().replace('gps', 'GPS')}. {_REMEDIES[reason]}"
        )
    summary.seen_m = round(summary.seen_m + max(seen_m, 0), 1)


def _drive(recording: Recording, mapped: Pass) -> dict[str, Any]:
    start_s = mapped.true_start_s
    return {
        "source": mapped.source,
        "files": len(recording.parts),
        "gps": recording.gps_source,
        "start": None if start_s is None else iso(start_s),
        "clock": recording.clock.how,
        "clock_offset_s": mapped.clock_offset_s,
        "camera": described(mapped.calibration) if mapped.gps and mapped.calibration else None,
    }
