import os
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from .webdriver import display, firefox, webkit  # noqa: F401 (fixtures)

CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"


# Playwright runs an event loop, inside which Django refuses queries; it must end with these tests.
@pytest.fixture(scope="package")
def chromium():
    path = os.environ.get("EPSBUDGET_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, CHROMIUM_NAMES)), ""
    )
    if not path:
        pytest.skip("no Chromium on PATH; install it or set EPSBUDGET_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_profile(chromium, server):
    """Opens a new profile. A script error, a blocked resource or a foreign request fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(chromium.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_profile):
    return new_profile()


@pytest.fixture
def slow_double_click():
    """The first click reaches the server, and the second comes before its answer."""

    def click(page, name):
        def lose_the_first_answer(route):
            route.fetch(max_redirects=0)
            route.fulfill(status=204)  # The browser stays on the page.

        cookies = page.context.cookies()
        page.route(re.compile(r"/(en|ja)/"), lose_the_first_answer, times=1)
        with page.expect_response(lambda response: response.status == 204):
            page.get_by_role("button", name=name).click(no_wait_after=True)
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        page.get_by_role("button", name=name).click()

    return click


@pytest.fixture
def access_faults():
    """What axe finds on a page, and whether the page scrolls sideways."""
    axe = Axe()
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]

    def find(page):
        found = axe.run(page, options={"runOnly": tags, "resultTypes": ["violations"]}).response["violations"]
        faults = [(page.url, violation["id"], violation["nodes"][0]["html"]) for violation in found]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((page.url, "overflow"))
        return faults

    return find
