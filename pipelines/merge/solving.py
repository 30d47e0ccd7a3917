"""A tile's work: read here, solved by a worker, and written back."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..geometry import tiles
from ..monitor import Progress
from ..pool import LostError, Where, spread
from ..store.estimates import Row
from ..store.passes import Origin
from ..store.survey import Survey
from ..types import Decision
from .fusion.aligning import aligned
from .fusion.changes import changes
from .fusion.lines import fused_lines
from .fusion.points import fused_points
from .fusion.records import Drive, Estimate, Fused, Patch
from .fusion.scene import Scene

_ESTIMATES_FOR_A_PROCESS = 2000  # With fewer, starting it costs what it saves.
_COMMIT_S = 2.0


@dataclass(frozen=True)
class TilePayload:
    """All that a tile is solved with, still encoded, so that a worker does the decoding."""

    tile: int
    rows: list[Row]
    drives: dict[int, Drive]
    former: dict[str, str]  # the stretches of each of its lines, as JSON
    decided: dict[str, Decision]

    @classmethod
    def read(cls, survey: Survey, tile: int) -> "TilePayload":
        rows = survey.estimates.in_tile(tile)
        former = {key: stretches for key, _, stretches in survey.estimates.lines(tile)}
        keys = [*(row.id for row in rows if row.is_decided), *former]
        decided = {key: survey.decisions.decided(key) for key in keys}
        return cls(tile, rows, drives_of(survey, rows), former, decided)

    def decoded(self) -> Patch:
        decided = self.decided.get
        estimates = [
            Estimate(row.fid, row.pass_fid, row.element(), row.crop_bytes or 0, decided(row.id, {}))
            for row in self.rows
        ]
        standing = [one for one in estimates if one.decided or not one.element.is_added]
        former = {key: json.loads(stretches) for key, stretches in self.former.items()}
        return Patch(self.tile, standing, self.drives, former, self.decided)


def drives_of(survey: Survey, rows: Sequence[Row]) -> dict[int, Drive]:
    return {
        one.fid: Drive((one.start_s or 0) + one.from_s, one.kinds, one.origin is Origin.CONTROL)
        for one in map(survey.passes.get, {row.pass_fid for row in rows})
    }


def fuse(payload: TilePayload) -> list[Fused]:
    if not (scene := Scene(payload.decoded())).has_own:
        return []
    tile = aligned(scene)
    return [*fused_points(tile), *fused_lines(tile)]


def compare(first_new: int, payload: TilePayload) -> list[Fused]:
    if len({drive >= first_new for drive in payload.drives}) < 2:
        return []
    scene = Scene(payload.decoded())
    return changes(aligned(scene), first_new) if scene.has_own else []


def solutions(
    survey: Survey, work: Callable[[TilePayload], list[Fused]], where: Where, progress: Progress
) -> Iterator[tuple[int, int, Sequence[Fused]]]:
    """Yields those of the map's stale tiles, each with its number and its stamp."""
    stamps = survey.estimates.stale_tiles()
    payloads = (TilePayload.read(survey, tile) for tile in stamps)
    worth = survey.estimates.count_stale() // _ESTIMATES_FOR_A_PROCESS + 1
    count = len(stamps) if where.jobs else min(len(stamps), worth)
    for done, (payload, result) in enumerate(spread(work, payloads, count, where), start=1):
        try:
            made = result()
        except LostError as error:
            lon, lat = tiles.corners(payload.tile).mean(axis=0)
            cause = f"its worker died each time, with {len(payload.drives)} passes"
            remedy = "Give each worker more memory, with --jobs, and run this again."
            raise InputError(f"the tile at {lat:.3f}, {lon:.3f}", cause, remedy) from error
        yield payload.tile, stamps[payload.tile], made
        progress("tiles", done, len(stamps))


def solve(survey: Survey, where: Where, progress: Progress, in_steps: bool = True) -> int:
    """`in_steps`, it commits as it goes, so that one that is cut off is carried on by the next."""
    count, committed = 0, time.monotonic()
    with survey.transaction():
        for tile, stamp, made in solutions(survey, fuse, where, progress):
            for fused in made if survey.estimates.clear_tile(tile, stamp) else ():
                _put(survey, tile, fused)
            count += 1
            if in_steps and time.monotonic() - committed > _COMMIT_S:
                survey.commit()
                committed = time.monotonic()
    return count


def _put(survey: Survey, tile: int, fused: Fused) -> None:
    element, is_whole = fused.element, not fused.stretches
    for key in fused.inherits:
        # One that was added on the map itself gives way to what has now been seen there.
        if is_whole and (other := survey.layers.find(key, [element.layer])) and other.is_added:
            survey.layers.delete(element.layer, key)
        survey.decisions.share(key, element.id, () if is_whole else ["lon_lat"])
    crop = survey.estimates.crop(fused.best.fid) if fused.best.crop_bytes else None
    survey.decisions.put(replace(element, crop=crop))
    survey.estimates.tie(element.id, tile, fused.members, fused.stretches)
