"""Browsers that Playwright cannot drive as Debian builds them. Another needs a fixture like `webkit`."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


def program(name, package):
    return shutil.which(name) or pytest.skip(f"no {name} on PATH; install {package}")


@pytest.fixture
def display():
    """A screen in memory, as WebKitGTK has no headless mode. Xvfb picks a free number and prints it."""
    command = [program("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def webkit(display, server):
    """Safari's engine, with a new profile."""
    service = webdriver.WebKitGTKService(
        program("WebKitWebDriver", "webkit2gtk-driver"),
        env=os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"},
    )
    with webdriver.WebKitGTK(service=service) as driver:
        yield Tab(driver, server.url)


class Tab:
    """What a user does, in any browser that has a WebDriver."""

    def __init__(self, driver, origin):
        self.driver, self.origin = driver, origin
        driver.set_page_load_timeout(15)

    def open(self, path):
        self.driver.get(self.origin + path)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector="body"):
        """Only what is visible."""
        return self.find(selector).text

    def fill(self, **texts):
        for name, text in texts.items():
            field = self.find(f"#id_{name}")
            field.clear()
            field.send_keys(text)

    def press(self, selector):
        """Clicks a link or a button, and waits for the page that it leads to."""
        self._mark_page()
        self.find(selector).click()
        self._wait_for_fresh_page()

    def back(self):
        """Fails unless the page is fetched afresh."""
        self._mark_page()
        self.driver.execute_script("history.back()")
        self._wait_for_fresh_page()

    def _mark_page(self):
        self.driver.execute_script("window.wasSeen = true")

    def _wait_for_fresh_page(self):
        # A script fails if its page goes away under it.
        wait = WebDriverWait(self.driver, 15, poll_frequency=0.05, ignored_exceptions=[WebDriverException])
        is_fresh = "return !window.wasSeen && document.readyState === 'complete'"
        wait.until(lambda driver: driver.execute_script(is_fresh), "no page was fetched")
