"""The colours of the viewer, the report and KML, which stand out on a dark map or a photo."""

from ..types import Element

COLOURS = {
    "white": "#f8fafc",
    "yellow": "#facc15",
    "blue": "#60a5fa",
    "road_edge": "#c084fc",
    "stop_line": "#fb7185",
    "give_way_line": "#fda4af",
    "crosswalk": "#5eead4",
    "hatching": "#a3e635",
    "arrow": "#f0abfc",
    "road_text": "#93c5fd",
    "track": "#38bdf8",
    "gap": "#f87171",
    "sign": "#4ade80",
    "other": "#fb923c",
    "added": "#4ade80",
    "removed": "#f87171",
    "missing": "#f87171",
    "changed": "#fbbf24",
    "confirmed": "#38bdf8",
    "not_driven": "#94a3b8",
}


def colour_name(element: Element) -> str:
    if (change := (element.change or "").replace(" ", "_")) in COLOURS:
        return change
    usual = {"lane_line": "white", "traffic_light": "sign"}.get(element.kind, element.kind)
    return name if (name := element.colour or usual) in COLOURS else "other"
