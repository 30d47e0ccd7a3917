"""Text files in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import io
import math
import sys
from pathlib import Path
from typing import TextIO

import chardet

from ..errors import InputError, require_file

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def encoding_of(data: bytes) -> str:
    """chardet names no encoding for NMEA that lies among binary packets."""
    found = chardet.detect(data, max_bytes=sys.maxsize, include_encodings=_ENCODINGS)
    return found["encoding"] or "cp1252"


def decoded(data: bytes) -> TextIO:
    data = data.removeprefix(codecs.BOM_UTF8)
    return io.TextIOWrapper(io.BytesIO(data), encoding_of(data), errors="replace")


def open_text(
    path: Path, what: str, most_mb: int, remedy: str = "Check that this is the right file."
) -> TextIO:
    require_file(path, what)
    if path.stat().st_size > most_mb * 1_000_000:
        raise InputError(path, f"a {what} can be {most_mb} MB at most", remedy)
    return decoded(path.read_bytes())


def read_text(path: Path, what: str, most_mb: int) -> str:
    return open_text(path, what, most_mb).read()


def number(text: str) -> float:
    """Reads a number with a decimal point or comma. Returns NaN for anything else."""
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if text else math.nan
    except ValueError:
        return math.nan


def fraction(text: str) -> float:
    """Reads a number, which may be written as 1/255."""
    above, _, below = text.partition("/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError) as error:
        raise ValueError("Give a number, such as 0.5 or 1/255") from error
