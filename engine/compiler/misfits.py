"""Operators whose shapes or options contradict one another, as in a damaged file."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import UnsupportedError
from ..graph import Operator


class MisfitError(UnsupportedError):
    pass


@contextmanager
def blaming(operator: Operator) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, ArithmeticError, struct.error) as error:
        raise MisfitError(f"{operator.kind} whose shapes or options don't fit") from error


def require(condition: object) -> None:
    """For use inside `blaming`."""
    if not condition:
        raise ValueError
