"""A reviewer types at a person's speed, and the server is slow."""

import csv

import pytest
import streets
from browsing import SLOW_S, middle_of, press, settled, shown, type_in
from playwright.sync_api import expect
from reviewing import add, as_if_mapped, decide, execute, held, signs

pytestmark = pytest.mark.slow
SIGNS = "kind=sign"


def in_queue(survey):
    found = held(survey, review="unreviewed", kind="sign")
    return sorted(found, key=lambda key: found[key]["confidence"])


def states(survey, keys):
    now = held(survey)
    return [now[key]["review"] for key in keys]


@pytest.fixture
def street(tmp_path):
    """It has signs enough for a queue, far apart."""
    path = streets.write(tmp_path / "street.gpkg", streets.daily(streets.Street(), [0]))
    execute(path, "UPDATE signs SET confidence = 0.5 + fid / 1000.0")
    return path


def test_no_save_takes_the_focus_from_a_field_or_a_select(opened, survey):
    order = in_queue(survey)
    with opened(survey, at=SIGNS) as page:
        page.line.delay_s = SLOW_S
        press(page, "q")
        page.get_by_label("Faces").fill("")
        type_in(page, "95")
        press(page, "Tab", "f")
        page.wait_for_timeout(3000 * SLOW_S)
        expect(page.get_by_label("Condition")).to_be_focused()
        press(page, "r", "a", "Tab")
        type_in(page, "near a tree, rather far")
        expect(page.get_by_label("Note")).to_be_focused()
        press(page, "Escape", "a")
    first = held(survey)[order[0]]
    assert (first["facing_deg"], first["condition"]) == (95, "faded")
    assert first["note"] == "near a tree, rather far"
    assert states(survey, order) == ["accepted", "unreviewed", "unreviewed"]


def test_keys_wait_their_turn_and_the_next_shows_before_anything_is_saved(opened, street):
    order = in_queue(street)
    with opened(street, at=SIGNS) as page:
        page.line.delay_s = 3 * SLOW_S
        press(page, "q", "r", "u", "a", "l")  # They all come before the queue does.
        type_in(page, "no entry")
        press(page, "Enter")
        expect(shown(page)).to_have_text(order[2])
        settled(page)
        page.keyboard.press("r")
        assert (shown(page).inner_text(), states(street, order[2:3])) == (order[3], ["unreviewed"])
        expect(page.locator("#left")).to_have_text(f"{len(order) - 3} left")
        press(page, "u")
        expect(page.locator("#toast")).to_have_text(
            f"Undid: rejected {held(street)[order[2]]['name']}"
        )
        assert page.locator("#left").inner_text() == f"{len(order) - 2} left"
        press(page, "ArrowLeft")
        assert shown(page).inner_text() == order[1]
        expect(page.locator("#details h2")).to_have_text("No entry")
        press(page, "ArrowLeft", "n")
        assert shown(page).inner_text() == order[2]
        page.line.delay_s = 0
        expect(page.locator("label", has_text="rejected").locator(".faint")).to_have_text("1")
        expect(page.locator("#left")).to_have_text(f"{len(order) - 2} left")
    assert states(street, order[:4]) == ["rejected", "accepted", "unreviewed", "unreviewed"]
    assert [held(street)[key]["label"] for key in order[:2]] == [
        "not-a-sign",
        "regulatory--no-entry",
    ]


def test_enter_alone_relabels_nothing_and_signs_are_found_as_people_name_them(opened, survey):
    before, first = held(survey), in_queue(survey)[0]
    with opened(survey, at=SIGNS) as page:
        page.line.delay_s = SLOW_S
        press(page, "q", "l", "Enter")
        settled(page)
        expect(box := page.locator("dialog input[type=search]")).to_be_focused()
        for typed, name in {
            "give way": "Yield",
            "30 km/h": "Speed limit 30",
            "30": "Speed limit 30",
            "R1-1": "Stop",
            "r1 2": "Yield",
            "206": "Stop",
            "stop": "Stop",
            "do not enter": "No entry",
            "stop sign": "Stop",
            "R2-1 35": "Speed limit 35",
            "zebra": "Pedestrians crossing",
            "speed 5": "Speed limit 5",
        }.items():
            box.fill(typed)
            assert page.locator(".options .chosen").inner_text().split("\n")[0] == name
        for vague in ("R2-1", "speed limit", "one way", ""):
            box.fill(vague)
            assert page.locator(".options .chosen").count() == 0
        type_in(page, "sotp")
        press(page, "Enter")
        settled(page)
        assert held(survey) == before
        press(page, "ArrowDown", "Enter")
    assert held(survey)[first]["label"] == "sotp"


def test_words_that_find_no_field_decide_nothing(opened, survey):
    before, (first, second, _) = held(survey), signs(survey)
    with opened(survey, at=f"id={next(iter(held(survey, kind='lane_line')))}") as page:
        press(page, "l")
        type_in(page, "give way")
        press(page, "Enter")
        expect(page.locator("#dialog")).to_be_hidden()
        type_in(page, "turn ahead")
        page.locator(f"tr[data-id='{first}']").click()
        expect(shown(page)).to_have_text(first)
        note = middle_of(page.get_by_label("Note"))
        page.line.delay_s = 3 * SLOW_S
        page.locator(f"tr[data-id='{second}']").click()
        page.mouse.click(*map(round, note))
        type_in(page, "near a tree")
        expect(page.locator("#toast")).to_contain_text("looks like typing")
    assert held(survey) == before


def test_a_click_decides_once_and_never_over_someone_elses_decision(opened, street):
    order = in_queue(street)
    as_if_mapped(
        street, f"UPDATE signs SET doubt = 'x', review = 'doubted' WHERE id = '{order[0]}'"
    )
    with opened(street, at=f"{SIGNS}&review=unreviewed&review=doubted") as page:
        press(page, "q")
        page.locator("[name=text]").fill("30")
        page.get_by_role("button", name="Reject").click(delay=120)
        expect(shown(page)).to_have_text(order[1])
        page.wait_for_timeout(600)
        page.line.delay_s = 3 * SLOW_S
        decide(street, order[2], review="rejected")
        page.locator(".key-a").dblclick()
        assert shown(page).inner_text() == order[2]
        press(page, "a")
        expect(page.locator("#toast")).to_contain_text("Someone else decided first")
    assert states(street, order[:4]) == ["rejected", "accepted", "rejected", "unreviewed"]


def test_the_map_is_on_the_sign_that_is_moved_and_the_panel_covers_none(opened, street):
    order, before, world = in_queue(street), held(street), streets.Street()
    with opened(street, at=SIGNS) as page:
        page.line.delay_s = SLOW_S
        page.get_by_label("Zoom in").click()
        press(page, "q", "a", "a", "m")
        expect(page.locator("#placing")).to_be_visible()
        page.mouse.click(*map(round, middle_of(page.locator("#map"))))
        settled(page)
        press(page, "Escape")
        page.line.delay_s, room = 0, page.locator("#map").bounding_box()
        page.evaluate(
            "async (x) => (await import('./map.js')).map.panBy([-x, 0], {animate: false}) && 0",
            room["width"] * 0.42,
        )
        page.wait_for_timeout(1000)
        pins = page.locator(".pin").all()
        pin = max(
            (one for one in pins if middle_of(one)[0] < 1260), key=lambda one: middle_of(one)[0]
        )
        assert middle_of(pin)[0] > 1000
        pin.click()
        expect(page.locator("#details")).to_be_visible()
        assert middle_of(page.locator(".beacon"))[0] < page.locator("#details").bounding_box()["x"]
    was, now = (world.metres(own[order[2]]["at"]) for own in (before, held(street)))
    assert 0 < abs(now - was) < 0.5


def test_what_is_being_typed_or_saved_outlasts_a_reload_and_a_cut_line(opened, street):
    order = in_queue(street)
    with opened(street, at=SIGNS) as page:
        press(page, "q")
        expect(shown(page)).to_have_text(order[0])
        page.line.delay_s = SLOW_S
        press(page, "a")
        page.get_by_label("Note").click()
        type_in(page, "half a no")
        page.reload()
        expect(page.get_by_label("Note")).to_have_value("half a no")
        expect(page.locator(".history li")).to_have_count(1)
        page.wait_for_selector("body[data-ready]")
        settled(page)
        assert page.faults == []
        page.line.delay_s, page.line.is_cut = 0, True
        press(page, "r")
        expect(page.locator("#unsaved")).to_contain_text("1 decision not saved yet")
        page.line.is_cut = False
        settled(page)
        expect(page.locator("#unsaved")).to_be_hidden()
        assert all("Failed to load" in one or "has stopped" in one for one in page.faults)
        page.faults.clear()
    assert states(street, order[:3]) == ["accepted", "rejected", "unreviewed"]
    assert execute(street, "SELECT count(*) FROM decisions") == [(3,)]


def test_a_list_of_changes_keeps_what_reviewers_did(opened, roadcap, survey, tmp_path):
    noted, old, audit = signs(survey)[0], tmp_path / "old.csv", tmp_path / "audit.gpkg"
    decide(survey, noted, note="bent", condition="leaning")
    add(survey, label="regulatory--stop", lon_lat=[(7.5005, 47.0002)])
    lon, lat = held(survey)[noted]["at"]
    rows = f"id,lon,lat,type,post\n7,{lon + 2e-4},{lat + 2e-5},R2-1,"
    old.write_text(rows + "wood")
    roadcap("diff", old, survey, "-o", audit)
    with opened(audit) as page:
        page.line.delay_s = SLOW_S / 2
        page.locator("tbody tr", has_text="Speed limit (R2-1)").click()
        expect(page.locator(".stage .expected")).to_have_count(1)
        press(page, "q", *"aaaaa")
        expect(page.locator("#toast")).to_have_text("All of these have been reviewed.")
        press(page, "u", "u", "u", "u", "u", "Escape")
        page.get_by_text("Accept all").click()
        page.locator("#dialog").get_by_role("button", name="Accept").click()
        press(page, "u")
        expect(page.locator("#toast")).to_have_text("Undid: accepted 5 elements")
        press(page, "q", *"aaaaa")
        page.get_by_text("Add", exact=True).click()
        page.get_by_role("button", name="Traffic light").click()
        page.locator("#map").click(position={"x": 120, "y": 200})
        expect(page.locator("#details h2")).to_have_text("Traffic light")
    old.write_text(rows + "steel")
    roadcap("diff", old, survey, "-o", audit)
    now = [one for one in held(audit).values() if "review" in one]
    assert [one["review"] for one in now] == ["accepted"] * 6
    assert [(one["note"], one["condition"]) for one in now if "note" in one] == [
        ("bent", "leaning")
    ]


def test_a_corrected_line_is_trusted_and_its_strokes_follow_its_style(opened, survey):
    key = next(key for key, one in held(survey).items() if one.get("style") == "dashed")
    cells = "double = 'dashed_dashed', doubt = 'weak paint', review = 'doubted'"
    as_if_mapped(survey, f"UPDATE lines SET {cells} WHERE id = '{key}'")
    with opened(survey, at=f"id={key}") as page:
        page.line.delay_s = SLOW_S
        page.get_by_label("Style").select_option("solid")
        expect(page.get_by_label("Strokes")).to_have_value("solid_solid")
        line = held(survey, review=())[key]
        assert (line["style"], line["double"], line["review"]) == (
            "solid",
            "solid_solid",
            "accepted",
        )
        page.get_by_label("Strokes").select_option("")
    assert "double" not in held(survey)[key]


def test_what_a_gis_set_is_shown_as_a_decision_that_can_be_undone(opened, survey):
    before, key = held(survey), signs(survey)[0]
    execute(survey, f"UPDATE signs SET review = 'rejected', note = 'gone' WHERE id = '{key}'")
    with opened(survey, at=f"id={key}") as page:
        page.line.delay_s = SLOW_S
        expect(page.get_by_label("Note")).to_have_value("gone")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#toast")).to_have_text(f"Undid: rejected {before[key]['name']}")
    assert held(survey) == before


def test_a_legend_a_value_and_the_organisations_fields_are_typed(opened, roadcap, survey, tmp_path):
    (key,), config = held(survey, label="*limit-50"), tmp_path / "ours.yaml"
    fields = "post_type: [wood, steel], bolts: {type: number}, only_lines: {kinds: lane_line}"
    config.write_text(f"review: {{fields: {{{fields}}}}}")
    with opened(survey, "--config", config, at=f"id={key}") as page:
        page.line.delay_s = SLOW_S
        expect(page.get_by_label("Only lines")).to_be_hidden()
        page.locator("[name=text]").fill("ZONE 30")
        page.get_by_label("Value").fill("30")
        page.get_by_label("Faces").fill("400")
        page.get_by_label("Note").click()
        expect(page.locator("#toast")).to_contain_text("Not saved")
        press(page, "Tab", "s", "Tab", "2", ",", "5", "Enter")
        expect(page.locator("#details h2")).to_have_text("Speed limit 30")
    roadcap("export", survey, out := tmp_path / "out.csv", "--label", "*limit-30")
    (row,) = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert [row[name] for name in ("text", "value", "post_type", "bolts")] == [
        "ZONE 30",
        "30",
        "steel",
        "2.5",
    ]
