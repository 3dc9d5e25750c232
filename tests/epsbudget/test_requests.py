"""Requests that stall, break off, are too large or are not ASCII, against real workers."""

import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlencode

import pytest

from ..examples import WORKED_FIGURES
from ..servers import Installation, read_answer, wait_for
from ..steps import Pipeline, make_token, new_ledger, totals, upload

ENTRY = b'{"label": "Counts", "epsilon": "0.1"}'


@pytest.fixture
def ledger(server):
    return new_ledger(server.visitor(), "1000")


def cookies(visitor, *others):
    return "Cookie: " + "; ".join([*others, *(f"{name}={value}" for name, value in visitor.cookies.items())])


def post_entry(server, token, *headers):
    headers = f"Authorization: Bearer {token}", f"Content-Length: {len(ENTRY)}", *headers
    return server.send("POST /api/v1/ledger/entries", *headers, body=ENTRY)


def answer(connection):
    with connection:
        return read_answer(connection)


def test_stalled_uploads_hold_up_nobody(server, ledger):
    with ExitStack() as stalled:
        for path in [ledger.url, ledger.url + "import/"] * 60:
            stalled.enter_context(server.send(f"POST {path}", "Content-Length: 5000000"))
        assert upload(ledger, "label,epsilon\nCounts,0.5\n").submit("confirm-import").status == 200
        assert totals(ledger)[0] == "0.5"


def test_another_sites_japanese_cookie_has_no_effect(server, ledger):
    assert answer(server.send(f"GET {ledger.url}", cookies(ledger.visitor, "user=山田")))[0] == 200


def test_a_japanese_idempotency_key_records_once(server, ledger):
    token = make_token(ledger)
    assert [answer(post_entry(server, token, "Idempotency-Key: 月次集計-7f3a"))[0] for _ in range(3)] == [
        201
    ] * 3
    assert totals(ledger)[0] == "0.1"


def test_a_form_that_is_cut_off_records_nothing(server, ledger):
    fields = ledger.fields("add-entry") | {"label": "Counts", "epsilon": "1", "state": "released"}
    fields.pop("count")
    body = urlencode(fields | {"count": "250"}).encode()
    action = ledger.html.select_one("#add-entry").get("action", "").partition("#")[0] or ledger.url
    headers = "Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"
    with server.send(f"POST {action}", cookies(ledger.visitor), *headers, body=body[:-2]) as cut:
        cut.shutdown(socket.SHUT_WR)
        assert cut.recv(1) == b""
    assert totals(ledger)[0] == "0"
    answer(server.send(f"POST {action}", cookies(ledger.visitor), *headers, body=body))
    assert totals(ledger)[0] == "250"


@pytest.mark.parametrize("body", [bytes(13 * 2**20), iter([bytes(2**20)] * 13)], ids=["whole", "chunked"])
def test_an_oversized_upload_gets_the_translated_page(ledger, body):
    page = ledger.visitor.request("POST", ledger.url.replace("/en/", "/ja/") + "import/", body)
    assert page.status == 413
    assert not page.text("h1").isascii()


def test_a_body_of_twice_the_limit_is_refused_unread(server, ledger):
    with server.send(f"POST {ledger.url}import/", f"Content-Length: {20 * 2**20}") as connection:
        status, _ = read_answer(connection)
        assert status == 413
        assert connection.recv(1) == b""


@pytest.mark.parametrize(
    ("header", "status"),
    [("Content-Length: many", 400), ("No colon", 400), ("Transfer-Encoding: gzip", 501)],
)
def test_a_request_that_cannot_be_read_is_refused(server, header, status):
    assert answer(server.send("POST /api/v1/ledger/entries", header))[0] == status


def test_head_gets_no_body(server):
    with server.send("HEAD /en/", "Connection: close") as connection, connection.makefile("rb") as stream:
        head, _, body = stream.read().partition(b"\r\n\r\n")
    assert (head.split()[1], body) == (b"200", b"")


def test_writes_that_wait_for_a_lock_block_neither_the_calculator_nor_a_clean_stop(tmp_path):
    with Installation(tmp_path / "data", postgres="") as installation, ThreadPoolExecutor() as pool:
        server = installation.serve()
        token = make_token(new_ledger(server.visitor()))
        with closing(sqlite3.connect(installation.folder / "epsbudget.sqlite3")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            posts = [post_entry(server, token) for _ in range(6)]
            for _ in posts:  # Each round trip lets the server take in another waiting connection.
                assert server.visitor().get("/en/").figures == WORKED_FIGURES
            assert server.visitor().get("/healthz").status == 200
            server.process.send_signal(signal.SIGTERM)
            wait_for(lambda: socket.create_server(("127.0.0.1", server.port)).close() is None)
        assert [status for status, _ in pool.map(answer, posts)] == [201] * 6
        assert server.process.wait(30) == 0
        assert len(Pipeline(installation.serve().visitor(), token).entries()) == 6
