from itertools import count

import pytest
import streets

from roadcap.pipelines.export.extract import Options
from roadcap.pipelines.merge import merging
from roadcap.pipelines.merge.comparing import compare_drives
from roadcap.pipelines.merge.findings import findings
from roadcap.pipelines.pool import Where


@pytest.fixture
def surveyed(tmp_path):
    """A new survey of these passes."""
    numbers = count()
    return lambda *passes: streets.write(tmp_path / f"survey-{next(numbers)}.gpkg", passes)


@pytest.fixture
def merged(tmp_path):
    """The map of these surveys. The command's own function, without the time it takes to start."""

    def merge(*surveys, name="map", **how):
        out = tmp_path / f"{name}.gpkg"
        merge.last = merging.merge(merging.Merge(surveys, out, **how), lambda *_: None)
        return out

    return merge


@pytest.fixture
def changes(tmp_path):
    """The trusted ones from some drives to others."""

    def compare(old, new):
        with findings(out := tmp_path / "changes.gpkg", (), Options()) as (found, _):
            compare_drives(old, new, found, Where(), lambda *_: None)
        return streets.found(out, ("sign", "lane_line", "road_edge"))

    return compare
