"""Firefox's own WebDriver port, under the names that Selenium has.

Debian has no geckodriver, and Mozilla's Python client brings 17 more packages. A message is its length, a colon and JSON.
"""

import json

from selenium.common.exceptions import WebDriverException

COMMAND = 0


class Marionette:
    def __init__(self, stream):
        self.stream, self.last_id = stream, 0
        self._receive()  # A greeting.
        self.send("NewSession")

    def send(self, command, **parameters):
        self.last_id += 1
        message = json.dumps([COMMAND, self.last_id, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _kind, _id, error, result = self._receive()
        if error:
            raise WebDriverException(f"{error['error']}: {error['message']}")
        return result.get("value")

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        if not length:
            raise ConnectionError("Firefox has gone")
        return json.loads(self.stream.read(int(length)))

    @property
    def current_url(self):
        return self.send("GetCurrentURL")

    @property
    def page_source(self):
        return self.send("GetPageSource")

    def set_page_load_timeout(self, seconds):
        self.send("SetTimeouts", pageLoad=seconds * 1000)

    def get(self, url):
        self.send("Navigate", url=url)

    def execute_script(self, script):
        return self.send("ExecuteScript", script=script, args=[])

    def find_element(self, using, value):
        [reference] = self.send("FindElement", using=using, value=value).values()
        return Element(self, reference)


class Element:
    def __init__(self, driver, reference):
        self.driver, self.reference = driver, reference

    @property
    def text(self):
        return self.driver.send("GetElementText", id=self.reference)

    def click(self):
        self.driver.send("ElementClick", id=self.reference)

    def clear(self):
        self.driver.send("ElementClear", id=self.reference)

    def send_keys(self, *texts):
        self.driver.send("ElementSendKeys", id=self.reference, text="".join(texts))
