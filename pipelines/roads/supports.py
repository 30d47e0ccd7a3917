"""Which signs stand on one post."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from ..geometry.earth import ecef_from_lon_lat
from ..geometry.vectors import tree
from ..types import ON_POSTS, Element

_LEAST_REACH_M = 0.5
_MOST_REACH_M = 1.5


def supports_of(signs: Iterable[Element], is_merged: bool) -> dict[str, str]:
    """Returns the id of the highest sign on each one's post, for those that aren't that sign.

    Unless they are merged, two passes' signs lie apart by their receivers' errors, and share none.
    """
    ids, rows, plates = list[str](), [], []
    for one in signs:
        if one.lon_lat is not None and one.kind in ON_POSTS:
            plates += [(len(ids), one.plate_of)] if one.plate_of else []
            ids.append(one.id)
            drive = None if is_merged else one.pass_fid
            rows.append((*one.lon_lat.tolist(), one.sigma_geometry_m, one.height_m, drive))
    if not ids:
        return {}
    lon, lat, sigma_m, height_m, drives = np.nan_to_num(np.array(rows, float)).T
    ecef = ecef_from_lon_lat(np.column_stack([lon, lat]))
    first, second = tree(ecef).query_pairs(_MOST_REACH_M, output_type="ndarray").T
    reach_m = _LEAST_REACH_M + np.hypot(sigma_m[first], sigma_m[second])
    is_near = np.linalg.norm(ecef[first] - ecef[second], axis=1) < reach_m
    is_near &= (drives[first] == drives[second]) | (drives[first] * drives[second] == 0)
    numbers = {key: at for at, key in enumerate(ids)}
    hung = np.array([(at, numbers[key]) for at, key in plates if key in numbers], int)
    pairs = np.hstack([[first[is_near], second[is_near]], hung.reshape(-1, 2).T])
    graph = coo_matrix((np.ones(pairs.shape[1]), tuple(pairs)), (len(ids),) * 2)
    post = connected_components(graph, directed=False)[1]
    order = np.lexsort((-height_m, post))
    highest = order[np.diff(post[order], prepend=-1) > 0][post]
    return {ids[at]: ids[highest[at]] for at in np.flatnonzero(highest != np.arange(len(ids)))}
