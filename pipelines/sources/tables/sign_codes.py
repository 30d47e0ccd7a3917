"""A user's national codes: a CSV with a `label` column, and a column for each country."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...catalogue.codes import SignCodes
from ...catalogue.names import without_design
from ...catalogue.regions import country
from ...errors import InputError
from .rows import read_rows

_MOST_ROWS = 100_000
_EXAMPLE = "Start it with a line such as label,FR and then give a row for each sign."


def read_codes(path: Path | None) -> SignCodes:
    """Returns the shipped codes, with the user's over them."""
    return SignCodes.shipped().overridden(own_codes(path))


def own_codes(path: Path | None) -> SignCodes:
    return SignCodes(_table(path) if path else {})


def _table(path: Path) -> dict[str, dict[str, str]]:
    codes: dict[str, dict[str, str]] = {}
    rows = read_rows(path, "table of codes", ["label"])
    for row in islice(rows, _MOST_ROWS):
        for column, code in row.cells.items():
            with suppress(ValueError):  # a column of the user's own
                if code and (label := without_design(row.text("label").lower())):
                    codes.setdefault(country(column), {})[label] = code
    if next(rows, None):
        raise InputError(path, f"it has over {_MOST_ROWS} rows", "Check the file.")
    if not codes:
        raise InputError(path, "it has no code under a country's two letters", _EXAMPLE)
    return codes
