"""`roadcap view`, without a browser."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import cv2
import numpy as np
import pytest
from reviewing import add, execute, held, signs, viewing

from roadcap.app.viewer import viewport
from roadcap.app.viewer.tiles import Tiles
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.evidence.footage import Footage
from roadcap.pipelines.store.selection import Selection
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Element, Shape

TOKEN = "0123456789abcdef"


def test_another_website_can_neither_read_nor_change_it(roadcap, survey):
    before, (first, *_) = held(survey), signs(survey)
    decision = {"id": first, "changes": {"review": "rejected"}}
    with viewing(roadcap, survey) as viewer:
        for path, body, headers in (
            ("/api/summary", None, {"Host": "example.test"}),
            (f"/crop?id={first}", None, {"Sec_Fetch_Site": "cross-site"}),
            (
                "/export?as=.csv",
                None,
                {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Mode": "navigate"},
            ),
            ("/api/decide", decision, {"Origin": "http://example.test"}),
            ("/api/decide", decision, {"Origin": "http://127.0.0.1:1"}),
            ("/api/decide", decision, {"Origin": "null"}),
            ("/api/decide", decision, {"Content_Type": "text/plain"}),
            ("/api/decide", decision, {"Host": "example.test", "Origin": "http://example.test"}),
        ):
            assert viewer.ask(path, body, **headers).status == 403, headers
        for path in ("/api/undo", "/../site.py", "/%2e%2e/site.py", "/export?as=/../x"):
            assert viewer.ask(path).status == 404
        for changes in ({"lon_lat": [[0, 91]]}, {"note": "x" * 2001}, {"id": "x"}, {"kind": "gap"}):
            assert viewer.ask("/api/decide", {"id": first, "changes": changes}).status == 400
        for query in ("table?sort=id;--", "table?sort=time&limit=1e9", "map?zoom=nan&bbox=0,0,1,1"):
            assert viewer.ask(f"/api/{query}").status == 400
        assert held(survey) == before
        assert viewer.ask("/api/decide", decision, Origin=viewer.url[:-1]).status == 200
    assert held(survey)[first]["review"] == "rejected"


def test_beyond_loopback_it_needs_a_token(roadcap, survey):
    assert "needs a token" in roadcap.refusal("view", survey, "--host", "0.0.0.0")
    with viewing(roadcap, survey, ROADCAP_VIEW_TOKEN=TOKEN) as viewer:
        assert viewer.ask("/api/summary").status == viewer.ask("/api/undo", {}).status == 401
        cookie = viewer.ask(f"/?token={TOKEN}").headers["Set-Cookie"].partition(";")[0]
        assert viewer.ask("/api/summary", Cookie=cookie).status == 200


def test_footage_is_found_by_its_content_wherever_it_has_gone(survey, drive, tmp_path):
    (card := tmp_path / "card/DCIM").mkdir(parents=True)
    shutil.copy(drive.video, card)
    (tmp_path / drive.video.name).write_bytes(b"another clip of the same name")
    with Survey.read(survey) as db:
        (part,) = db.passes.parts(db.passes.all()[0].fid)
        assert Footage(survey).path_of(db, part) == drive.video
    execute(survey, "DELETE FROM runs")
    with Survey.read(survey) as db:
        assert Footage(survey).path_of(db, part) is None
        assert Footage(survey, [card.parent]).path_of(db, part).parent == card


def test_a_frame_has_the_signs_box_round_its_crop(roadcap, survey):
    with viewing(roadcap, survey) as viewer:
        replies = (viewer.ask(f"/{what}?id={signs(survey)[0]}") for what in ("frame", "crop"))
        frame, crop = (cv2.imdecode(np.frombuffer(r.body, np.uint8), 1) for r in replies)
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(frame, crop, cv2.TM_CCOEFF_NORMED))
    is_green = (np.abs(frame.astype(int) - (90, 225, 90)) < 25).all(axis=2)
    inside = is_green[y : y + crop.shape[0], x : x + crop.shape[1]]
    assert (likeness > 0.7, inside.sum() > 200, inside.sum()) == (True, True, is_green.sum())


def test_a_region_given_later_doesnt_make_a_sign_look_relabelled(roadcap, survey):
    (key,) = held(survey, label="*limit-50")
    with viewing(roadcap, survey, "--region", "DE") as viewer:
        has = viewer(f"/api/element?id={key}")["element"]
    assert has["machine_name"] == has["name"] == "Speed limit 50 km/h"


def test_clusters_account_for_every_sign_and_a_pole_comes_apart(survey):
    places = np.random.default_rng(0).normal((20, 50), 0.01, (400, 2)).tolist() + [(20, 50)] * 5
    with Survey.edit(survey) as db:
        for at, lon_lat in enumerate(places):
            db.layers.put(Element("sign", Shape.POINT, np.array(lon_lat), id=str(at)))
        for zoom in (3, 12, 16):
            seen = viewport.scene(db, Selection(bbox=(19.9, 49.9, 20.1, 50.1)), zoom)
            assert sum(cluster.count for cluster in seen.clusters) + len(seen.signs) == len(places)
            assert len(seen.clusters) >= 1
        pole = viewport.scene(db, Selection(bbox=(19.9999, 49.9999, 20.0001, 50.0001)), 20)
    assert (len(pole.signs), pole.clusters) == (5, [])


def test_the_table_sorts_across_layers_and_its_pages_join_up(survey):
    add(survey, lon_lat=[(7.5, 47)])
    with Survey.read(survey) as db:
        pages = [db.search.page(Selection(), "-confidence", at, 4) for at in range(0, 40, 4)]
    *sure, last = (row.properties() for rows, _ in pages for row in rows)
    assert [has["confidence"] for has in sure] == sorted(
        (h["confidence"] for h in sure), reverse=True
    )
    assert len({has["id"] for has in (*sure, last)}) == pages[0][1] > 8
    assert "confidence" not in last


def test_tiles(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a #1.mbtiles")) as db, db:
        db.execute("CREATE TABLE metadata AS SELECT 'attribution' name, '<a>&copy; Us</a>' value")
        columns = "2 zoom_level, 1 tile_column, 0 tile_row, x'8950' tile_data"
        db.execute(f"CREATE TABLE tiles AS SELECT {columns}")
    tiles = Tiles.named(str(path), None)
    assert (tiles.attribution, tiles.tile(2, 1, 0)) == ("© Us", None)
    assert tiles.tile(2, 1, 3) == (b"\x89P", "image/png")
    assert Tiles.named("https://{s}.a.test/{z}/{x}/{y}?k=1", "Us").origin == "https://*.a.test"
    for where, saying in (
        ("https://a.test/{z}/{x}/{y}", "credit"),
        ("https://a.test; script-src */{z}/{x}/{y}", "address of tiles"),
        (__file__, "isn't an MBTiles"),
    ):
        with pytest.raises(InputError, match=saying):
            Tiles.named(where, None)


@pytest.mark.slow
def test_viewing_and_reviewing_while_a_run_writes_loses_nothing(roadcap, survey, run_args):
    before, notes = signs(survey), []
    with viewing(roadcap, survey) as viewer:
        command = [roadcap.path, *map(str, run_args), "-o", survey, "--redo"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                viewer("/api/map?bbox=7,46,8,48&zoom=18")
                new = {"layer": "signs", "changes": {"kind": "post", "lon_lat": [[7.6, 47]]}}
                notes.append(viewer("/api/add", new)["id"])
        assert run.returncode == 0
    assert (sorted(signs(survey)), list(held(survey, kind="post"))) == (sorted(before), notes)
    assert [path.name for path in survey.parent.iterdir()] == [survey.name]
