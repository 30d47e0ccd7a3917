"""Heads read a branch's output tensors where they lie, into scratch arrays that they make once."""

from collections.abc import Callable
from importlib.metadata import entry_points

from ...types import Box
from .base import Findings, Form, Head, HeadSetup, View
from .centre_point import CentrePoint
from .segmentation import Segmentation
from .ssd import Ssd, TfliteDetection
from .yolo import YoloV8, YoloX

__all__ = ["Box", "Findings", "Form", "Head", "HeadSetup", "Segmentation", "View"]

_GROUP = "roadcap.heads"
HEADS: dict[str, Callable[[HeadSetup], Head]] = {
    "centre_point": CentrePoint,
    "segmentation": Segmentation,
    "ssd": Ssd,
    "tflite_detection": TfliteDetection,
    "yolov8": YoloV8,
    "yolox": YoloX,
}


def head_names() -> list[str]:
    return [*HEADS, *sorted(entry_points(group=_GROUP).names.difference(HEADS))]


def make_head(name: str, setup: HeadSetup) -> Head:
    head: Head = (HEADS.get(name) or entry_points(group=_GROUP)[name].load())(setup)
    return head
