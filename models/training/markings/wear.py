"""What is easily taken for paint: seams, repairs, cracks, covers, rails and joints."""

import numpy as np

from ..augment import log_uniform, one_of
from .plan import Paint, Stain
from .streets import END_M, Street
from .transverse import Cut


def add_wear(street: Street, from_m: float) -> None:
    rng, axis, stains = street.rng, street.axis, street.plan.stains
    edges_m = street.section.edge_m(0), street.section.edge_m(1)
    for _ in range(int(rng.integers(0, 9))):
        choice, offset_m = rng.random(), rng.uniform(*edges_m)
        start_m = rng.uniform(from_m - 10, 25)
        end_m, gain = start_m + log_uniform(rng, 1, 60), (log_uniform(rng, 0.65, 1.28),) * 3
        if choice < 0.3:
            outline = axis.band(start_m, end_m, offset_m, offset_m + log_uniform(rng, 0.4, 5))
            stains.append(Stain(outline, gain))
        elif choice < 0.55:
            course = axis.course(start_m, end_m, offset_m)[::5]
            wander = rng.normal(0, one_of(rng, (0, 0.03, 0.08)), len(course)).cumsum()
            seam = (log_uniform(rng, 0.5, 1.17),) * 3
            stains.append(Stain(course + wander * (1 + 1j), seam, rng.uniform(0.03, 0.15)))
        elif choice < 0.75:
            course = Cut(axis, start_m, *edges_m, rng.normal(0, 0.2)).course()[::8]
            wander = rng.normal(0, one_of(rng, (0, 0.15)), len(course)).cumsum()
            stains.append(Stain(course + wander * (1 + 1j), gain, log_uniform(rng, 0.04, 0.7)))
        elif choice < 0.96:
            ring = rng.uniform(0.25, 0.45) * np.exp(1j * np.linspace(0, 2 * np.pi, 13))
            cover = axis.at(start_m, offset_m) + ring
            stains += [Stain(cover, gain), Stain(cover, (log_uniform(rng, 0.6, 1.6),) * 3, 0.1)]
        else:
            for rail_m in (offset_m, offset_m + one_of(rng, (1.0, 1.44))):
                rail, groove = (axis.course(from_m, END_M, rail_m + m) for m in (0, 0.08))
                stains.append(Stain(rail[::10], (rng.uniform(0.7, 1.7),) * 3, 0.06))
                stains.append(Stain(groove[::10], (0.55,) * 3, 0.06))
    if rng.random() < 0.25:  # The road has been resurfaced, or a trench has been filled.
        start_m = rng.uniform(from_m, 20)
        outline = axis.band(start_m, start_m + log_uniform(rng, 0.6, 40), *edges_m)
        stains.append(Stain(outline, (log_uniform(rng, 0.6, 1.5),) * 3))
    if rng.random() < 0.1:  # These are the joints of concrete slabs.
        for station_m in np.arange(from_m, END_M, rng.uniform(4, 6)):
            stains.append(Stain(axis.at(station_m, edges_m), (0.75,) * 3, 0.05))
    if rng.random() < 0.1:  # This is spilt paint, or litter.
        spots = axis.at(rng.uniform(from_m, 25, 5), rng.uniform(*edges_m, 5))
        blots = spots[:, None] + rng.normal(0, 0.15, (5, 4, 2)) @ [1, 1j]
        street.plan.paint.append(Paint(list(blots)))
