"""The road that each element is on, for the filter."""

import threading
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ...pipelines.roads.network import Network
from ...pipelines.roads.referencing import Referencer, require_near
from ...pipelines.sources.tables.centrelines import RoadsFile, read_centrelines
from ...pipelines.store.survey import Survey
from ...pipelines.types import REVIEWED, Element

_OFF = "(on no road)"
_BATCH = 2000


class RoadIndex:
    """It ties the elements when it is first asked, and later only those that are new or moved."""

    def __init__(self, survey: Survey, file: RoadsFile, region: str | None) -> None:
        self.network, self._region = Network(read_centrelines(file)), region
        require_near(self.network, survey)
        self._lock = threading.Lock()
        self._referencer: Referencer | None = None
        self._newest = Counter[str]()
        self._roads: dict[str, str] = {}  # by the element's id
        self._moved: list[str] = []

    def names(self, survey: Survey) -> list[str]:
        with self._lock:
            return sorted(set(self._current(survey).values()))

    def ids_on(self, survey: Survey, road: str) -> tuple[str, ...]:
        with self._lock:
            return tuple(key for key, own in self._current(survey).items() if own == road)

    def road_of(self, key: str) -> str | None:
        """It doesn't wait for the elements to be tied."""
        return self._roads.get(key)

    def note_moved(self, keys: Iterable[str]) -> None:
        self._moved += keys

    def _current(self, survey: Survey) -> dict[str, str]:
        newest = Counter({layer: survey.search.newest(layer) for layer in (*REVIEWED, "tracks")})
        if not self._referencer or newest["tracks"] != self._newest["tracks"]:
            self._referencer = Referencer.of(survey, self.network, self._region)
            self._newest, self._roads = Counter(), {}
        for layer in REVIEWED:
            self._tie(self._referencer, survey.layers.since(layer, self._newest[layer]))
        moved, self._moved = self._moved, []
        self._tie(self._referencer, filter(None, map(survey.layers.find, moved)))
        self._newest = newest
        return self._roads

    def _tie(self, referencer: Referencer, elements: Iterable[Element]) -> None:
        elements = iter(elements)
        while batch := list(islice(elements, _BATCH)):
            for element, tie in zip(batch, referencer.ties(batch), strict=True):
                self._roads[element.id] = tie.road_name or tie.route or tie.road or _OFF
