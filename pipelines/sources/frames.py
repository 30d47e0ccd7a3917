"""What a live camera gives: frames that are decoded only if they are wanted."""

from collections.abc import Callable, Generator
from typing import NamedTuple

from ..types import Array


class Shot(NamedTuple):
    arrival_s: float  # on the steady clock, as if it had met no more delay than the quickest
    picture: Callable[[Array | None], Array | None]  # into a buffer if it can; None if damaged


Shots = Generator[Shot | None, None, None]  # None: nothing for a moment
