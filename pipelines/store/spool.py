"""Holds what may not go into a survey yet, on disk beside it, in a file that no kill leaves."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Generic, TypeVar

from ..errors import writing

Item = TypeVar("Item")


class Spool(Generic[Item]):
    def __init__(self, survey: Path) -> None:
        self._survey, self._count = survey, 0
        self._file: IO[bytes] | None = None

    def add(self, item: Item) -> None:
        with writing(self._survey):
            if not self._file:
                self._file = tempfile.TemporaryFile(dir=self._survey.parent)  # noqa: SIM115
            pickle.dump(item, self._file)
            self._file.flush()
        self._count += 1

    def take(self) -> Iterator[Item]:
        """Yields the items in their order, and is then empty."""
        if self._file:
            self._file.seek(0)
            for _ in range(self._count):
                yield pickle.load(self._file)
        self.clear()

    def clear(self) -> None:
        if self._file:
            self._file.close()
        self._file, self._count = None, 0
