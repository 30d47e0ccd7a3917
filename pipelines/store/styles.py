"""Each layer's default style in QGIS, as QML."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from ..geometry.outlines import GEOMETRY_TYPES
from ..types import REVIEWED, WITH_CROPS

_INK = "33,37,43"
_WHITE = "255,255,255"
_GREY = "140,146,156"
_PAINTS = {"white": _WHITE, "yellow": "250,204,21", "blue": "59,130,246"}
_SYMBOLS = {"Point": "marker", "LineString": "line", "Polygon": "fill"}
_TRUSTED = "review IN ('unreviewed', 'accepted')"
_WORDS = "replace(regexp_replace(label, '^[a-z]+--', ''), '-', ' ')"
_NAME = f"coalesce({_WORDS}, replace(kind, '_', ' '))"
_PHOTO = """<img src="data:image/jpeg;base64,[% to_base64(crop) %]" width="128">"""
Stroke = tuple[str, dict[str, str]]  # one of a symbol's layers: its class and its options


class _Rule(NamedTuple):
    name: str
    test: str
    strokes: list[Stroke]
    is_shown: bool = True


def qgis_style(layer: str) -> str:
    root = Element("qgis", version="3.22.0", labelsEnabled=str(int(layer == "signs")))
    renderer = SubElement(root, "renderer-v2", type="RuleRenderer")
    rules, symbols = SubElement(renderer, "rules", key="root"), SubElement(renderer, "symbols")
    for at, rule in enumerate(_rules(layer)):
        own = {"label": rule.name, "filter": rule.test, "checkstate": str(int(rule.is_shown))}
        SubElement(rules, "rule", own, key=f"rule{at}", symbol=str(at))
        symbol = SubElement(symbols, "symbol", name=str(at), type=_SYMBOLS[GEOMETRY_TYPES[layer]])
        for kind, options in rule.strokes:
            _add_stroke(symbol, kind, options)
    if layer == "signs":
        _add_names(root)
    if layer in WITH_CROPS:
        SubElement(root, "mapTip").text = _PHOTO
    SubElement(root, "previewExpression").text = _NAME if layer in WITH_CROPS else "kind"
    return tostring(root, "unicode")


def _rules(layer: str) -> Iterator[_Rule]:
    draw = {"Point": _dot, "LineString": _line, "Polygon": _fill}[GEOMETRY_TYPES[layer]]
    if layer not in REVIEWED:
        is_gap = layer == "gaps"
        yield _Rule(layer, "", _line("220,38,38", 0.8, "dash") if is_gap else _line("96,165,250"))
        return
    kinds = _KINDS[layer]
    for name, (test, strokes) in kinds.items():
        yield _Rule(name, f"{_TRUSTED} AND {test}", strokes)
    others = " OR ".join(f"coalesce({test}, 0)" for test, _ in kinds.values())
    yield _Rule("other", f"{_TRUSTED} AND NOT ({others})", draw("249,115,22"))
    for review in ("doubted", "rejected"):
        yield _Rule(review, f"review = '{review}'", draw(_GREY), is_shown=False)


def _dot(colour: str) -> list[Stroke]:
    """With a pointer, which `_add_stroke` turns the way that the sign faces."""
    pointer = {"name": "triangle", "color": _INK, "size": "2.4", "offset": "0,-2.2"}
    dot = {"name": "circle", "color": colour, "size": "3.2", "outline_color": _WHITE}
    return [("SimpleMarker", pointer), ("SimpleMarker", dot | {"outline_width": "0.4"})]


def _line(colour: str, width_mm: float = 0.4, style: str = "solid") -> list[Stroke]:
    own = {"line_color": colour, "line_width": str(width_mm), "line_style": style}
    return [("SimpleLine", own | {"capstyle": "flat"})]


def _fill(colour: str) -> list[Stroke]:
    return [("SimpleFill", {"color": f"{colour},150", "outline_color": _INK})]


def _add_stroke(symbol: Element, kind: str, options: dict[str, str]) -> None:
    stroke = SubElement(symbol, "layer", {"class": kind})
    _add_options(stroke, options)
    if options.get("name") == "triangle":
        follows = {"angle": "facing_deg", "enabled": "facing_deg IS NOT NULL"}
        own = {
            name: {"active": "true", "type": "3", "expression": expression}
            for name, expression in follows.items()
        }
        _add_options(SubElement(stroke, "data_defined_properties"), {"properties": own})


def _add_options(parent: Element, options: Mapping[str, object], **name: str) -> None:
    group = SubElement(parent, "Option", name, type="Map")
    for key, value in options.items():
        if isinstance(value, dict):
            _add_options(group, value, name=key)
        else:
            SubElement(group, "Option", name=key, type="QString", value=str(value))


def _add_names(root: Element) -> None:
    settings = SubElement(SubElement(root, "labeling", type="simple"), "settings")
    text = {"fieldName": _NAME, "isExpression": "1", "fontSize": "8", "textColor": _INK}
    buffer = {"bufferDraw": "1", "bufferSize": "0.8", "bufferColor": _WHITE}
    SubElement(SubElement(settings, "text-style", text), "text-buffer", buffer)
    SubElement(settings, "placement", placement="6", dist="3")
    SubElement(settings, "rendering", drawLabels="1", scaleVisibility="1", scaleMax="2500")


_KINDS = {
    "signs": {
        **{
            family: (f"label LIKE '{family}--%'", _dot(colour))
            for family, colour in (
                ("regulatory", "220,38,38"),
                ("warning", "234,179,8"),
                ("information", "37,99,235"),
            )
        },
        "traffic light": ("kind = 'traffic_light'", _dot("22,163,74")),
    },
    "lines": {
        **{
            f"{style} {colour} line": (
                f"style = '{style}' AND coalesce(colour, 'white') = '{colour}'",
                _line(_INK, 1.1) + _line(paint, 0.5, "solid" if style == "solid" else "dash"),
            )
            for colour, paint in _PAINTS.items()
            for style in ("solid", "dashed")
        },
        "road edge": ("kind = 'road_edge'", _line("168,85,247")),
        "stop line": ("kind = 'stop_line'", _line("220,38,38", 1.0)),
        "give-way line": ("kind = 'give_way_line'", _line("220,38,38", 1.0, "dash")),
    },
    "areas": {
        "crosswalk": ("kind = 'crosswalk'", _fill("20,184,166")),
        "hatching": ("kind = 'hatching'", _fill("132,204,22")),
        "arrow": ("kind = 'arrow'", _fill("217,70,239")),
        "road text": ("kind = 'road_text'", _fill("59,130,246")),
    },
}
