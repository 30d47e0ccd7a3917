"""A sign's boxes from frame to frame, and what they say of it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from lap import lapjv  # SciPy's solver loads all of scipy.optimize, which takes 14 MB.

from ...geometry.camera import Lens
from ...motion.pose import Pose
from ...settings import MappingSettings
from ...types import (
    LEAST_NAME_SHARE,
    NOT_A_SIGN,
    UNKNOWN,
    Array,
    Box,
    Doubt,
    Element,
    Observation,
    Shape,
    Sighting,
    Verdict,
    naming_weight,
)
from ..matching import names_differ
from .sizes import usual_size

MOST_SIGHTINGS = 400  # only what travels with the camera is seen for longer
_UNNAMED_FACTOR = 1.2  # a shop's logo is the likeliest thing to look like a sign and have no name
_ONLY_WRITING = ("--texts", "--general-directions", "--street-name-one-line")
_VAGUE_FACTOR = 1.7
_BORDER_PX = 1.5
_CUT_VOTE = 0.2  # Part of a sign can read as another sign.
_GATE = 12.0  # squared standard deviations
_CENTRE_SIGMA = 0.2  # This and the next are shares of the box's size.
_CUT_CENTRE_SIGMA = 0.35
_SIZE_SIGMA = 0.18  # This and the next are of the size's logarithm.
_CUT_SIZE_SIGMA = 0.4
_OTHER_NAME_COST = 2.0
_CLEAR_SCORE = 0.35
_BEST_SCORES = 5
_NOISE_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Seen:
    """One box, in the units of the image plane at z = 1."""

    sighting: Sighting
    box: Box
    centre: Array
    size: Array  # width, height
    cut: bool  # by the frame's edge, so that its centre and size are off
    pose: Pose | None

    @property
    def legibility(self) -> float:
        x1, y1, x2, y2 = self.box.corners
        return max(x2 - x1, y2 - y1) * (0.5 if self.cut else 1)

    @property
    def quality(self) -> float:
        """Returns how good its crop is to name it from, and to show."""
        return float(self.legibility * self.box.score**0.5)


def seen_in(
    observation: Observation, lens: Lens, pose: Pose | None, on_road: bool = False
) -> list[Seen]:
    """The boxes of what stands, or those of what lies on the road."""
    seen = []
    for number, box in enumerate(observation.boxes):
        if bool(box.on_road) != on_road:
            continue
        x1, y1, x2, y2 = box.corners
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        left, right, top, bottom = lens.rays(np.array([(x1, y), (x2, y), (x, y1), (x, y2)]))[:, :2]
        size = np.array([right[0] - left[0], bottom[1] - top[1]])
        cut = min(x1, y1, lens.width - x2, lens.height - y2) < _BORDER_PX
        if (size > 0).all():  # far outside a lens's calibration, undistortion folds over
            sighting = Sighting(observation.time_s, number)
            seen.append(Seen(sighting, box, (left + right) / 2, size, cut, pose))
    return seen


@dataclass(eq=False)
class Track:
    seen: list[Seen]
    latest: Seen  # may be newer than the last of `seen`, which a standing vehicle doesn't add to
    votes: Counter[str] = field(default_factory=Counter)  # from names that came with its boxes
    verdict: Verdict | None = None  # from its best crops, once it has ended

    @classmethod
    def of(cls, seen: Iterable[Seen]) -> "Track":
        ordered = sorted(seen, key=lambda one: one.sighting)
        track = cls([], ordered[-1])
        for one in ordered:
            track.add(one)
        return track

    def add(self, seen: Seen) -> None:
        self.seen.append(seen)
        self.latest = seen
        weight = naming_weight(seen.legibility) * (_CUT_VOTE if seen.cut else 1)
        unsaid = 1 - sum(probability for _, probability in seen.box.names)
        for name, probability in (*seen.box.names, (UNKNOWN, unsaid)):
            self.votes[name] += weight * probability  # type: ignore[assignment]

    @property
    def kind(self) -> str:
        return self.latest.box.kind

    @property
    def label(self) -> str:
        if self.verdict:
            return self.verdict.label or UNKNOWN
        votes = {name: count for name, count in self.votes.items() if name != NOT_A_SIGN}
        best = max(votes, key=votes.__getitem__)
        return best if votes[best] > LEAST_NAME_SHARE * sum(votes.values()) else UNKNOWN

    @property
    def is_legible(self) -> bool:
        """It was seen large or often enough for its name to be trusted."""
        return self.votes.total() > 1

    @property
    def _is_vague(self) -> bool:
        """Writing that can't be read, or a thing of no category, is more often a shop's board."""
        if not self.verdict or self.kind != "sign":
            return False
        if self.label == UNKNOWN:
            return not self.verdict.category
        return self.label.endswith(_ONLY_WRITING) and not self.verdict.text

    @property
    def usual_size(self) -> tuple[float, float]:
        return usual_size(self.kind, self.label)

    @property
    def confidence(self) -> float:
        """From its best scores, the chance that it is a sign, and how often it was seen."""
        scores = sorted((seen.box.score for seen in self.seen), reverse=True)[:_BEST_SCORES]
        no_sign = self.votes[NOT_A_SIGN] / self.votes.total()
        truth = self.verdict.truth if self.verdict else 1 - no_sign
        return sum(scores) / len(scores) * truth * (1 - 0.5 ** len(self.seen))

    def is_noise(self, settings: MappingSettings) -> bool:
        """Not worth a reviewer's time even as a doubted sign. Its boxes stay in the log."""
        return self.confidence < _NOISE_SHARE * settings.min_confidence

    def element(self, settings: MappingSettings) -> Element:
        """All that can be said of it without knowing where it is."""
        confidence, is_unnamed = self.confidence, (self.kind, self.label) == ("sign", UNKNOWN)
        factor = _VAGUE_FACTOR if self._is_vague else _UNNAMED_FACTOR if is_unnamed else 1
        least = settings.min_confidence * factor
        best = max(self.seen, key=lambda s: (bool(s.box.crop), s.quality))
        said = self.verdict or Verdict(1.0)
        return Element(
            self.kind,
            Shape.POINT,
            first_s=self.seen[0].sighting.time_s,
            last_s=self.latest.sighting.time_s,
            label=self.label if self.kind == "sign" or best.box.names or said.label else None,
            design=said.design,
            category=said.category,
            text=said.text,
            value=said.value,
            unit=said.unit,
            confidence=confidence,
            doubt=Doubt.LOW_CONFIDENCE if confidence < least else None,
            boxes=tuple(seen.sighting for seen in self.seen),
            best=best.sighting,
            crop=best.box.crop,
        )


@dataclass(frozen=True, eq=False)
class Forecast:
    """Where a track's box may be now: one row for each guess at its distance."""

    centres: Array
    sizes: Array
    costs: Array  # of each guess, given the track so far
    sigma: float  # of the centre, on top of what the box's own size adds


def associate(forecasts: dict[Track, Forecast], seen: list[Seen]) -> dict[Seen, Track]:
    """Clear boxes are paired first, so that no track strays onto a weak one (Zhang et al. 2022)."""
    pairs = _paired(forecasts, [one for one in seen if one.box.score >= _CLEAR_SCORE])
    taken = set(pairs.values())
    others = {track: forecast for track, forecast in forecasts.items() if track not in taken}
    return pairs | _paired(others, [one for one in seen if one.box.score < _CLEAR_SCORE])


def _paired(forecasts: dict[Track, Forecast], seen: list[Seen]) -> dict[Seen, Track]:
    """The cheapest pairing overall. A greedy one swaps the signs on a pole at every bump."""
    if not forecasts or not seen:
        return {}
    tracks, boxes = list(forecasts), _Boxes.of(seen)
    costs = np.full((len(tracks), len(seen)), _GATE)
    for row, columns in _within_reach(list(forecasts.values()), boxes):
        costs[row, columns] = _costs(tracks[row], forecasts[tracks[row]], boxes, columns)
    columns = lapjv(np.fmin(costs, _GATE), extend_cost=True)[1]
    pairs = ((row, column) for row, column in enumerate(columns) if column >= 0)
    return {seen[column]: tracks[row] for row, column in pairs if costs[row, column] < _GATE}


class _Boxes(NamedTuple):
    """A frame's boxes, with a row for each."""

    centres: Array
    sizes: Array
    cut: Array
    kinds: Array
    labels: Array

    @classmethod
    def of(cls, seen: list[Seen]) -> "_Boxes":
        rows = ((one.centre, one.size, one.cut, one.box.kind, one.box.label) for one in seen)
        return cls(*map(np.array, zip(*rows, strict=True)))


def _within_reach(forecasts: list[Forecast], boxes: _Boxes) -> Iterator[tuple[int, Array]]:
    """Yields each forecast's number with those of the boxes near its guesses, if there are any."""
    reach = _GATE**0.5 * _CUT_CENTRE_SIGMA * boxes.sizes
    lows, highs = boxes.centres - reach, boxes.centres + reach
    for row, forecast in enumerate(forecasts):
        if len(centres := forecast.centres):
            slack = _GATE**0.5 * forecast.sigma
            is_near = (lows < centres.max(axis=0) + slack) & (highs > centres.min(axis=0) - slack)
            if len(columns := np.flatnonzero(is_near[:, 0] & is_near[:, 1])):
                yield row, columns


def _costs(track: Track, forecast: Forecast, boxes: _Boxes, at: Array) -> Array:
    """Returns the cost of adding each of these boxes to the track, at its likeliest distance."""
    sizes, cut = boxes.sizes[at, None], boxes.cut[at, None] | track.latest.cut
    centre_sigmas = sizes * np.where(cut, _CUT_CENTRE_SIGMA, _CENTRE_SIGMA)[..., None]
    moved = (forecast.centres - boxes.centres[at, None]) ** 2 / (
        forecast.sigma**2 + centre_sigmas**2
    )
    grown = np.log(forecast.sizes / sizes) / np.where(cut, _CUT_SIZE_SIGMA, _SIZE_SIGMA)[..., None]
    misfits = moved + grown**2 / 2
    costs = (forecast.costs + misfits[..., 0] + misfits[..., 1]).min(axis=1)
    costs += 1 / len(track.seen)  # so that a stray box's track doesn't take over from an old one
    if (label := track.label) != UNKNOWN:
        costs += [_OTHER_NAME_COST * names_differ(label, own) for own in boxes.labels[at].tolist()]
    return np.where(boxes.kinds[at] == track.kind, costs, _GATE)
