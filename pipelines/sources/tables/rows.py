"""CSV files as programs and spreadsheets write them."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

from ...errors import InputError
from .. import times
from ..text import number, open_text

TOO_MANY_CELLS = "the row has more cells than the header"
QUOTE_CELLS = "Put quotes round any cell that holds the separator."
_SEPARATORS = ",;\t|"
_SPACED_TITLES = re.compile(r"(?: *[\w()/\[\]]{1,30}(?= |$)){3,20} *\n?")
MOST_TITLE_ROWS = 50
_MOST_LINE_CHARS = 100_000
_MOST_MB = 1000
_NOT_IN_NAME = re.compile(r"\(.*\)|\[.*\]|[\W_]")


class Header(NamedTuple):
    line: int
    separator: str
    titles: list[str]
    missing: list[str]


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        if not math.isfinite(value := number(self.text(column))):
            raise self.error(column, "Write a plain number, such as 12.5.")
        return value

    def time_s(self, column: str) -> float:
        try:
            return times.seconds(times.parse_time(self.text(column)))
        except (ValueError, OverflowError) as error:
            raise self.error(column, f"Write it in ISO 8601, as {times.EXAMPLE}.") from error

    def error(self, column: str, remedy: str) -> InputError:
        cause = f"{column} can't be {self.text(column)[:40]!r}"
        return InputError(self.path, cause, remedy, self.line)


def read_rows(path: Path, what: str, required: Sequence[str]) -> Iterator[Row]:
    """Yields the rows under the first line that names every required column, less comments."""
    remedy = f"Start the file with this line: {','.join(required)}"
    names: list[str] = []
    for line, titles, cells in _table(path, what, [required], remedy):
        names = names or column_names(titles)
        if not cells[0].startswith("#"):
            yield Row(path, line, dict(zip(names, cells, strict=False)))


def read_titled(
    path: Path, what: str, either: Sequence[Sequence[str]], remedy: str
) -> Iterator[dict[str, str]]:
    """Yields whole rows under their own titles. The header has all of one set in `either`."""
    keys: list[str] = []
    for _, titles, cells in _table(path, what, either, remedy):
        keys = keys or distinct(titles)
        yield dict(zip_longest(keys, cells[: len(keys)], fillvalue=""))


def has_more_rows(path: Path, most: int) -> bool:
    """Counts quickly, with no need to know the encoding or the separator."""
    plain = str.maketrans(_SEPARATORS, "," * len(_SEPARATORS), "\0")
    with path.open(encoding="latin-1") as file, suppress(csv.Error):
        lines = iter(partial(file.readline, 4 * _MOST_LINE_CHARS), "")
        rows = filter(any, csv.reader(line.translate(plain) for line in lines))
        return next(islice(rows, most + MOST_TITLE_ROWS, None), None) is not None
    return False


def _table(
    path: Path, what: str, either: Sequence[Sequence[str]], remedy: str
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yields each row's line number, the header's titles, and the row's cells."""

    def required(names: list[str]) -> Sequence[str]:
        return next(filter(set(names).issuperset, either), either[0])

    def missing_from(titles: list[str]) -> list[str]:
        names = column_names(titles)
        return [name for name in required(names) if name not in names]

    lines = bounded_lines(path, open_text(path, what, _MOST_MB))
    if (header := find_header(lines, missing_from)).missing:
        raise InputError(path, f"no column is named {', '.join(header.missing)}", remedy)
    names = column_names(header.titles)
    require_unique(path, header, required(names), names)
    for line, cells in rows_under(path, header, lines):
        if any(cells[len(names) :]):
            raise InputError(path, TOO_MANY_CELLS, QUOTE_CELLS, line)
        yield line, header.titles, cells


def find_header(
    lines: Iterable[str],
    missing_from: Callable[[list[str]], list[str]],
    may_be_spaced: bool = False,
) -> Header:
    """Returns the first line that misses no column, with any separator, or else the closest."""
    closest = Header(0, ",", [], missing_from([]))
    for line, text in enumerate(islice(lines, MOST_TITLE_ROWS), start=1):
        is_spaced = may_be_spaced and _SPACED_TITLES.fullmatch(text)
        for separator in " " if is_spaced else _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
                titles = [cell.strip() for cell in cells]
                if len(missing := missing_from(titles)) < len(closest.missing):
                    closest = Header(line, separator, titles, missing)
            if not closest.missing:
                return closest
    return closest


def require_unique(path: Path, header: Header, used: Iterable[str], names: list[str]) -> None:
    if twice := [name for name in used if names.count(name) > 1]:
        raise InputError(path, f"two columns are named {twice[0]}", "Keep one.", header.line)


def rows_under(
    path: Path, header: Header, lines: Iterator[str], most_row_lines: float = math.inf
) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's first line number and its cells, less empty rows and repeated headers."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    names, last = column_names(header.titles), header.line
    try:
        for given in reader:
            first, last = last + 1, header.line + reader.line_num
            if last - first > most_row_lines:
                raise InputError(path, "a quote is never closed", "Check its quotes.", first)
            cells = list(map(str.strip, given))
            is_header = column_names(cells[:1]) == names[:1] and column_names(cells) == names
            if any(cells) and not is_header:
                yield first, cells
    except csv.Error as error:
        cause = f"this isn't CSV ({error})"
        raise InputError(path, cause, "Check its quotes.", last + 1) from error


def bounded_lines(path: Path, file: TextIO) -> Iterator[str]:
    while line := file.readline(_MOST_LINE_CHARS):
        if len(line) == _MOST_LINE_CHARS:
            cause = f"a line is over {_MOST_LINE_CHARS} characters long"
            raise InputError(path, cause, "Check that this is a CSV file.")
        yield line.replace("\0", "").replace("\x1a", "")


def distinct(titles: list[str]) -> list[str]:
    """A title that is repeated, or empty, gets its column's number added."""
    first = {title: at for at, title in reversed(list(enumerate(titles, start=1)))}
    return [
        title if title and first[title] == at else f"{title or 'column'} {at}"
        for at, title in enumerate(titles, start=1)
    ]


def column_names(cells: list[str]) -> list[str]:
    """Returns the titles without case, punctuation or a unit in brackets."""
    return [_NOT_IN_NAME.sub("", cell).lower() for cell in cells]
