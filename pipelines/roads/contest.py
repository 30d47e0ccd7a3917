"""Signs that were seen from one road, but may be for a ramp or a side street beside it.

An inventory lists them under the road that was driven. No rule of that road follows from them.
"""

import numpy as np

from ..types import Array
from .drives import SAME_WAY, Spots
from .referencing import Referencer

_REACH_M = 15.0
_ROADSIDE_M = 9.0  # Nearer the track than this, a sign is its road's unless another lies between.
_LEAST_ASIDE_M = 5.0
_AROUND = np.arange(-8, 9)  # These steps' lines are the driven road's own.


def contested(referencer: Referencer, spots: Spots) -> Array:
    """Says of each whether another road lies between it and the track, or much nearer to it."""
    network, steps, found = referencer.network, referencer.drives.steps, referencer.locate(spots)
    is_contested = np.zeros(len(found), bool)
    passed = np.flatnonzero((found["step"] >= 0) & (found["line"] >= 0))
    feet = network.feet(spots.place[passed], _REACH_M)
    own, place = found[passed[feet.at]], spots.place[passed[feet.at]]
    around = np.clip(own["step"][:, None] + _AROUND, 0, len(steps) - 1)
    is_other = (referencer.match["line"][around] != feet.line[:, None]).all(axis=1)
    step = steps[own["step"]]
    sign_m, road_m, driven_m = (
        ((at - step["place"]) * step["heading"].conj()).imag
        for at in (place, network.place(feet.chain_m), network.place(own["chain_m"]))
    )
    cosine = (feet.tangent * step["heading"].conj()).real
    is_parallel = np.abs(cosine) > SAME_WAY
    # Neither the oncoming carriageway counts, nor a second route that is drawn on the same line.
    is_other &= ~(is_parallel & (network.one_way[feet.line] * cosine < 0))
    is_other &= ~is_parallel | (np.abs(road_m - driven_m) > 1)
    is_between = is_parallel & (road_m * sign_m > 0) & (np.abs(road_m) < np.abs(sign_m))
    is_between &= np.abs(sign_m) > _LEAST_ASIDE_M
    is_nearer = (np.abs(sign_m) > _ROADSIDE_M) & (np.abs(feet.offset) < np.abs(own["left_m"]))
    is_contested[passed[feet.at[is_other & (is_between | is_nearer)]]] = True
    return is_contested
