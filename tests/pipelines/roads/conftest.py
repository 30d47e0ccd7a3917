import county
import pytest

from roadcap.app import api
from roadcap.pipelines.export.extract import Options
from roadcap.pipelines.jobs.roads import build_lanes, sum_roads
from roadcap.pipelines.sources.tables.centrelines import RoadsFile


class Office:
    """Surveys some trips, and works on them with a file of roads."""

    def __init__(self, folder):
        self.folder, self.survey, self.count = folder, None, 0

    def drive(self, *trips):
        self.count += 1
        self.survey = county.write(self.folder / f"survey{self.count}.gpkg", *trips)
        return self

    def file(self, roads):
        is_drawn = isinstance(roads, dict)
        return county.write_roads(self.folder / "roads.geojson", roads) if is_drawn else roads

    def tied(self, roads, kind="sign", **options):
        out = self.folder / "tied.geojson"
        self.said = api.export(self.survey, out, roads=self.file(roads), kind=kind, **options)
        return county.properties(out)

    def run(self, job, roads, name, **options):
        how = Options(roads=roads and RoadsFile(self.file(roads)), **options)
        self.said = job(self.survey, self.folder / name, how, lambda *_: None)
        return self.folder / name

    def write(self, roads, name, **options):
        return self.run(sum_roads, roads, name, **options)

    def stretches(self, roads, **options):
        return county.properties(self.write(roads, "stretches.geojson", **options))

    def lanes(self, roads=None, name="lanes.geojson", **options):
        out = self.run(build_lanes, roads, name, **options)
        return county.properties(out) if out.suffix == ".geojson" else out


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)
