"""The viewer in a real browser, behind a line that can be made slow or be cut."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from playwright.sync_api import expect

KEY_MS = 110  # A quick typist's keys come this far apart.
SLOW_S = 0.5
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
expect.set_options(timeout=15_000)


class SlowLine(ThreadingTCPServer):
    """It passes each connection on to the viewer after `delay_s`, or drops it while `is_cut`."""

    daemon_threads, block_on_close, request_queue_size = True, False, 64

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Passing)
        self.port, self.delay_s, self.is_cut = port, 0.0, False
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()


class _Passing(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            first = self.request.recv(65536)
            if not first or self.server.is_cut:
                return
            time.sleep(self.server.delay_s)
            with socket.create_connection(("127.0.0.1", self.server.port)) as viewer:
                viewer.sendall(first)
                threading.Thread(target=_copy, args=(self.request, viewer), daemon=True).start()
                _copy(viewer, self.request)


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)


def launch(driver, name, path, downloads):
    """Firefox is the system's own, driven through WebDriver BiDi."""
    if name == "chromium":
        return driver.chromium.launch(
            executable_path=path, args=["--disable-gpu"], downloads_path=downloads
        )
    kept = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    return driver.firefox.launch(
        channel="moz-firefox",
        executable_path=path,
        downloads_path=downloads,
        firefox_user_prefs=kept,
    )


@contextmanager
def browsing(browser, viewer, at="", **device):
    """A page that must log no error, run none of the survey's text, and ask nothing elsewhere."""
    page, faults = browser.new_page(**LAPTOP | device), []
    with SlowLine(viewer.port) as line:
        page.set_default_timeout(15_000)
        page.line, page.faults = line, faults
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
        own = (line.url, f"blob:{line.url}", "data:")
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        try:
            page.goto(f"{line.url}#{at}")
            page.wait_for_selector("body[data-ready]")
            yield page
            settled(page)
        finally:
            seen = list(faults)
            page.close()
            line.shutdown()
    assert seen == [], seen


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(KEY_MS)


def type_in(page, text):
    page.keyboard.type(text, delay=KEY_MS)


def settled(page):
    page.wait_for_selector("body:not(.busy, .saving)")


def shown(page):
    """The id of the element in the panel."""
    return page.locator("#details .facts dd").last


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*map(round, start))
    page.mouse.down()
    page.mouse.move(*map(round, end), steps=5)
    page.mouse.up()
