"""What is drawn on a training crop's road, and stood on it."""

from numpy.random import Generator

from .augment import Picture, one_of
from .ground import Ground
from .obstacles import add_bonnet, add_person, add_vehicle
from .road_crops import Crop
from .stencils import stencil


def change_road(rng: Generator, crop: Crop, vehicles: list[Picture], faces: list[Picture]) -> None:
    """Draws on a crop's road, and stands things on it. `faces` become painted symbols."""
    if Ground.fits(crop) and rng.random() < 0.6:
        _draw_on(rng, Ground(rng, crop), faces)
    for _ in range(one_of(rng, (0, 0, 0, 0, 0, 0, 1, 2))):
        add_person(rng, crop, one_of(rng, vehicles))
    if rng.random() < 0.22:
        add_vehicle(rng, crop, one_of(rng, vehicles))
    if rng.random() < 0.06:
        add_bonnet(rng, crop)


def _draw_on(rng: Generator, ground: Ground, faces: list[Picture]) -> None:
    if rng.random() < 0.35:
        ground.add_surfacing()
    if rng.random() < 0.5:
        ground.add_symbol(stencil(rng, faces))
    for _ in range(lines := one_of(rng, (0, 0, 1, 2))):
        ground.add_paint()
    if rng.random() < (0.2 if lines else 0.7):
        ground.add_pavement()
