"""What a live receiver gives."""

from collections.abc import Generator
from typing import NamedTuple

from ...types import Fix


class Report(NamedTuple):
    arrival_s: float  # on the steady clock
    fix: Fix | None  # None while it has no lock


Reports = Generator[Report | None, None, None]  # None: nothing for a moment
