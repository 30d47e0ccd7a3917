"""A plan as it lies on the ground: its surfaces, kerbs, paint and shadows."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from . import canvas
from .canvas import blotches, flat, mixed, noise, times
from .patch import HEIGHT, PIXEL_M, WIDTH
from .plan import Plan
from .textures import Textures

_HUES = {"white": (1.0, 1.0, 1.0), "yellow": (0.35, 0.85, 1.05), "blue": (1.1, 0.7, 0.4)}
_PAVINGS = ((1, 1, 1), (1, 1, 1), (0.92, 1, 1.05), (0.8, 0.88, 1.2), (0.85, 1, 1.1))
# A roadside's profile has an entry for every step of distance, from just inside the road.
_PROFILE_STEP_M = 0.04
_PROFILE_M = np.arange(256) * _PROFILE_STEP_M - 1.0


@dataclass
class Scenery:
    """Its picture is float BGR, and the others are shares from 0 to 1."""

    picture: Picture
    beyond_m: Picture  # It is the distance from the road, and is negative on it.
    paint: Picture
    raised: Picture


def lay_out(rng: Generator, plan: Plan, outlines: list[Picture], textures: Textures) -> Scenery:
    """`outlines` are the road's, on the patch."""
    beyond_m = _distances_m(canvas.cover([outlines]) > 0.5)
    level = rng.uniform(55, 205)
    bare = _bare_road(rng, textures, level)
    road = cv2.multiply(bare, _stains(plan), scale=0.01, dtype=cv2.CV_32F)
    painted, paint = _painted(rng, plan, road, level, beyond_m)
    rough_m = beyond_m + noise(rng, 0.5, 1) * one_of(rng, (0, 0.01, 0.02, 0.08))
    steps = cv2.convertScaleAbs(
        np.maximum(rough_m - float(_PROFILE_M[0]), 0), alpha=1 / _PROFILE_STEP_M
    )
    picture, raised = np.empty_like(road), np.empty_like(beyond_m)
    # Each half of the patch has a roadside of its own.
    for half in (np.s_[:, : WIDTH // 2], np.s_[:, WIDTH // 2 :]):
        profile = cv2.LUT(cv2.merge([steps[half]] * 4), _profile(rng, level)[None])
        gains, verge = profile[..., :3].copy(), profile[..., 3].copy()
        paved = cv2.multiply(painted[half], gains)
        tile = one_of(rng, textures.verge).astype(np.float32) + 4
        tile *= (level / tile.mean()) ** rng.uniform(0.2, 1)
        picture[half] = mixed(paved, canvas.tiled(rng, tile)[half], verge.clip(0, 1))
        raised[half] = (verge - 1).clip(0, 1)
    if rng.random() < 0.45:  # These are the joints between kerbstones, slabs or sleepers.
        joints = np.arange(HEIGHT)[:, None] % log_uniform(rng, 5, 30) < rng.uniform(1, 3)
        picture = times(picture, 1 - (joints & (beyond_m > 0)) * np.float32(rng.uniform(0.1, 0.5)))
    if rng.random() < 0.4:  # Weeds and dirt gather in the gutter.
        dirt = blotches(rng, rng.uniform(0.05, 0.3), 0.2, 0.6) * (np.abs(beyond_m) < 0.14)
        picture = times(picture, 1 - dirt * rng.uniform(0.2, 0.6))
    return Scenery(picture, beyond_m, paint, raised)


def add_shadows(rng: Generator, picture: Picture) -> Picture:
    """Buildings, trees, poles and wires throw them, and leave strips of sun between them."""
    shade = np.zeros((HEIGHT, WIDTH), np.uint8)
    slant = np.exp(1j * rng.uniform(0, np.pi))
    for _ in range(int(rng.integers(0, 6))):
        middle = rng.uniform(-14, 14) + 1j * rng.uniform(-12, 12)
        way = one_of(rng, (1, 1j, slant, slant))
        size = log_uniform(rng, 4, 30) + 1j * log_uniform(rng, 0.08, 10)
        corners = middle + way * np.array([size, size.conjugate(), -size, -size.conjugate()]) / 2
        level = 255 * int(rng.random() < 0.85)
        cv2.fillConvexPoly(shade, canvas.fixed(corners), (level,), shift=canvas.SHIFT)
    if rng.random() < 0.3:  # A row of houses shades one side of the street.
        eaves = (
            rng.uniform(-7, 7) * 1j + np.array([-20, 20, 20 + 30j, -20 + 30j]) + rng.normal(0, 8)
        )
        corners = eaves * np.exp(1j * rng.normal(0, 0.04)) * rng.choice([-1, 1])
        cv2.fillConvexPoly(shade, canvas.fixed(corners), (255,), shift=canvas.SHIFT)
    shadow: Picture = shade * np.float32(1 / 255)
    if rng.random() < 0.6:
        leaves = noise(rng, log_uniform(rng, 0.12, 0.6)) * rng.uniform(0.3, 1.2)
        crowns = noise(rng, log_uniform(rng, 3, 10)) * 1.5 + rng.uniform(-1.5, 0.8)
        shadow = np.maximum(shadow, np.clip((leaves + crowns) * rng.uniform(1, 5), 0, 1))
    shadow = cv2.GaussianBlur(shadow, (7, 7), log_uniform(rng, 0.5, 2))
    depth, blue = log_uniform(rng, 0.16, 0.7), rng.uniform(1, 1.45)
    light = [1 - shadow * (1 - depth * hue) for hue in (blue, blue**0.4, 1)]
    return np.asarray(cv2.multiply(picture, cv2.merge(light), scale=rng.uniform(1, 1.35)))


def _distances_m(is_road: Picture) -> Picture:
    inside, outside = (
        cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 5) for side in (is_road, ~is_road)
    )
    return np.asarray(cv2.blur(np.clip(outside - inside, -500, 500), (3, 5)) * PIXEL_M)


def _bare_road(rng: Generator, textures: Textures, level: float) -> Picture:
    tile = one_of(rng, textures.road).astype(np.float32) + 4
    mean = tile.mean(axis=(0, 1))
    grain = (tile / mean) ** rng.uniform(0.3, 1.1)
    hue = (mean / mean.mean()) ** rng.uniform(0, 0.7)
    streaks = noise(rng, log_uniform(rng, 0.2, 1.5), 30) * log_uniform(rng, 0.01, 0.07)
    stains = noise(rng, log_uniform(rng, 0.6, 5)) * log_uniform(rng, 0.01, 0.08)
    return times(canvas.tiled(rng, (grain * hue * level).astype(np.float32)), 1 + streaks + stains)


def _stains(plan: Plan) -> Picture:
    """Returns gains in hundredths."""
    gains = np.full((HEIGHT, WIDTH, 3), 100, np.uint8)
    for stain in plan.stains:
        points, gain = canvas.fixed(plan.on_patch(stain.places)), [100 * g for g in stain.gain]
        if stain.width_m:
            thickness = max(round(stain.width_m / PIXEL_M), 1)
            cv2.polylines(gains, [points], False, gain, thickness, cv2.LINE_AA, canvas.SHIFT)
        else:
            cv2.fillPoly(gains, [points], gain, cv2.LINE_AA, canvas.SHIFT)
    return gains


def _painted(
    rng: Generator, plan: Plan, road: Picture, level: float, beyond_m: Picture
) -> tuple[Picture, Picture]:
    """Returns the road with its paint, and the paint's cover."""
    age = one_of(rng, (0.05, 0.15, 0.3, 0.5))
    flaking = (
        noise(rng, log_uniform(rng, 0.07, 0.4)) * 0.6 + noise(rng, log_uniform(rng, 1, 5)) * 0.5
    )
    wear = np.clip(1 - age * (0.6 + flaking), 0.12, 1) * np.clip(1 - beyond_m * 10, 0, 1)
    brightness = level * log_uniform(rng, 1.3 + age / 2, min(3.8, 400 / level))
    total = np.zeros_like(wear)
    for colour, hue in _HUES.items():
        shapes = [paint.outlines for paint in plan.paint if paint.colour == colour]
        if shapes:
            cover = canvas.cover([plan.on_patch(ring) for ring in rings] for rings in shapes) * wear
            dull = 1 if colour == "white" else rng.uniform(0.8, 1)
            own = np.maximum(np.power(hue, rng.uniform(0.4, 1.1)) * brightness * dull, 0)
            road, total = mixed(road, flat(own), cover), total + cover
    return road, total


def _profile(rng: Generator, level: float) -> Picture:
    """Returns by distance from the road a gain for each colour, and what lies there.

    That is 0 for paving, 1 for a verge, and 2 for something that stands.
    """
    profile, at_m = np.ones((256, 4), np.float32), 0.0
    profile[:, 3] = 0

    def band(width_m: float, gain: float | Picture, lies: float = 0) -> None:
        nonlocal at_m
        inside = (at_m <= _PROFILE_M) & (at_m + width_m > _PROFILE_M)
        profile[inside, :3], profile[inside, 3] = gain, lies
        at_m += width_m

    def pale() -> float:
        return log_uniform(rng, 1, min(2.3, 330 / level))

    if rng.random() < 0.45:  # The gutter is dirty, or of concrete.
        at_m = -rng.uniform(0.15, 0.6)
        band(-at_m, log_uniform(rng, 0.7, 1.4))
    if (choice := rng.random()) < 0.17:  # A low kerb is only a joint and a change of paving.
        band(rng.uniform(0.04, 0.09), rng.uniform(0.55, 0.9))
        band(rng.uniform(0.08, 0.25), rng.uniform(1, 1.3))
        band(
            rng.uniform(1.5, 4), np.array(one_of(rng, _PAVINGS)) * log_uniform(rng, 0.9, 1.45), 0.08
        )
    elif choice < 0.76:
        hue = np.array([0.85, 1, 1.07]) ** rng.uniform(0, 1)
        top = pale() if rng.random() < 0.6 else rng.uniform(0.7, 1.1)
        # The kerb's face is in shade, or in the sun and as bright as paint.
        face = log_uniform(rng, 0.4, 1) if rng.random() < 0.45 else max(pale(), 1.2 * top)
        band(log_uniform(rng, 0.06, 0.35), face * hue)
        band(rng.uniform(0.1, 0.3), top * hue)
        band(rng.uniform(0, 0.06), rng.uniform(0.6, 1))
        if rng.random() < 0.4:  # The pavement is of the road's own asphalt.
            band(rng.uniform(1.2, 4.5), log_uniform(rng, 0.85, 1.25))
    elif rng.random() < 0.5:
        band(rng.uniform(0.2, 1.2), np.array([0.85, 1, 1.1]) * log_uniform(rng, 0.8, 1.5), 0.3)
    for _ in range(int(rng.integers(1, 4))):
        if (choice := rng.random()) < 0.5 and at_m > 0:
            paving = np.array(one_of(rng, _PAVINGS)) * log_uniform(rng, 0.75, 1.55)
            band(rng.uniform(0.8, 4), paving, rng.uniform(0, 0.2))
        elif choice < 0.8:
            band(rng.uniform(0.5, 4), 1, 1)
        else:
            for _ in range(int(rng.integers(1, 5))):  # These are rails, a guard rail or a barrier.
                band(rng.uniform(0.3, 1.3), 1, 1)
                band(rng.uniform(0.05, 0.2), log_uniform(rng, 0.3, 0.8))
                band(log_uniform(rng, 0.08, 0.7), pale())
        if rng.random() < 0.4:
            band(rng.uniform(0.06, 0.25), pale())
    band(20, 1, one_of(rng, (1, 1, 2)))
    return profile
