"""What the groups of tables in a survey share."""

import sqlite3
from collections.abc import Mapping
from typing import Any

AMONG = "IN (SELECT value FROM json_each(?))"  # It takes a JSON list, of any length.


class Table:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _value(self, query: str, *values: object) -> Any:
        """Returns the first cell of the first row, or None."""
        return (self._db.execute(query, values).fetchone() or [None])[0]

    def _values(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, values)]

    def _insert(self, table: str, row: Mapping[str, object]) -> int:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self._db.execute(query, tuple(row.values())).lastrowid or 0

    def _update(self, table: str, row: Mapping[str, object], column: str, value: object) -> None:
        cells = ", ".join(f"{name} = ?" for name in row)
        self._db.execute(f"UPDATE {table} SET {cells} WHERE {column} = ?", (*row.values(), value))
