"""Coordinate systems, by the names that people give them."""

from typing import Any

from ..errors import InputError

EXAMPLE = "Give an EPSG code for a map, such as EPSG:25832 or EPSG:2263."
_MOST_CHARS = 20_000


def crs_named(text: str, option: str = "--crs") -> Any:
    """Its horizontal part, as pyproj has it."""
    import pyproj  # noqa: PLC0415 - slow to load, and few commands need it

    try:
        crs = pyproj.CRS(f"EPSG:{text}" if text.strip().isdigit() else text[:_MOST_CHARS].strip())
    except pyproj.exceptions.CRSError as error:
        raise InputError(f"{option} {text[:60]}", "this system isn't known", EXAMPLE) from error
    if not (crs.is_projected or crs.is_geographic):
        raise InputError(f"{option} {text[:60]}", f"{crs.name} isn't a map's system", EXAMPLE)
    return crs.to_2d()


def transformer(source: Any, target: Any, option: str = "--crs") -> Any:
    """East before north, whatever order the systems define."""
    import pyproj  # noqa: PLC0415

    try:
        return pyproj.Transformer.from_crs(source, target, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise InputError(option, "this system can't be tied to WGS 84", EXAMPLE) from error
