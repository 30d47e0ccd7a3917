"""Finds room in one arena for every row, from the turn that writes it to the last that reads it.

A row that only one output needs may instead wait in that output's buffer, where nothing is yet.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ..graph import Array
from .steps import Port, Store, Turn

_MOST_BLOCKS = 40_000  # beyond it, finding room would take minutes
_WORTH_LENDING = 0.95  # of the arena without it
_LENT_ALIGNMENT = 64
LENT = 2**31  # It is added to an offset that is in an output's buffer, as RC_LENT is.
_Key = tuple[Store, int]


@dataclass(frozen=True)
class Arena:
    nbytes: int
    offsets: dict[Store, list[int]]  # of each row; or just one, where the rows lie together


@dataclass(eq=False)
class _Block:
    size: int
    born: int
    dies: int


def allocated(turns: list[Turn], alignment: int, lenders: dict[int, int]) -> Arena:
    """`lenders` gives the numbers of the outputs that may hold rows, by their buffers' numbers."""
    ports = [port for step in {turn.step for turn in turns} for port in (step.out, *step.inputs)]
    apart = {port.store for port in ports if port.store.in_arena}
    apart -= {port.store for port in ports if not port.by_rows}
    if sum(store.nbytes // store.pitch for store in apart) > _MOST_BLOCKS:
        apart = set()
    blocks = _lifetimes(turns, apart, alignment)
    distinct, lent = list(dict.fromkeys(blocks.values())), _lent(turns, blocks, apart, lenders)
    nbytes, places = _packed(distinct)
    if lent and sum(block.size for block in lent) > (1 - _WORTH_LENDING) * nbytes:
        less, others = _packed([block for block in distinct if block not in lent])
        if less < _WORTH_LENDING * nbytes:
            nbytes, places = less, others | lent
    offsets: dict[Store, list[int]] = {}
    for (store, row), block in blocks.items():
        rows = store.nbytes // store.pitch if store in apart else 1
        offsets.setdefault(store, [0] * rows)[row] = places[block]
    return Arena(nbytes, offsets)


def _touched(port: Port, turn: Turn, apart: set[Store]) -> Iterator[_Key]:
    if port.store in apart:
        low, high = port.bytes_for(turn.first, turn.end)
        yield from ((port.store, row) for row in range(low // port.pitch, high // port.pitch))
    elif port.store.in_arena:
        yield port.store, 0


def _lifetimes(turns: list[Turn], apart: set[Store], alignment: int) -> dict[_Key, _Block]:
    """An output that may lie over an input shares its block."""
    users: dict[_Key, list[int]] = {}
    for now, turn in enumerate(turns):
        for port in (*turn.step.inputs, turn.step.out):
            for key in _touched(port, turn, apart):
                users.setdefault(key, []).append(now)
    blocks: dict[_Key, _Block] = {}
    for (store, row), times in users.items():
        step, size = turns[times[0]].step, store.pitch if store in apart else store.nbytes
        block = _Block(size + -size % alignment, times[0], times[-1])
        for port in step.inputs if step.in_place else ():
            old, key = port.store, (port.store, row)
            alike = old.nbytes == store.nbytes and port.pitch == step.out.pitch
            done_with = all(now < times[0] or turns[now].step is step for now in users.get(key, ()))
            if alike and done_with and key in blocks and (old in apart) == (store in apart):
                block = blocks[key]
                block.dies = max(block.dies, times[-1])
                break
        blocks[store, row] = block
    return blocks


def _lent(
    turns: list[Turn], blocks: dict[_Key, _Block], apart: set[Store], lenders: dict[int, int]
) -> dict[_Block, int]:
    """Places the rows that are alive at the peak, each past what its output holds when it dies."""
    serves = defaultdict[Store, set[int]](set)
    for turn in turns:
        serves[turn.step.out.store] |= turn.step.serves
    needs = defaultdict[_Block, set[int | None]](set)
    for (store, _), block in blocks.items():
        needs[block] |= serves[store] if store in apart and store.nbytes > store.pitch else {None}
    peak, lent = _in_use(needs).argmax(), {}
    waiting = sorted((b for b in needs if b.born <= peak <= b.dies), key=lambda block: block.dies)
    for output in (store for store in serves if store.buffer in lenders):
        ends = (
            t.step.out.bytes_for(t.first, t.end)[1] * (t.step.out.store is output) for t in turns
        )
        filled, free = list(accumulate(ends, max)), 0
        for block in (block for block in waiting if needs[block] == {lenders[output.buffer or 0]}):
            offset = max(free, filled[block.dies])
            offset += -offset % _LENT_ALIGNMENT
            if offset + block.size <= output.nbytes:
                lent[block], free = LENT + offset, offset + block.size
    return lent


def _in_use(blocks: Iterable[_Block]) -> Array:
    """Returns the bytes that are alive in each turn, up to the one after the last block dies."""
    size, born, dies = np.reshape([(b.size, b.born, b.dies) for b in blocks], (-1, 3)).astype(int).T
    return np.bincount(np.r_[born, dies + 1], np.r_[size, -size], minlength=1).cumsum()


def _packed(blocks: list[_Block]) -> tuple[int, dict[_Block, int]]:
    """Each goes to the lowest gap that fits. No one order is always best, so several are tried."""
    if not blocks:
        return 0, {}
    size, born, dies = np.array([(b.size, b.born, b.dies) for b in blocks], np.int64).T
    # It is the most that is ever in use during each block's life.
    crowded = np.maximum.reduceat(_in_use(blocks), np.c_[born, dies + 1].ravel())[::2]
    keys: list[tuple[Array, ...]] = [(born, -size), (born, -dies), (-size, born - dies)]
    keys += [(born - dies, -size, -crowded), (born, -size, -crowded)]
    tries = []
    for order in map(np.lexsort, keys):
        offsets = np.zeros_like(size)
        offsets[order] = _lowest_gaps(size[order], born[order], dies[order])
        tries.append(offsets)
        if (offsets + size).max() <= crowded.max():
            break
    best = min(tries, key=lambda offsets: (offsets + size).max())
    return int((best + size).max()), dict(zip(blocks, best.tolist(), strict=True))


def _lowest_gaps(size: Array, born: Array, dies: Array) -> Array:
    offsets = np.zeros_like(size)
    for at in range(1, len(size)):
        (met,) = ((born[:at] <= dies[at]) & (dies[:at] >= born[at])).nonzero()
        met = met[offsets[met].argsort()]
        free_from = np.concatenate([[0], np.maximum.accumulate(offsets[met] + size[met])])
        fits = np.append(offsets[met] - free_from[:-1] >= size[at], True)
        offsets[at] = free_from[fits.argmax()]
    return offsets
