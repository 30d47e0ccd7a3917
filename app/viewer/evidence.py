"""The frames that the page steps through."""

import numpy as np

from ...pipelines.errors import InputError
from ...pipelines.evidence.films import Film, Films
from ...pipelines.evidence.takes import Frame, Take, takes_at, takes_of
from ...pipelines.export.frames import frame_jpeg, setting_jpeg
from ...pipelines.sources.times import iso
from ..web import Request
from .asking import Answer, number

_MOST_PASSES = 2**31
_LONGEST_S = 1e9


def takes(films: Films, asked: Request) -> Answer:
    """They are those of an element, or with no id, of a place."""
    if key := asked.value("id"):
        element = films.survey.layers.find(key)
        found = takes_of(films, element) if element else []
    else:
        lon_lat = [number(asked, name, most, -most) for name, most in (("lon", 180), ("lat", 90))]
        found = takes_at(films, np.array(lon_lat))
    return {"takes": list(map(_take, found))}


def picture(films: Films, asked: Request) -> bytes | None:
    """It is a pass's frame as it was filmed, or an element's best one with its box."""
    if key := asked.value("id"):
        element = films.survey.layers.find(key)
        return setting_jpeg(films, element) if element else None
    film = film_of(films, int(number(asked, "pass", _MOST_PASSES)))
    return frame_jpeg(film, number(asked, "time_s", _LONGEST_S))


def film_of(films: Films, fid: int) -> Film:
    if not (film := films.of_pass(fid)) or film.mapped.state == "replaced":
        raise InputError("the frame", "its drive has been mapped again", "Reload the page.")
    return film


def _take(take: Take) -> Answer:
    setup, start_s = take.film.mapped.setup, take.film.mapped.true_start_s
    return {
        "pass": take.fid,
        "day": None if start_s is None else iso(start_s + take.frames[take.best].time_s)[:10],
        "size": setup and (setup.camera.lens.width, setup.camera.lens.height),
        "frames": [_frame(take.film, frame) for frame in take.frames],
        "best": take.best,
        "problem": take.problem,
        "remark": take.remark,
    }


def _frame(film: Film, frame: Frame) -> Answer:
    part = film.part_at(frame.time_s)
    marks = {"own": frame.own, "expected": frame.expected, "others": frame.others}
    return {
        "time_s": frame.time_s,
        "source": part.path.name,
        "source_s": frame.time_s - part.offset_s,
        "marks": {name: [one.round(1).tolist() for one in own] for name, own in marks.items()},
    }
