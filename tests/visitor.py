"""Use the site as a script would: by its public addresses, form ids and field names."""

import json
from contextlib import closing
from functools import cache, cached_property
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urljoin

import lxml.html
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

    @cached_property
    def _tree(self):
        """For links, forms and figures, which most steps need. It is built ten times faster than `html`."""
        parser = lxml.html.HTMLParser(encoding="utf-8")
        return lxml.html.document_fromstring(self.content or b"<html>", parser)

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def figures(self):
        return {data.get("id"): data.attrib["value"] for data in self._tree.iterfind(".//data[@id]")}

    @property
    def errors(self):
        return self._text_of("error-summary")

    @property
    def secret(self):
        return self._text_of("secret")

    def _text_of(self, element_id):
        return " ".join(self._tree.xpath("string(//*[@id=$id])", id=element_id).split())

    def text(self, selector="main"):
        return " ".join(" ".join(element.get_text() for element in self.html.select(selector)).split())

    def href(self, text):
        link = next(link for link in self._tree.iter("a") if link.text_content().strip().startswith(text))
        return urljoin(self.url, link.attrib["href"])

    def follow(self, text):
        return self.visitor.get(self.href(text))

    def fields(self, form_id):
        """What a browser would send if nothing were changed."""
        values = {}
        for field in self._tree.xpath(
            "//form[@id=$id]//*[@name][not(self::button or @type='file')]", id=form_id
        ):
            if field.tag == "textarea":
                values[field.name] = field.text_content().removeprefix("\n")
            elif field.tag == "select":
                options = field.findall(".//option[@selected]") or field.findall(".//option")
                values[field.name] = options[0].attrib["value"]
            elif not field.checkable or field.checked:
                values[field.name] = field.get("value", "on" if field.type == "checkbox" else "")
        return values

    def submit(self, form_id, changes=(), /, **named_changes):
        """`form_id` may instead be that of a button with an action of its own."""
        forms = self._tree.xpath("//form[@id=$id or .//button[@id=$id]]", id=form_id)
        assert forms, f"no form {form_id} at {self.url}: {self.errors}"
        form = forms[0]
        values = self.fields(form.get("id")) | dict(changes) | named_changes
        button = form.find(f".//button[@id='{form_id}']")
        action = urljoin(self.url, form.get("action", "") if button is None else button.attrib["formaction"])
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
