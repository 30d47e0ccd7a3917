"""Opens, pans, reviews and exports a survey of 100,000 elements. ogr2ogr is the peer for exports.

python benchmarks/viewer.py [ELEMENTS [SURVEY]]

A SURVEY is kept for the next time.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from big_survey import add_picture, write_city
from playwright.sync_api import Browser, Page, sync_playwright
from timing import timed

ROADCAP = str(Path(sys.executable).with_name("roadcap"))
_TRIALS = 5
_PANS = 6
_IS_READY = "() => 'ready' in document.body.dataset"
_KEYS = 100
_KEY_EVERY_MS = (200, 800)
_VIEWS = {
    "the whole city": "",
    "a street": "#at=48.19,11.634,19",
    "a junction": "#at=48.19,11.634,20",
}
_HAS_PICTURE = """() => {
  const tiles = [...document.querySelectorAll(".road img")];
  const isLoaded = tiles.every((one) => one.complete) && tiles.some((one) => one.naturalWidth);
  return "ready" in document.body.dataset && isLoaded;
}"""
_RECORD_KEYS = """() => {
  window.keyTimes = [];
  const shown = () => document.querySelector("#details .facts dd:last-child").textContent;
  const isWhole = () => document.querySelector("#details .heading img")?.complete ?? true;
  let before = shown();
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(function look() {
    if (shown() === before || !isWhole()) return requestAnimationFrame(look);
    before = shown();
    const painted = new MessageChannel();
    painted.port1.onmessage = () => keyTimes.push(performance.now() - timeStamp);
    painted.port2.postMessage(0);
  }), true);
}"""
_RECORD_FRAMES = """() => {
  window.frameTimes = [];
  requestAnimationFrame(function tick(now) { frameTimes.push(now); requestAnimationFrame(tick); });
}"""


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed roadcap has its bytecode
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        survey = Path(sys.argv[2] if sys.argv[2:] else Path(folder, "city.gpkg"))
        if not survey.exists():
            write_city(survey, int(sys.argv[1]) if sys.argv[1:] else 100_000)
            add_picture(survey)
        print(f"{survey.stat().st_size / 1e6:.0f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, at in _VIEWS.items():
            opened_s = np.median([_opened_s(browser, survey, at) for _ in range(_TRIALS)], axis=0)
            print("{}: listening {:.2f} s, drawn {:.2f} s".format(name, *opened_s), flush=True)
        with _viewing(browser, survey) as (page, url, _):
            _pan(page, url)
            _review(page, url)
        _export(survey)


@contextmanager
def _viewing(browser: Browser, survey: Path) -> Iterator[tuple[Page, str, float]]:
    """Yields the time at which the command was given, too."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.wait_for_timeout(1000)  # for the browser to finish making the tab
    began, command = time.perf_counter(), [ROADCAP, "view", str(survey), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield page, json.loads(server.stdout.readline())["url"], began
        finally:
            page.close()
            server.terminate()


def _opened_s(browser: Browser, survey: Path, at: str) -> tuple[float, float]:
    with _viewing(browser, survey) as (page, url, began):
        listening_s = time.perf_counter() - began
        page.goto(url + at)
        page.wait_for_function(_HAS_PICTURE if at else _IS_READY)
        return listening_s, time.perf_counter() - began


def _review(page: Page, url: str) -> None:
    """Each time runs from the key's press to the first paint with the next element and its crop."""
    page.goto(f"{url}?queue")
    page.wait_for_function(_IS_READY)
    page.keyboard.press("q")
    page.wait_for_selector("#left")
    page.evaluate(_RECORD_KEYS)
    for every_ms in _KEY_EVERY_MS:
        for number in range(_KEYS):
            page.keyboard.press("aar"[number % 3])
            page.wait_for_timeout(every_ms)
        page.wait_for_selector("body:not(.busy, .saving)")
        waits_ms = page.evaluate("keyTimes.splice(0)")
        said = "{} keys, {} ms apart: next shown in {:.0f} ms, 95% {:.0f}, worst {:.0f}"
        print(said.format(len(waits_ms), every_ms, *np.percentile(waits_ms, (50, 95, 100))))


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
