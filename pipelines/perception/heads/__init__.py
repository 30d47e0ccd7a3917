"""Heads read a branch's output tensors where they lie, into scratch arrays that they make once."""

from collections.abc import Callable, Sequence

from ...records import Array
from .base import Findings, Head, View
from .centre_point import CentrePoint
from .segmentation import Segmentation

__all__ = ["HEADS", "Findings", "Head", "Segmentation", "View"]

HEADS: dict[str, Callable[[Sequence[Array], Sequence[str], View, float], Head]] = {
    "centre_point": CentrePoint,
    "segmentation": Segmentation,
}
