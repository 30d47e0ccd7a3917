"""An Excel workbook, in which text stays text."""

import json
import re
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..roads.referencing import Tie
from ..types import LAYERS, REVIEWED
from .extract import Extract
from .markup import NOT_XML
from .sheets import Row, Sheet
from .spreadsheet import FORMULA_STARTS, flat_sheet

_MOST_ROWS = 1_048_575
_MOST_CHARS = 32_767
_WIDTHS = {"name": 34, "label": 34, "road_name": 24, "time": 24, "id": 10}
_LEAST_WIDTH = 11
_LEADING = (
    *("change", "id", "kind", "name", "code", *Tie._fields),
    *("standard_size", "face_width_m", "face_height_m", "mounting_height_m", "support"),
)
_DATE = re.compile(r"(19|20)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?")


def write(extract: Extract, path: Path) -> None:
    """Each layer that has anything is a sheet."""
    layers = LAYERS if extract.selection.kinds else REVIEWED
    held = [layer for layer in layers if extract.has_any(layer)] or ["signs"]
    write_sheets((_sheet(extract, layer) for layer in held), path)


def _sheet(extract: Extract, layer: str) -> Sheet:
    """The road and the sizes come straight after the name. An inventory's dates are dates again."""
    sheet, own = flat_sheet(extract, [layer], [layer]), extract.survey.own_columns
    names = (name for column in _LEADING for name in extract.options.units.names(column))
    first = [title for title in (*own, *map(extract.title_of, names)) if title in sheet.columns]
    rows = (
        Row(None, {**row.cells, **{t: _dated(row.cells.get(t)) for t in own}}) for row in sheet.rows
    )
    return sheet._replace(columns=dict.fromkeys([*first, *sheet.columns], str), rows=rows)


def _dated(cell: Any) -> Any:
    if isinstance(cell, str) and _DATE.fullmatch(cell):
        with suppress(ValueError):
            return (date if len(cell) == len("2000-01-01") else datetime).fromisoformat(cell)
    return cell


def write_sheets(sheets: Iterable[Sheet], path: Path) -> None:
    from openpyxl import Workbook  # noqa: PLC0415 - slow to load
    from openpyxl.cell import WriteOnlyCell  # noqa: PLC0415
    from openpyxl.styles import Font  # noqa: PLC0415
    from openpyxl.utils import get_column_letter  # noqa: PLC0415

    def cell(value: Any, is_title: bool = False) -> Any:
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False)
        if not isinstance(value, str):
            return value
        text = NOT_XML.sub("", value)[:_MOST_CHARS]
        if not (is_title or text.lstrip(" ").startswith((*FORMULA_STARTS, "#"))):
            return text
        own = WriteOnlyCell(page, text)
        own.data_type, own.quotePrefix, own.font = "s", not is_title, Font(bold=is_title)
        return own

    book = Workbook(write_only=True)
    for sheet in sheets:
        page, count = book.create_sheet(sheet.name), 0
        page.freeze_panes = "A2"
        for number, name in enumerate(sheet.columns, start=1):
            width = _WIDTHS.get(name, max(len(name) + 4, _LEAST_WIDTH))
            page.column_dimensions[get_column_letter(number)].width = min(width, 60)
        with closing(page):
            page.append([cell(name, is_title=True) for name in sheet.columns])
            for count, row in enumerate(sheet.rows, start=1):
                if count > _MOST_ROWS:
                    cause = f"a sheet holds up to {_MOST_ROWS:,} rows"
                    raise InputError(path.name, cause, "Narrow it, or export a .csv.")
                page.append([cell(row.cells.get(name)) for name in sheet.columns])
            page.auto_filter.ref = f"A1:{get_column_letter(len(sheet.columns))}{count + 1}"
    book.save(path)
