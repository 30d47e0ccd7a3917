"""Reviewed crops, in a folder for each type, as `roadcap train` takes them."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..catalogue.names import without_design
from ..errors import InputError
from ..files import file_name
from ..types import FEWEST_PICTURES, NOT_A_SIGN, UNKNOWN, Element, Review
from .extract import Extract

_TOO_FEW = "__too-few"  # `train` passes over a folder with such a name


def write(extract: Extract, folder: Path) -> None:
    from ..perception.crops import as_classifier_sees  # noqa: PLC0415 - OpenCV is slow to load

    counts = Counter[str]()
    reviewed = replace(extract.selection, reviews=(Review.ACCEPTED, Review.REJECTED))
    for sign in extract.survey.layers.select(reviewed, ["signs"]):
        key, name = sign.id, type_of(sign)
        if (
            name
            and (crop := extract.survey.layers.crop(key))
            and (picture := as_classifier_sees(crop))
        ):
            (folder / name).mkdir(parents=True, exist_ok=True)
            (folder / name / f"{file_name(key)}.png").write_bytes(picture)
            counts[name] += 1
    if not counts:
        cause = "none of the signs asked for is named, accepted and has a picture"
        raise InputError(extract.title, cause, "Review some with 'roadcap view'.")
    extract.count = counts.total()
    set_aside_few(extract, folder, counts)


def set_aside_few(extract: Extract, folder: Path, counts: Counter[str]) -> None:
    if few := [name for name, count in counts.items() if count < FEWEST_PICTURES]:
        (folder / _TOO_FEW).mkdir()
        for name in few:
            (folder / name).rename(folder / _TOO_FEW / name)
        why = f"have under {FEWEST_PICTURES} pictures, too few to train on"
        extract.warn(f"{len(few)} of {len(counts)} types {why}. They are in {_TOO_FEW}.")


def type_of(sign: Element) -> str | None:
    """A rejected sign may be a double or misplaced, so it is no sign only if a person said so."""
    label = sign.label or UNKNOWN
    if sign.kind != "sign" or label == UNKNOWN:
        return None
    is_sure = sign.review is Review.ACCEPTED or (label == NOT_A_SIGN and "label" in sign.machine)
    return file_name(without_design(label).lower()) if is_sure else None
