"""A proxy on loopback that misbehaves as it is told to."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

PASS, DROP, CUT = "pass", "drop the answer", "cut the answer short"
CUT_HEADERS, CUT_UNMEASURED = "cut the answer within its headers", "cut an answer that has no length"
TRICKLE, TRICKLE_HEADERS = "send the body byte by byte", "send all of the answer byte by byte"
DELAY = "keep the request, in silence, until `deliver` is called"


class Proxy(ThreadingHTTPServer):
    """Takes one step of its script for each request, and repeats the last.

    A step is one of those above, or an answer of its own: a status, a body and perhaps headers.
    """

    def __init__(self, server, *script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.script, self.requests = server, list(script), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing, self.client_hung_up = Event(), Event()

    def next_step(self):
        return self.script.pop(0) if len(self.script) > 1 else self.script[0]

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append(self)
        step = proxy.next_step()
        if not isinstance(step, str):
            self.answer(*step)
        elif step == DELAY:
            proxy.closing.wait()
        else:
            self.relay(self.deliver(), step)

    def deliver(self):
        return self.server.upstream.visitor().request(
            self.command, self.path, self.body, self.headers.items()
        )

    def relay(self, page, step):
        status_line = f"HTTP/1.0 {page.status} Relayed\r\n".encode()
        head = status_line + f"Content-Length: {len(page.content)}\r\n\r\n".encode()
        at_once = {
            PASS: head + page.content,
            DROP: b"",
            CUT: head + page.content[:20],
            CUT_HEADERS: status_line + b"Content-Le",
            CUT_UNMEASURED: status_line + b"\r\n" + page.content[:20],
            TRICKLE: head,
            TRICKLE_HEADERS: b"",
        }[step]
        self.wfile.write(at_once)
        if step in (TRICKLE, TRICKLE_HEADERS):
            self.trickle((head + page.content).removeprefix(at_once))

    def trickle(self, content):
        try:
            for byte in content:
                if self.server.closing.wait(0.05):
                    return
                self.wfile.write(bytes([byte]))
        except ConnectionError:
            self.server.client_hung_up.set()

    do_GET = do_POST

    def do_CONNECT(self):
        """Gives its next answer. Without one, opens a tunnel, keeps the first bytes sent, and hangs up."""
        if self.server.script:
            self.server.requests.append(self)
            self.answer(*self.server.next_step())
            return
        self.send_response(200)
        self.end_headers()
        self.body = self.rfile.read1()
        self.server.requests.append(self)

    def answer(self, status, body, headers=()):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
