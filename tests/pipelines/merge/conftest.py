from itertools import count
from types import SimpleNamespace

import pytest
import streets

from roadcap.app import api


@pytest.fixture
def surveyed(tmp_path):
    """A new survey of these passes."""
    numbers = count()
    return lambda *passes: streets.write(tmp_path / f"survey-{next(numbers)}.gpkg", passes)


@pytest.fixture
def merged(tmp_path):
    """The map of these surveys."""

    def merge(*surveys, name="map", **how):
        out = tmp_path / f"{name}.gpkg"
        merge.last = SimpleNamespace(**api.merge(surveys, out, **how))
        return out

    return merge


@pytest.fixture
def changes(tmp_path):
    """The trusted ones from some drives to others."""

    def compare(old, new):
        api.diff(old, new, out := tmp_path / "changes.gpkg")
        return streets.found(out, ("sign", "lane_line", "road_edge"))

    return compare
