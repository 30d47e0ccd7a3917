"""Has each track named once, from its best crops, when it ends."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ...settings import MappingSettings
from ...types import ON_POSTS, Box, Sighting, Verdict
from .tracks import Seen, Track

_HOPELESS_SHARE = 0.9  # This and the next are shares of the confidence that an exported sign needs.
_STARTING_SHARE = 0.78
_MOST_CROPS = 3
# The nearest frames share their blur and slant, so each crop is from further off than the last.
_NEXT_SHARE = 0.88
_LEAST_KEPT_TRUTH = 0.3  # The crops of what is less likely than this aren't worth their room.


class SignModel(Protocol):
    def judges(self, kind: str) -> bool: ...

    def judge(self, boxes: Sequence[Box]) -> Verdict:
        """Takes one thing's boxes, with their crops, the best first."""


class Evidence(NamedTuple):
    """What the log has to keep, so that a track can be named again without the video."""

    crops: list[Sighting]
    verdicts: list[tuple[Sighting, Verdict]]


class Naming:
    """With no model or no crops, a track keeps what the log says of its boxes.

    `has_verdicts` says that a classifier has judged this log. Its tracks are then followed just as
    they were, and one that it never saw isn't trusted.
    """

    def __init__(self, model: SignModel | None = None, has_verdicts: bool = False) -> None:
        self._model, self._has_verdicts, self._evidence = model, has_verdicts, Evidence([], [])

    def name(self, track: Track, settings: MappingSettings) -> None:
        best = best_crops(track)
        model = self._model if self._model and self._model.judges(track.kind) else None
        if not (best and model):
            self._evidence.crops.extend(seen.sighting for seen in best)
            if judged := [seen for seen in track.seen if seen.box.verdict]:
                track.verdict = max(judged, key=lambda seen: seen.quality).box.verdict
            elif self.judges(track.latest.box):
                # With no crop to show for it, a track is never trusted.
                track.verdict = Verdict(truth=settings.min_confidence)
            return
        track.verdict = verdict = model.judge([seen.box for seen in best])
        self._evidence.verdicts.append((best[0].sighting, verdict))
        if verdict.truth >= _LEAST_KEPT_TRUTH:
            self._evidence.crops.extend(seen.sighting for seen in best[: verdict.crops])

    def is_worth_following(self, seen: Seen, settings: MappingSettings) -> bool:
        """Most boxes are weak and false. Such a one may carry on a track, but starts none."""
        least = _STARTING_SHARE * settings.min_confidence
        return seen.box.score >= least or not self.judges(seen.box)

    def is_worth_naming(self, track: Track, settings: MappingSettings) -> bool:
        """A classifier can only lower the detector's confidence. With none, any track is."""
        if track.verdict or not self.judges(track.latest.box):
            return True
        return track.confidence >= _HOPELESS_SHARE * settings.min_confidence

    def spare(self, track: Track) -> None:
        """Keeps one crop of a track that can't be placed, as another calibration may place it."""
        self._evidence.crops.extend(seen.sighting for seen in best_crops(track)[:1])

    def take_evidence(self) -> Evidence:
        evidence, self._evidence = self._evidence, Evidence([], [])
        return evidence

    def judges(self, box: Box) -> bool:
        if self._model:
            return self._model.judges(box.kind) and not box.names
        return self._has_verdicts and box.kind in ON_POSTS and not box.names


def best_crops(track: Track) -> list[Seen]:
    """Returns none if the log has the track's verdict, but has dropped the crop for it."""
    with_crops = (seen for seen in track.seen if seen.box.crop or seen.box.verdict)
    best = sorted(with_crops, key=lambda seen: seen.quality, reverse=True)
    chosen = best[:1] if best and best[0].box.crop else []
    for seen in best if chosen else ():
        if seen.box.crop and seen.quality < _NEXT_SHARE * chosen[-1].quality:
            chosen.append(seen)
    return chosen[:_MOST_CROPS]
