"""How many lanes go each way at each step, where the whole of that way's width was seen."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple, TypeVar

from ..drives import Drives
from .sections import Cell, Section

UNSEEN_TURN = "?"
_FEWEST_STEPS = 4
_MOST_FILLED = 8  # steps
Value = TypeVar("Value")


class Count(NamedTuple):
    """It is as the track goes. What isn't known is None."""

    forward: int | None = None
    backward: int | None = None
    total: int | None = None  # It includes a lane for turning from both directions.
    turns_forward: str | None = None
    turns_backward: str | None = None


def counts_of(
    drives: Drives, sections: Sequence[Section], is_one_way: Sequence[bool], kerb_side: int
) -> list[Count]:
    raw = [_count(*pair, kerb_side) for pair in zip(sections, is_one_way, strict=True)]
    counts = list[Count]()
    for leg in drives.legs:
        *numbers, forward, backward = zip(*raw[leg.start : leg.stop], strict=True)
        for own in map(Count, *map(_steadied, numbers), forward, backward):
            turns = zip((own.forward, own.backward), own[-2:], strict=True)
            fitting = (text if text and text.count("|") + 1 == n else None for n, text in turns)
            counts.append(Count(own.forward, own.backward, own.total, *fitting))
    return counts


def _count(section: Section, is_one_way: bool, kerb_side: int) -> Count:
    ours = list(takewhile(lambda cell: cell.sense == 1, section.cells))
    rest = section.cells[len(ours) :]
    is_unmarked = any(not (cell.near.is_painted or cell.far.is_painted) for cell in ours)
    ends = rest[0].sense is not None if rest else section.has_far_end
    if is_unmarked or not (section.has_near_end and section.driven in ours and ends):
        return Count()
    count = Count(len(ours), turns_forward=_turns(ours[::kerb_side]))
    if is_one_way and not rest:
        return count._replace(backward=0, total=len(ours))
    theirs = [cell for cell in rest if cell.sense == -1]
    if not (theirs and section.has_far_end and all(cell.sense in (0, -1) for cell in rest)):
        return count
    turns = _turns(theirs[::-kerb_side])
    return count._replace(backward=len(theirs), total=len(section.cells), turns_backward=turns)


def _turns(cells: Sequence[Cell]) -> str | None:
    """Takes them from left to right, as their drivers see them."""
    turns = [cell.turn for cell in cells]
    return "|".join(turn or UNSEEN_TURN for turn in turns) if any(turns) else None


def _steadied(values: Sequence[Value | None]) -> list[Value | None]:
    """Fills short breaks between like values, and then forgets what lasts only a few steps."""
    filled = _filled(values)
    runs = [(value, len(list(own))) for value, own in groupby(filled)]
    return _filled(
        [v if count >= _FEWEST_STEPS else None for v, count in runs for _ in range(count)]
    )


def _filled(values: Sequence[Value | None]) -> list[Value | None]:
    runs = [(value, len(list(own))) for value, own in groupby(values)]
    for at in range(1, len(runs) - 1):
        value, count = runs[at]
        if value is None and count <= _MOST_FILLED and runs[at - 1][0] == runs[at + 1][0]:
            runs[at] = runs[at - 1][0], count
    return [value for value, count in runs for _ in range(count)]
