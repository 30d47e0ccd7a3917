"""Has each track named once, from its best crops, when it ends."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ...settings import MappingSettings
from ...types import Box, Sighting, Verdict
from .tracks import Seen, Track

_HOPELESS_SHARE = 0.9  # It is a share of the confidence that an exported sign needs.
_MOST_CROPS = 3
_NEXT_SHARE = (
    0.88  # The nearest frames share their blur and slant, so each crop is from further off.
)
_LEAST_KEPT_TRUTH = 0.3  # The crops of what is less likely than this aren't worth their room.
_UNCHECKED = Verdict(truth=0.45)  # With no crop to show for it, a track is never trusted.


class SignModel(Protocol):
    def judges(self, kind: str) -> bool: ...

    def judge(self, boxes: Sequence[Box]) -> Verdict:
        """Takes one thing's boxes, with their crops, the best first."""


class Evidence(NamedTuple):
    """What the log has to keep, so that a track can be named again without the video."""

    crops: list[Sighting]
    verdicts: list[tuple[Sighting, Verdict]]


class Naming:
    """With no model or no crops, a track keeps what the log says of its boxes."""

    def __init__(self, model: SignModel | None = None) -> None:
        self._model, self._evidence = model, Evidence([], [])

    def name(self, track: Track) -> None:
        best = best_crops(track)
        model = self._model if self._model and self._model.judges(track.kind) else None
        if not (best and model):
            self._evidence.crops.extend(seen.sighting for seen in best)
            if judged := [seen for seen in track.seen if seen.box.verdict]:
                track.verdict = max(judged, key=_quality).box.verdict
            elif model and not track.latest.box.names:
                track.verdict = _UNCHECKED
            return
        track.verdict = verdict = model.judge([seen.box for seen in best])
        self._evidence.verdicts.append((best[0].sighting, verdict))
        if verdict.truth >= _LEAST_KEPT_TRUTH:
            self._evidence.crops.extend(seen.sighting for seen in best[: verdict.crops])

    def is_worth_naming(self, track: Track, settings: MappingSettings) -> bool:
        """A classifier can only lower the detector's confidence. With none, any track is."""
        is_unjudged = not (self._model and self._model.judges(track.kind)) or track.latest.box.names
        return (
            bool(is_unjudged or track.verdict)
            or track.confidence >= _HOPELESS_SHARE * settings.min_confidence
        )

    def spare(self, track: Track) -> None:
        """Keeps one crop of a track that can't be placed, as another calibration may place it."""
        self._evidence.crops.extend(seen.sighting for seen in best_crops(track)[:1])

    def take_evidence(self) -> Evidence:
        evidence, self._evidence = self._evidence, Evidence([], [])
        return evidence


def best_crops(track: Track) -> list[Seen]:
    """Returns none if the log has the track's verdict, but has dropped the crop for it."""
    best = sorted(
        (s for s in track.seen if s.box.crop or s.box.verdict), key=_quality, reverse=True
    )
    chosen = best[:1] if best and best[0].box.crop else []
    for seen in best if chosen else ():
        if seen.box.crop and _quality(seen) < _NEXT_SHARE * _quality(chosen[-1]):
            chosen.append(seen)
    return chosen[:_MOST_CROPS]


def _quality(seen: Seen) -> float:
    return float(seen.legibility * seen.box.score**0.5)
