"""The viewer, from end to end, in headless Chromium and Firefox."""

import csv
import sqlite3
from contextlib import closing

import cv2
import numpy as np
import pytest
import streets
from browsing import settled, shown
from playwright.sync_api import expect
from reviewing import NASTY, add, decide, execute, held, signs

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 390, "height": 800}}


def test_opening_filtering_sorting_exporting_and_reloading(opened, survey, downloads):
    first = held(survey)[signs(survey)[0]]
    with opened(survey) as page:
        rows, pins = page.locator("tbody tr"), page.locator(".pin img")
        expect(pins).to_have_count(3)
        expect(rows).to_have_count(len(held(survey, review=())) - 1)  # but for the track
        expect(page.locator(".leaflet-control-scale")).to_be_visible()
        page.get_by_title(first["name"]).click()
        expect(page.locator("#details h2")).to_have_text(first["name"])
        expect(page.locator("tr.chosen")).to_contain_text(first["name"])
        expect(page.locator(".stage img")).to_have_js_property("naturalWidth", 960)
        for kind in ("Lane line", "Road edge"):
            page.get_by_role("checkbox", name=kind).uncheck()
            expect(rows.filter(has_text=kind)).to_have_count(0)
        page.locator("th").get_by_text("Element").click()
        names = sorted(held(survey)[key]["name"] for key in signs(survey))
        expect(page.locator("td.name")).to_have_text(names)
        page.locator(f"#labels [value='{first['label']}']").check()
        expect(pins).to_have_count(1)
        page.get_by_text("Export").click()
        page.get_by_text("Spreadsheet").click()
        expect(page.locator("#toast")).to_have_text("Saved survey.csv")
        page.wait_for_timeout(1500)
        (saved,) = (path for path in downloads.rglob("*") if path.is_file())
        lines = saved.read_text(encoding="utf-8-sig").splitlines()
        assert [row["id"] for row in csv.DictReader(lines)] == [first["id"]]
        page.reload()
        expect(rows).to_have_count(1)
        expect(page.locator("#details h2")).to_have_text(first["name"])
        page.get_by_text("Clear filters").click()
        page.fill("#since", "2030-01-01")
        expect(page.locator("#list")).to_contain_text("Nothing passes")
        page.get_by_text("Clear filters").click()
        page.goto(f"{page.url.partition('#')[0]}?again#at=47,7.5,9")
        page.locator(".pin").first.wait_for()


def test_a_legend_is_searched_for_and_a_plate_leads_to_its_sign(opened, survey):
    sign, plate, *_ = signs(survey)
    text = f"{NASTY} MÜNCHEN".replace("'", "''")
    weight = "label = 'regulatory--weight-limit', value = 3.5, unit = 't'"
    tied = f"label = 'complementary--texts', value = NULL, text = '{text}', plate_of = '{sign}'"
    for key, cells in ((sign, weight), (plate, tied)):
        execute(survey, f"UPDATE signs SET {cells} WHERE id = '{key}'")
    with opened(survey) as page:
        page.fill("#text", "münch <script>")
        expect(page.locator("tbody tr")).to_have_count(1)
        expect(page.locator(".pin img")).to_have_count(1)
        page.locator("tbody tr").click()
        expect(page.locator("[name=text]")).to_have_value(f"{NASTY} MÜNCHEN")
        page.get_by_role("link", name="Weight limit 3.5 t").click()
        expect(page.locator("#details h2")).to_have_text("Weight limit 3.5 t")
        page.keyboard.press("l")
        expect(page.locator(".more")).to_contain_text("more. Type")


def test_the_keyboard_queue_starts_with_the_least_certain(opened, survey):
    before = held(survey, review=(), kind="sign")
    first, second, third = sorted(before, key=lambda key: before[key]["confidence"])
    with opened(survey) as page:

        def press(key, then):
            page.keyboard.press(key)
            expect(shown(page)).to_have_text(then)

        page.goto(f"{page.url.partition('#')[0]}?again#kind=sign")
        page.wait_for_selector("body[data-ready]")
        press("q", first)
        press("ArrowRight", second)
        press("ArrowLeft", first)
        press("r", second)
        press("u", first)
        press("n", second)
        page.keyboard.press("l")
        page.keyboard.type("limit 70")
        press("Enter", third)
        page.keyboard.press("a")
        expect(page.locator("#toast")).to_contain_text("All of these have been reviewed")
    assert [
        (held(survey)[key]["review"], held(survey)[key]["label"]) for key in (first, second, third)
    ] == [
        ("rejected", "not-a-sign"),
        ("accepted", "regulatory--maximum-speed-limit-70"),
        ("accepted", before[third]["label"]),
    ]


def test_moving_noting_adding_and_accepting_in_bulk(opened, survey):
    key = signs(survey)[0]
    before = held(survey)
    with opened(survey) as page:
        page.locator(f"tr[data-id='{key}']").click()
        page.get_by_label("Condition").select_option("faded")
        expect(page.locator(".history li")).to_have_count(1)
        page.get_by_label("Note").fill(NASTY)
        page.get_by_role("button", name="Move").click(delay=200)
        page.locator("#map").click(position={"x": 100, "y": 200})
        expect(page.locator("#details")).to_contain_text("(moved)")
        page.get_by_text("Add", exact=True).click()
        page.get_by_role("button", name="Sign", exact=True).click()
        page.locator("#map").click(position={"x": 300, "y": 100})
        page.get_by_role("searchbox", name="Type a name").fill(NASTY)
        page.get_by_role("button", name="as a label of your own").click()
        expect(page.locator("#details dl")).to_contain_text(NASTY)
        page.get_by_text("Add", exact=True).click()
        page.get_by_role("button", name="Stop line").click()
        for x in (200, 260):
            page.locator("#map").click(position={"x": x, "y": 330})
        page.get_by_text("Done").click()
        expect(page.locator("#details h2")).to_have_text("Stop line")
        page.get_by_text("Accept all").click()
        page.locator("#dialog").get_by_role("button", name="Accept").click()
        expect(page.locator("tbody .unreviewed")).to_have_count(0)
        page.reload()
        expect(page.locator(f"tr[data-id='{key}']")).to_contain_text(NASTY)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("tbody .accepted")).to_have_count(3)
    now = held(survey)
    assert (now[key]["note"], now[key]["condition"]) == (NASTY, "faded")
    assert now[key]["at"][0] < before[key]["at"][0]
    assert [now[new].get("label") for new in now if new not in before] == [NASTY, None]


def test_on_a_phone_with_tiles_clusters_and_another_writer(opened, survey, tmp_path):
    tile = cv2.imencode(".png", np.zeros((256, 256, 3), np.uint8))[1].tobytes()
    with closing(sqlite3.connect(tiles := tmp_path / "a.mbtiles")) as db, db:
        db.execute("CREATE TABLE metadata (name, value)")
        columns = "0 zoom_level, 0 tile_column, 0 tile_row, ? tile_data"
        db.execute(f"CREATE TABLE tiles AS SELECT {columns}", (tile,))
    add(survey, label="unknown", lon_lat=[(7.5005, 47.0)])
    with opened(survey, "--tiles", tiles, "--attribution", NASTY, **PHONE) as page:
        expect(page.locator(".leaflet-control-attribution")).to_have_text(NASTY)
        page.goto(f"{page.url.partition('#')[0]}?again#at=47,7.5,5")
        expect(page.locator(".leaflet-tile")).to_have_js_property("naturalWidth", 256)
        page.locator(".heap", has_text="4").click()
        expect(page.locator(".pin")).to_have_count(4)
        page.get_by_role("button", name="List").click()
        page.locator(f"tr[data-id='{signs(survey)[0]}']").click()
        page.get_by_role("button", name="Reject").click()
        expect(page.locator(".pin.rejected")).to_have_count(0)
        expect(page.locator("#details .badge")).to_have_text("rejected")
        settled(page)
        decide(survey, shown(page).inner_text(), review="accepted")
        expect(page.locator("#details .badge")).to_have_text("accepted", timeout=10_000)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_drive_with_no_gps_opens_on_its_gallery(opened, roadcap, drive, tmp_path):
    roadcap("run", drive.video, "--no-gps", "--to", 4, "-o", survey := tmp_path / "a.gpkg")
    with opened(survey) as page:
        page.locator("figure", has_text="Speed limit 50").click()
        expect(page.locator("#details dl")).to_contain_text("none")
        page.get_by_role("tab", name="Not mapped").click()
        expect(page.locator("tbody tr")).to_contain_text(["No GPS", "Not run"])


def test_changes_are_filtered_shown_before_and_after_and_confirmed(opened, roadcap, tmp_path):
    street = streets.Street()
    first, _, *rest = street.signs
    now = street.but(signs=(first._replace(label=streets.LIMIT_50), *rest))
    old = streets.write(tmp_path / "old.gpkg", streets.daily(street, range(2)))
    new = streets.write(tmp_path / "new.gpkg", streets.daily(now, range(5, 7)))
    roadcap("diff", old, new, "-o", own := tmp_path / "changes.gpkg")
    with opened(own) as page:
        expect(rows := page.locator("tbody tr")).to_have_count(2)
        page.get_by_role("checkbox", name="removed").uncheck()
        expect(rows).to_have_count(1)
        rows.click()
        for side in ("Before", "After"):
            expect(page.get_by_alt_text(side)).to_have_js_property("naturalWidth", 64)
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator("#details .heading")).to_contain_text("accepted", ignore_case=True)
    assert [one["change"] for one in held(own, review="accepted", kind="sign").values()] == [
        "changed"
    ]


def test_the_road_from_above_lies_under_the_elements_and_can_be_switched_off(opened, survey):
    loaded = "() => [...document.querySelectorAll('.road img')].some((tile) => tile.naturalWidth)"
    with opened(survey) as page:
        page.wait_for_function(loaded)
        page.get_by_label("Road from above").uncheck()
        expect(page.locator(".road img")).to_have_count(0)
