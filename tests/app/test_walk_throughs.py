"""The docs' walk-throughs, typed as they stand, on the demo's drive."""

import re
import shlex
import xml.etree.ElementTree as ET

import cv2
import openpyxl
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def follow(roadcap, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    roadcap("demo", "-o", folder / "demo")

    def followed(page, title):
        text = (root / "docs" / page).read_text(encoding="utf-8").partition(f"## {title}\n")[2]
        lines = re.findall(r"```sh\n(.*?)```", text.partition("\n## ")[0], re.DOTALL)
        first, *commands = "".join(lines).splitlines()
        assert (first, len(commands) > 0) == ("roadcap demo -o demo && cd demo", True)
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder / "demo")
            return folder / "demo", [roadcap(*shlex.split(line)[1:]) for line in commands]

    return followed


def rows(path, sheet):
    titles, *others = openpyxl.load_workbook(path)[sheet].values
    return [dict(zip(titles, row, strict=True)) for row in others]


def test_a_countys_inventory_and_audit(follow):
    folder, (*_, audit) = follow("roads.md", "A county's inventory and audit")
    signs = rows(folder / "signs.xlsx", "signs")
    assert {(one["route"], one["direction"]) for one in signs} == {("CR 12", "forward")}
    assert (len(signs), len({one["support"] for one in signs})) == (7, 6)
    assert signs[0]["milepost"] == pytest.approx(3.021, abs=0.003)
    assert all(25 < one["face_height_in"] < 38 for one in signs)
    assert cv2.imread(str(folder / signs[0]["photo_setting"])).shape == (540, 960, 3)
    stretches = rows(folder / "roads.xlsx", "stretches")
    assert {one["maxspeed_forward"] for one in stretches} == {None, 50, 80}
    assert {one["lanes_forward"] for one in stretches} == {None, 1}
    assert {one["colour"] for one in rows(folder / "roads.xlsx", "striping")} == {
        None,
        "white",
        "yellow",
    }
    assert "<h2>Mill Road (CR 12)</h2>" in (folder / "roads.html").read_text(encoding="utf-8")
    assert audit["changes"] == {"added": 1, "changed": 1, "missing": 1, "confirmed": 5}
    changed = next(
        one for one in rows(folder / "audit.xlsx", "signs") if one["change"] == "changed"
    )
    assert (changed["Asset"], changed["Type"], changed["value"]) == ("S-1", "Speed limit 70", 50)


def test_an_edit_of_openstreetmap(follow):
    folder, (done,) = follow("openstreetmap.md", "An edit")
    assert done["proposed"].keys() == {
        "highway=crossing",
        "highway=give_way",
        "lanes",
        "maxspeed:forward",
    }
    edit = ET.parse(folder / "edit.osm").getroot()
    assert {one.get("ref") for one in edit.iter("nd")} <= {n.get("id") for n in edit.iter("node")}
    tags = {one.get("k"): one.get("v") for one in edit.find("way[@id='101']").iter("tag")}
    assert (tags["lanes"], tags["roadcap:review"]) == ("2", "lanes was 3")
