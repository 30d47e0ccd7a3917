from contextlib import contextmanager

import pytest
from browsing import browsing, launch
from playwright.sync_api import sync_playwright
from reviewing import viewing

PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, program, downloads):
    path = program(PROGRAMS[request.param])
    with sync_playwright() as driver, launch(driver, request.param, path, downloads) as own:
        yield own


@pytest.fixture
def opened(browser, roadcap):
    """`at` is what the address has after its #."""

    @contextmanager
    def page_of(survey, *options, **how):
        with viewing(roadcap, survey, *options) as viewer, browsing(browser, viewer, **how) as page:
            yield page

    return page_of
