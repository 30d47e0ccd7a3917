"""The rows of an Excel workbook's sheet, under their titles."""

import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from ...errors import InputError
from .features import Request
from .features.layer import MOST_MB, chosen, plain
from .rows import MOST_TITLE_ROWS, distinct

_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError)
_MOST_COLUMNS = 2001
_AGAIN = "Open it in a spreadsheet, and save it again as .xlsx with no password."


def read_sheet(
    path: Path, request: Request, is_header: Callable[[list[str]], bool], remedy: str
) -> Iterator[dict[str, Any]]:
    """Reads the one sheet that has a header. A formula gives the value that it last had."""
    import openpyxl  # noqa: PLC0415 - slow to load

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(one.file_size for one in archive.infolist()) > MOST_MB * 1_000_000:
                raise InputError(path, f"it unpacks to over {MOST_MB} MB", "Split it by area.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They tell of styles and drawings that aren't read.
            with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
                fits = {s.title: bool(_header(_rows(s), is_header)) for s in book.worksheets}
                rows = _rows(book[chosen(path, fits, request)]) if any(fits.values()) else iter(())
                if not (titles := _header(rows, is_header)):
                    raise InputError(path, "no sheet has columns for a position", remedy)
                yield from _under(titles, rows)
    except _DAMAGE as error:
        raise InputError(path, "this isn't a sound Excel workbook", _AGAIN) from error


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for row in sheet.iter_rows(values_only=True):
        yield [
            cell.strip() if isinstance(cell, str) else plain(cell) for cell in row[:_MOST_COLUMNS]
        ]


def _header(rows: Iterator[list[Any]], is_header: Callable[[list[str]], bool]) -> list[str]:
    for row in islice(rows, MOST_TITLE_ROWS):
        if is_header(titles := ["" if cell is None else str(cell) for cell in row]):
            return titles
    return []


def _under(titles: list[str], rows: Iterable[list[Any]]) -> Iterator[dict[str, Any]]:
    """A column with no title is kept only where it has something."""
    for row in rows:
        if any(cell not in (None, "") for cell in row) and row != titles:
            padded = titles + [""] * (len(row) - len(titles))
            cells = zip_longest(distinct(padded), padded, row)
            yield {key: cell for key, title, cell in cells if title or cell is not None}
