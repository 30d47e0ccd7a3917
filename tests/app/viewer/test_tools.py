"""The grid, the filters, the editor, the frames and the layout, in a browser."""

import county
import numpy as np
import pytest
import streets
from browsing import SLOW_S, drag, middle_of, press, settled, type_in
from playwright.sync_api import expect
from reviewing import execute, held, signs

from roadcap.pipelines.simulator.ideal import observations

pytestmark = pytest.mark.slow


@pytest.fixture
def street(tmp_path):
    return streets.write(tmp_path / "street.gpkg", streets.daily(streets.Street(), [0]))


def test_a_screenful_is_accepted_but_for_the_wrong_ones_and_never_unseen(opened, street):
    before = held(street)
    with opened(street, viewport={"width": 360, "height": 480}) as page:
        page.line.delay_s = SLOW_S / 2
        press(page, "g")
        settled(page)
        cells = page.locator("#cells figure")
        keys = [cell.get_attribute("data-id") for cell in cells.all()]
        labels = [before[key]["label"] for key in keys]
        assert (labels, 5 <= len(keys) < len(signs(street))) == (sorted(labels), True)
        cells.first.click()
        press(page, "ArrowRight", "n", "ArrowRight", "s", "ArrowRight", "l")
        type_in(page, "keep left")
        press(page, "Enter", "a", "a")
        expect(page.locator("#toast")).to_contain_text("before these were shown")
        decided = held(street, review="accepted,rejected")
        assert decided.keys() == {*keys} - {keys[2]}
        assert [decided[key]["review"] for key in keys[:2]] == ["rejected"] * 2
        assert [decided[keys[at]]["label"] for at in (1, 3)] == [
            "not-a-sign",
            "regulatory--keep-left",
        ]
        assert cells.first.get_attribute("data-id") not in keys
        press(page, "u")
        expect(cells.first).to_have_attribute("data-id", keys[0])
    assert held(street) == before


def test_filters_by_group_by_several_labels_and_by_road(opened, tmp_path):
    things = [
        (100, streets.LIMIT_30),
        (200, streets.STOP),
        (400, streets.LIMIT_50),
        (500, streets.YIELD),
    ]
    trip = county.Trip((0, 600), tuple(county.Thing(m, -6, label) for m, label in things))
    survey = county.write(tmp_path / "survey.gpkg", trip)
    roads = county.write_roads(tmp_path / "roads.geojson", {"A": (0, 300), "B": (300, 600)})
    with opened(survey, "--roads", roads, at="kind=sign") as page:
        names = page.locator("td.name")
        page.get_by_role("checkbox", name="Speed limits").check()
        expect(names).to_have_text(["Speed limit 30", "Speed limit 50"])
        for name in ("Stop 1", "Yield"):
            page.get_by_role("checkbox", name=name).check()
        expect(names).to_have_count(4)
        page.select_option("#road", index=2)
        expect(names).to_have_text(["Speed limit 50", "Yield"])
        expect(page.locator("#totals")).to_contain_text("2 elements")
        page.get_by_text("Accept all").click()
        page.locator("#dialog").get_by_role("button", name="Accept").click()
    assert [one["name"] for one in held(survey, review="accepted").values()] == [
        "Speed limit 50",
        "Yield",
    ]


def test_a_line_is_dragged_cut_trimmed_and_joined(opened, survey):
    key = next(key for key, one in held(survey).items() if one.get("style") == "dashed")
    before = held(survey)

    def lengths():
        settled(page)
        return sorted(one["length_m"] for one in held(survey, review="accepted").values())

    def click_at(share):
        ends = np.array([middle_of(vertices.first), middle_of(vertices.last)])
        points = np.array([middle_of(one) for one in vertices.all()])
        x = ends[0, 0] + share * (ends[1, 0] - ends[0, 0])
        page.mouse.click(round(x), round(np.interp(x, *points.T)))

    with opened(survey) as page:
        page.locator(f"tr[data-id='{key}']").click()
        vertices, whole_m = page.locator(".vertex"), before[key]["length_m"]
        press(page, "e", "t")
        settled(page)
        click_at(0.8)
        press(page, "Enter")
        assert lengths() == [pytest.approx(0.8 * whole_m, rel=0.03)]
        press(page, "e", "c")
        click_at(0.25)
        press(page, "Enter")
        assert lengths() == pytest.approx([0.2 * whole_m, 0.6 * whole_m], rel=0.06)
        press(page, "e", "j")
        page.wait_for_timeout(700)
        (x1, y1), (x2, y2) = middle_of(vertices.nth(vertices.count() - 2)), middle_of(vertices.last)
        page.mouse.click(round(x2 + 30), round(y2 + 30 * (y2 - y1) / (x2 - x1)))
        press(page, "Enter")
        assert lengths() == [pytest.approx(0.8 * whole_m, rel=0.03)]
        (joined,) = held(survey, review="accepted").values()
        page.locator(f"tr[data-id='{joined['id']}']").click()
        press(page, "e")
        x, y = middle_of(vertices.first)
        drag(page, (x, y), (x, y - 30))
        press(page, "Enter")
        settled(page)
        moved = held(survey)[joined["id"]]
        assert (moved["at"][0][1] > joined["at"][0][1], moved["at"][1:]) == (True, joined["at"][1:])
        assert (moved["style"], held(survey)[key]["review"]) == ("dashed", "rejected")
        press(page, *"uuuu")
    assert held(survey) == before


def test_frames_are_stepped_through_and_say_when_they_load_or_have_moved(opened, survey):
    sign, line = signs(survey)[0], next(iter(held(survey, kind="lane_line")))
    with opened(survey) as page:
        page.line.delay_s, status = SLOW_S, page.locator(".stage p")
        page.locator(f"tr[data-id='{sign}']").click()
        expect(status).to_have_text("Loading the frame…")
        expect(box := page.locator(".stage .own")).to_have_count(1)
        near = box.bounding_box()["width"]
        press(page, *",,,,,,")
        expect(status).to_be_empty()
        assert box.bounding_box()["width"] < 0.9 * near
        page.locator(f"tr[data-id='{line}']").click()
        expect(page.locator(".stage .expected")).to_have_count(1)
        execute(survey, "DELETE FROM runs")
        page.locator(f"tr[data-id='{sign}']").click()
        expect(status).to_contain_text("simulated.mp4: it isn't where it was mapped")


def test_a_box_on_a_frame_adds_the_sign_where_the_machine_would_have(opened, survey, short_world):
    ((key, lost),) = held(survey, label="*limit-50").items()
    execute(survey, f"DELETE FROM signs WHERE id = '{key}'")
    with opened(survey, at="at={1},{0},20".format(*lost["at"])) as page:
        page.get_by_text("Add", exact=True).click()
        page.get_by_role("button", name="A box on a frame").click()
        page.mouse.click(*map(round, middle_of(page.locator("#map"))))
        expect(page.locator(".stage img")).to_be_visible()
        time_s = float(page.locator("#caption").inner_text().split(":")[1].split(",")[0])
        seen = min(observations(short_world), key=lambda one: abs(one.time_s - time_s))
        room = page.locator(".stage").bounding_box()
        corners = np.reshape(seen.boxes[0].corners, (2, 2)) * room["width"] / 960
        drag(page, *np.add(corners, (room["x"], room["y"])).tolist())
        type_in(page, "50 km/h")
        press(page, "Enter")
        expect(page.locator("#toast")).to_contain_text("frames, and placed")
        expect(page.locator("#details .stage .own")).to_have_count(1)
    (found,) = held(survey, label="*limit-50").values()
    assert (
        np.linalg.norm(np.diff(short_world.plane.metres([lost["at"], found["at"]]), axis=0)) < 0.6
    )
    assert (found["sightings"] > 8, found["size_m"]) == (True, pytest.approx(0.8, abs=0.15))


@pytest.mark.parametrize("width", [320, 600, 961, 1920])
def test_nothing_overflows_or_is_out_of_reach(opened, survey, width):
    outside = """() => [...document.querySelectorAll("button, summary, select, input, #map")]
        .filter((one) => one.checkVisibility() && !one.closest("table"))
        .filter((one) => {
            const { left, right } = one.getBoundingClientRect();
            const isCut = one.scrollWidth > one.clientWidth + 2 && one.matches("button, summary");
            return left < 0 || right > innerWidth || isCut;
        })
        .map((one) => one.outerHTML.slice(0, 80))"""
    with opened(survey, viewport={"width": width, "height": 700}) as page:
        for keys in ("", "q", "e", ("Escape", "g"), "g"):
            press(page, *keys)
            settled(page)
            assert page.evaluate(outside) == []
            assert page.locator("#map").bounding_box()["width"] >= 320
        page.get_by_text("Add", exact=True).click()
        assert page.evaluate(outside) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
