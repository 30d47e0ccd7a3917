"""CSV files as programs and spreadsheets write them."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import TextIO

from ...errors import InputError
from .. import times
from ..text import open_text

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS, _MOST_LINE_CHARS = 50, 100_000
_MOST_MB = 1000


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        try:
            value = float(self.text(column).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(column, "Write a plain number, such as 12.5.")
        return value

    def time_s(self, column: str) -> float:
        try:
            return times.seconds(times.parse_time(self.text(column)))
        except (ValueError, OverflowError) as error:
            raise self.error(column, f"Write it in ISO 8601, as {times.EXAMPLE}.") from error

    def error(self, column: str, remedy: str) -> InputError:
        return InputError(
            self.path, f"{column} can't be {self.text(column)[:40]!r}", remedy, self.line
        )


def read_rows(path: Path, what: str, required: Sequence[str]) -> Iterator[Row]:
    """The rows under the first line that names every required column, less the empty ones."""
    header: list[str] = []
    remedy = f"Start the file with this line: {','.join(required)}"
    for line, titles, cells in _rows(path, what, [required], remedy):
        header = header or column_names(titles)
        if cells[0][:1] != "#":
            yield Row(path, line, dict(zip(header, cells, strict=False)))


def read_titled(
    path: Path, what: str, either: Sequence[Sequence[str]], remedy: str
) -> Iterator[dict[str, str]]:
    """Whole rows, under their own titles. The header has all of one of `either`."""
    header: list[str] = []
    for _, titles, cells in _rows(path, what, either, remedy):
        header = header or _distinct(titles)
        yield dict(zip_longest(header, cells[: len(header)], fillvalue=""))


def _rows(
    path: Path, what: str, either: Sequence[Sequence[str]], advice: str
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each one's line, the titles, and its cells."""
    with open_text(path, what, _MOST_MB) as file:
        lines = bounded_lines(path, file)
        start, separator, titles = _header(path, lines, either, advice)
        header = column_names(titles)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            for given in reader:
                line, cells = start + reader.line_num, list(map(str.strip, given))
                if any(cells[len(header) :]):
                    remedy = "Put quotes round any cell that holds the separator."
                    raise InputError(path, "the row has more cells than the header", remedy, line)
                if any(cells) and (
                    column_names(cells[:1]) != header[:1] or column_names(cells) != header
                ):
                    yield line, titles, cells
        except csv.Error as error:
            remedy = "Check its quotes."
            raise InputError(
                path, f"this isn't CSV ({error})", remedy, start + reader.line_num
            ) from error


def bounded_lines(path: Path, file: TextIO) -> Iterator[str]:
    while line := file.readline(_MOST_LINE_CHARS):
        if len(line) == _MOST_LINE_CHARS:
            cause = f"a line is over {_MOST_LINE_CHARS} characters long"
            raise InputError(path, cause, "Check that this is a CSV file.")
        yield line.replace("\0", "").replace("\x1a", "")


def _header(
    path: Path, lines: Iterator[str], either: Sequence[Sequence[str]], remedy: str
) -> tuple[int, str, list[str]]:
    absent = list(either[0])
    for number, line in enumerate(islice(lines, MOST_TITLE_ROWS), start=1):
        for separator in SEPARATORS:
            titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = Counter(column_names(titles))
            for required in either:
                lacking = [name for name in required if name not in names]
                if twice := [name for name in required if names[name] > 1]:
                    raise InputError(path, f"two columns are named {twice[0]}", "Keep one.", number)
                if not lacking:
                    return number, separator, list(map(str.strip, titles))
                absent = min(absent, lacking, key=len) if required is either[0] else absent
    raise InputError(path, f"no column is named {', '.join(absent)}", remedy)


def _distinct(titles: list[str]) -> list[str]:
    """One that is repeated, or empty, gets its place in the row added."""
    first = {title: at for at, title in reversed(list(enumerate(titles, start=1)))}
    return [
        t if t and first[t] == at else f"{t or 'column'} {at}"
        for at, t in enumerate(titles, start=1)
    ]


def column_names(cells: list[str]) -> list[str]:
    """Column names without case, quotes or a unit in brackets."""
    return [re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell).lower() for cell in cells]
