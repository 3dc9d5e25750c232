"""A proxy on loopback that misbehaves as it is told to."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PASS, DROP, CUT = "pass", "drop the answer", "cut the answer short"


class Proxy(ThreadingHTTPServer):
    """Takes one step of its script for each request, and repeats the last.

    A step is one of the three above, or an answer of its own: a status, a body and perhaps headers.
    """

    def __init__(self, server, *script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.script, self.requests = server, list(script), []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append(self)
        step = proxy.script.pop(0) if len(proxy.script) > 1 else proxy.script[0]
        if step not in (PASS, DROP, CUT):
            self.answer(*step)
            return
        page = proxy.upstream.visitor().request(self.command, self.path, self.body, self.headers.items())
        if step != DROP:
            self.answer(page.status, page.content.decode(), sent=20 if step == CUT else None)

    do_GET = do_POST

    def do_CONNECT(self):
        """Opens a tunnel, keeps the first bytes that are sent into it, and hangs up."""
        self.send_response(200)
        self.end_headers()
        self.body = self.rfile.read1()
        self.server.requests.append(self)

    def answer(self, status, body, headers=(), sent=None):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[:sent])

    def log_message(self, *arguments):
        pass
