"""Opens, pans and exports a survey of 100,000 elements. ogr2ogr is the peer for exports.

python benchmarks/viewer.py [ELEMENTS]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from big_survey import write_city
from playwright.sync_api import Page, sync_playwright
from timing import timed

ROADCAP = str(Path(sys.executable).with_name("roadcap"))
_TRIALS, _PANS = 5, 6
_IS_READY = "() => 'ready' in document.body.dataset"
_RECORD_FRAMES = """() => {
  window.frameTimes = [];
  requestAnimationFrame(function tick(now) { frameTimes.push(now); requestAnimationFrame(tick); });
}"""


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed roadcap has its bytecode
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        survey = Path(folder) / "city.gpkg"
        write_city(survey, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        print(f"{survey.stat().st_size / 1e6:.0f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        opened_s = []
        for trial in range(_TRIALS):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.wait_for_timeout(1000)  # for the browser to finish making the tab
            began, command = time.perf_counter(), [ROADCAP, "view", str(survey), "--json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                assert server.stdout
                url, listening_s = json.loads(server.stdout.readline())["url"], time.perf_counter()
                page.goto(url)
                page.wait_for_function(_IS_READY)
                opened_s.append((listening_s - began, time.perf_counter() - began))
                if trial == _TRIALS - 1:
                    print("listening {:.2f} s, drawn {:.2f} s".format(*np.median(opened_s, axis=0)))
                    _pan(page, url)
                page.close()
                server.terminate()
        _export(survey)


def _pan(page: Page, url: str) -> None:
    for zoom in (11, 13, 15, 17, 19):
        page.goto(f"{url}?{zoom}#at=48.19,11.634,{zoom}")
        page.wait_for_function(_IS_READY)
        page.evaluate(_RECORD_FRAMES)
        waits_s = []
        for pan in range(_PANS):
            drawn = page.get_attribute("#map", "data-drawn")
            page.mouse.move(800, 350)
            page.mouse.down()
            page.mouse.move(800 + 300 * (-1) ** pan, 400, steps=30)
            page.wait_for_timeout(100)  # or it would glide on
            page.mouse.up()
            released = time.perf_counter()
            page.wait_for_function("n => map.dataset.drawn != n", arg=drawn)
            waits_s.append(time.perf_counter() - released)
        frames_ms = np.diff(page.evaluate("frameTimes"))
        usual_ms, slow_ms = np.percentile(frames_ms, (50, 95))
        drawn_ms = 1000 * np.median(waits_s)
        print(
            f"zoom {zoom}: frames {usual_ms:.0f} ms, 95% {slow_ms:.0f}; filled in {drawn_ms:.0f} ms"
        )


def _export(survey: Path) -> None:
    for suffix in (".geojson", ".csv", ".gpkg", ".shp", ".kml", ".gpx", ".osm"):
        out, peer = (str(survey.with_name(name + suffix)) for name in ("ours", "peer"))
        ours = timed([ROADCAP, "export", str(survey), out, "--kind", "sign", "--no-photos"])
        columns = ["-select", "id,kind,label,review,confidence,sigma_m,facing_deg,size_m,time"]
        if suffix in (".kml", ".gpx", ".osm") or not shutil.which("ogr2ogr"):
            print(suffix, ours)
        else:
            print(suffix, ours, "ogr2ogr", timed(["ogr2ogr", *columns, peer, str(survey), "signs"]))


if __name__ == "__main__":
    main()
