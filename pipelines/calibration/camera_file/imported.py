"""Calibrations that OpenCV and ROS write, turned into the keys of a camera file."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...errors import InputError
from ...sources.documents import MOST_MB, Document, parse_document
from ...sources.text import read_text

# Without case or underscores. OpenCV fixes no names: these are its samples' and tutorials'.
_MATRIX = ("cameramatrix", "intrinsicmatrix", "intrinsics", "k", "mtx")
_TERMS = ("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "distortion")
_SIZE = ("imagesize", "cameraresolution", "resolution", "dim")
_MODELS = {
    **dict.fromkeys(("plumb_bob", "rational_polynomial", "pinhole"), "pinhole"),
    **dict.fromkeys(("equidistant", "fisheye"), "fisheye"),
}
# What YAML parsers refuse: OpenCV's header, tags and JSON comments, and `ros2 topic echo`'s end.
_NOT_YAML = re.compile(r"^%YAML[: ]1\.\d|!!opencv-[\w-]+|^[ \t]*//.*|^---(?=\s*\Z)", re.MULTILINE)


def read_keys(path: Path, what: str) -> Document:
    """Of YAML, JSON or XML, in OpenCV's dialects too."""
    text = read_text(path, what, MOST_MB)
    if text.lstrip().startswith("<"):
        document = Document(str(path), _xml_values(text.strip(), path))
    else:
        document = parse_document(_NOT_YAML.sub("", text), str(path))
    if not document.values:
        raise InputError(path, f"the {what} is empty", "Write lines of 'key: value' in it.")
    return document


def is_calibration(document: Document) -> bool:
    return _named(document, *_MATRIX) is not None


def lens_keys(document: Document) -> Document:
    """`model` is left out where the file doesn't show it."""
    matrix = _numbers(document, *_MATRIX)
    if len(matrix) != 9 or matrix[6:] != [0, 0, 1]:
        cause = "it has no camera matrix of the form [fx, 0, cx, 0, fy, cy, 0, 0, 1]"
        remedy = "Give the file of a calibrated camera, from OpenCV or ROS."
        raise InputError(document.origin, cause, remedy)
    keys: dict[str, Any] = {"fx": matrix[0], "fy": matrix[4], "cx": matrix[2], "cy": matrix[5]}
    if _named(document, *_TERMS, "dist", "d") is None:
        cause = "it has a camera matrix but no 'distortion_coefficients'"
        raise InputError(document.origin, cause, "Add them under that name, or [] for none.")
    keys["distortion"] = _numbers(document, *_TERMS, "dist", "d")
    size = [number for s in ("width", "height") for number in _numbers(document, f"image{s}", s)]
    keys |= dict(zip(("width", "height"), size or _numbers(document, *_SIZE), strict=False))
    if model := _model(document, keys["distortion"]):
        keys["model"] = model
    return Document(document.origin, keys)


def _model(document: Document, terms: list[float]) -> str | None:
    if name := _named(document, "distortionmodel", "model"):
        if str(name).lower() not in _MODELS:
            cause = f"its distortion model, {str(name)[:40]!r}, isn't supported"
            raise InputError(document.origin, cause, f"Use one of: {', '.join(_MODELS)}.")
        return _MODELS[str(name).lower()]
    if flag := _numbers(document, "fisheyemodel", "fisheye"):
        return "fisheye" if flag[0] else "pinhole"
    return None if len(terms) == 4 else "pinhole"  # both models can have four terms


def _named(document: Document, *names: str) -> Any:
    plain = {str(key).lower().replace("_", ""): value for key, value in document.values.items()}
    return next((plain[name] for name in names if name in plain), None)


def _numbers(document: Document, *names: str) -> list[float]:
    """Of a matrix, nested lists or XML's text."""
    if (value := _named(document, *names)) is None:
        return []
    value = value.get("data", value) if isinstance(value, dict) else value
    try:
        numbers = np.array(value.split() if isinstance(value, str) else value, float)
    except (ValueError, TypeError, OverflowError) as error:
        cause = f"{str(value)[:60]!r} stands where numbers should"
        raise InputError(document.origin, cause, "Save the calibration again.") from error
    return [float(number) for number in numbers.ravel()]


def _xml_values(text: str, path: Path) -> dict[str, Any]:
    remedy = "Give the file as OpenCV wrote it."
    if "<!DOCTYPE" in text:  # the only place where entities can be declared
        raise InputError(path, "XML with a DOCTYPE isn't read", remedy)
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(path, f"this isn't valid XML ({error})", remedy) from error
    if root.tag != "opencv_storage":
        raise InputError(path, "this XML isn't an OpenCV calibration", "Check the path.")
    return {node.tag: (node.findtext("data") or node.text or "").strip(' \n"') for node in root}
