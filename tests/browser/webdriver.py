"""Browsers that Playwright cannot drive as Debian builds them."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from .marionette import Marionette

FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # Any free one.
    # Marionette turns the background services off. Without a proxy or name look-ups, any that is left finds no host.
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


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


@pytest.fixture
def firefox(server, tmp_path):
    """With a new profile."""
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_PREFERENCES.items()
    ]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [
        program("firefox-esr", "firefox-esr"),
        "--headless",
        "--marionette",
        "--no-remote",
        "--profile",
        tmp_path,
    ]
    # Without this variable, a release build keeps its own settings server.
    environment = os.environ | {"HOME": str(tmp_path), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment) as process:
        try:
            address = "127.0.0.1", marionette_port(tmp_path)
            with (
                socket.create_connection(address, timeout=60) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Tab(Marionette(stream), server.url)
        finally:
            process.terminate()


def marionette_port(profile):
    """Firefox writes it down once it listens."""
    wait = WebDriverWait(profile / "MarionetteActivePort", 60, 0.05, ignored_exceptions=[FileNotFoundError])
    return int(wait.until(Path.read_text, "Firefox did not start"))


class Tab:
    """What a user does, in any browser that has a WebDriver."""

    def __init__(self, driver, origin):
        self.driver, self.origin = driver, origin
        driver.set_page_load_timeout(15)

    def open(self, path):
        self.driver.get(self.origin + path)

    def find(self, selector):
        element = self.driver.find_element(By.CSS_SELECTOR, selector)
        # WebKit's driver gives up on a field that is just below the window.
        found = f"document.querySelector({json.dumps(selector)})"
        self.driver.execute_script(found + ".scrollIntoView({block: 'center'})")
        return element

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

    def reload(self):
        self._mark_page()
        self.driver.execute_script("location.reload()")
        self._wait_for_fresh_page()

    def wait_until(self, script, expected):
        """Fails with what the script last returned."""
        answers = []

        def is_expected(driver):
            answers.append(driver.execute_script(script))
            return answers[-1] == expected

        with suppress(TimeoutException):
            self._wait().until(is_expected)
        assert answers[-1] == expected, answers[-1]

    def _wait(self):
        # A script fails if its page goes away under it.
        return WebDriverWait(self.driver, 15, poll_frequency=0.05, ignored_exceptions=[WebDriverException])

    def _mark_page(self):
        self.driver.execute_script("window.wasSeen = true")

    def _wait_for_fresh_page(self):
        is_fresh = "return !window.wasSeen && document.readyState === 'complete'"
        self._wait().until(lambda driver: driver.execute_script(is_fresh), "no page was fetched")
