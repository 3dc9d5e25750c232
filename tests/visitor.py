"""Use the site as a script would: by its public addresses, form ids and field names."""

import json
from contextlib import closing
from functools import cache, cached_property
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup

BOUNDARY = "boundary-7c1f0e5b9a"


class Page:
    def __init__(self, visitor, url, status, headers, content):
        self.visitor, self.url, self.status, self.headers, self.content = (
            visitor,
            url,
            status,
            headers,
            content,
        )

    @cached_property
    def html(self):
        return BeautifulSoup(self.content.decode(), "lxml")

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def figures(self):
        return {data["id"]: data["value"] for data in self.html.select("data[id]")}

    @property
    def errors(self):
        return self.text("#error-summary")

    def text(self, selector="main"):
        return " ".join(" ".join(element.get_text() for element in self.html.select(selector)).split())

    def href(self, text):
        link = next(link for link in self.html.select("a") if link.get_text().strip().startswith(text))
        return urljoin(self.url, link["href"])

    def follow(self, text):
        return self.visitor.get(self.href(text))

    def fields(self, form_id):
        """What a browser would send if nothing were changed."""
        values = {}
        for field in self.html.select(f"form#{form_id} [name]:not(button, [type=file])"):
            if field.name == "textarea":
                values[field["name"]] = field.get_text().removeprefix("\n")
            elif field.name == "select":
                values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
            elif field["type"] not in ("radio", "checkbox") or field.has_attr("checked"):
                values[field["name"]] = field.get("value", "on" if field["type"] == "checkbox" else "")
        return values

    def submit(self, form_id, changes=(), /, **named_changes):
        """`form_id` may instead be that of a button with an action of its own."""
        button = self.html.select_one(f"button#{form_id}")
        form = button.find_parent("form") if button else self.html.select_one(f"form#{form_id}")
        assert form, f"no form {form_id} at {self.url}: {self.errors}"
        values = self.fields(form["id"]) | dict(changes) | named_changes
        action = urljoin(self.url, button["formaction"] if button else form.get("action", ""))
        if form.get("method") != "post":
            return self.visitor.get(action.partition("#")[0].partition("?")[0], **values)
        return self.visitor.post(action, values)


class Visitor:
    def __init__(self, cookies=None):
        self.cookies = dict(cookies or {})
        self.headers = {}

    def get(self, url, /, **query):
        return self.request("GET", f"{url}?{urlencode(query, doseq=True)}" if query else url)

    def post(self, url, values, follow=True):
        """A file is a (name, bytes) pair."""
        parts = []
        for name, value in values.items():
            file_name, data = value if isinstance(value, tuple) else ("", str(value).encode())
            disposition = f'form-data; name="{name}"' + (f'; filename="{file_name}"' if file_name else "")
            parts += [f"--{BOUNDARY}\r\nContent-Disposition: {disposition}\r\n\r\n".encode(), data, b"\r\n"]
        body = b"".join([*parts, f"--{BOUNDARY}--\r\n".encode()])
        return self.request(
            "POST", url, body, {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}, follow
        )

    def request(self, method, url, body=b"", headers=(), follow=True):
        url = url.partition("#")[0]
        sent = self.headers | dict(headers)
        if self.cookies:
            sent["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.copy().items())
        status, received, cookies, content = self.send(method, url, body, sent)
        for name, cookie in cookies.items():
            if cookie.value:
                self.cookies[name] = cookie.coded_value
            else:
                self.cookies.pop(name, None)
        if follow and status in (301, 302, 303):
            return self.get(urljoin(url, received["Location"]))
        page = Page(self, url, status, received, content)
        page.cookies = cookies
        return page


@cache
def shared_handler():
    """Each new handler loads the middleware again, and with it lists the static files."""
    from django.test.client import ClientHandler

    return ClientHandler(enforce_csrf_checks=True)


class InProcessVisitor(Visitor):
    def send(self, method, url, body, headers):
        from django.test import Client

        content_type = headers.pop("Content-Type", "")
        headers.setdefault("Host", "localhost")
        client = Client(raise_request_exception=False)
        client.handler = shared_handler()
        response = client.generic(method, url, body, content_type, headers=headers)
        if response.status_code == 500:
            raise response.exc_info[1]
        return response.status_code, response.headers, response.cookies, response.getvalue()


class HttpVisitor(Visitor):
    def __init__(self, port, cookies=None):
        super().__init__(cookies)
        self.port = port

    def send(self, method, url, body, headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, url, body or None, headers)
            response = connection.getresponse()
            cookies = SimpleCookie()
            for cookie in response.headers.get_all("Set-Cookie", []):
                cookies.load(cookie)
            return response.status, response.headers, cookies, response.read()
