"""A tile's work, as a worker does it."""

from collections.abc import Callable, Iterator, Sequence
from sqlite3 import Connection

from ..errors import InputError
from ..geometry import tiles
from ..monitor import Progress
from ..pool import LostError, Where, spread
from ..store import estimates
from ..store.estimates import Parcel
from .fusion.aligning import aligned
from .fusion.changes import changes
from .fusion.lines import fused_lines
from .fusion.points import fused_points
from .fusion.records import Fused
from .fusion.scene import Scene

_ESTIMATES_FOR_A_PROCESS = 2000  # with fewer, starting it costs what it saves


def fuse(parcel: Parcel) -> list[Fused]:
    if not (scene := Scene(parcel.opened())).has_own:
        return []
    tile = aligned(scene)
    return [*fused_points(tile), *fused_lines(tile)]


def compare(first_new: int, parcel: Parcel) -> list[Fused]:
    if len({drive >= first_new for drive in parcel.drives}) < 2:
        return []
    scene = Scene(parcel.opened())
    return changes(aligned(scene), first_new) if scene.has_own else []


def solutions(
    db: Connection, work: Callable[[Parcel], list[Fused]], where: Where, progress: Progress
) -> Iterator[tuple[int, int, Sequence[Fused]]]:
    """Of the map's stale tiles, each with its number and its stamp."""
    stamps = dict(estimates.stale_tiles(db))
    parcels = (estimates.parcel(db, tile) for tile in stamps)
    worth = estimates.count_stale(db) // _ESTIMATES_FOR_A_PROCESS + 1
    count = len(stamps) if where.jobs else min(len(stamps), worth)
    for done, (parcel, result) in enumerate(spread(work, parcels, count, where), start=1):
        try:
            made = result()
        except LostError as error:
            lon, lat = tiles.corners(parcel.tile).mean(axis=0)
            cause = f"its worker died each time, with {len(parcel.drives)} passes"
            remedy = "Give each worker more memory, with --jobs, and run this again."
            raise InputError(f"the tile at {lat:.3f}, {lon:.3f}", cause, remedy) from error
        yield parcel.tile, stamps[parcel.tile], made
        progress("tiles", done, len(stamps))
