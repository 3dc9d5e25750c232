"""PostgreSQL's URL, and a PostgreSQL that is slow or hangs."""

import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from epsbudget.database_settings import configure

from ..examples import WORKED_FIGURES
from ..postgres import Postgres
from ..servers import Installation, wait_for
from ..steps import Pipeline, make_token, new_ledger

pytestmark = pytest.mark.postgres


def parts(url):
    found = configure(Path(), url)
    return tuple(found[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://me:a?b#c+d@db:6543/a+b", ("me", "a?b#c+d", "db", "6543", "a+b")),
        ("postgresql:///budget?host=/run/postgresql", ("", "", "/run/postgresql", "", "budget")),
        ("postgresql://%2Frun%2Fpostgresql/budget", ("", "", "/run/postgresql", "", "budget")),
        ("postgresql://me@[::1]:1,other:2/budget", ("me", "", "::1,other", "1,2", "budget")),
        ("postgresql://db/budget?user=me@corp", ("me@corp", "", "db", "", "budget")),
        ("postgresql://me@db", ("me", "", "db", "", "me")),
    ],
)
def test_a_url_is_read_as_libpq_reads_it(url, expected):
    assert parts(url) == expected


def test_the_url_overrides_one_timeout_and_keeps_the_others():
    options = configure(Path(), "postgresql://db/budget?connect_timeout=9")["OPTIONS"]
    assert options["connect_timeout"] == "9"
    assert options["tcp_user_timeout"] == "30000"
    assert options["keepalives_idle"] == "15"


@given(st.text("@/:?%#&= [],+1aé", max_size=4), st.text("@/:?%#&= [],+1aé", max_size=3))
def test_a_password_goes_nowhere_that_an_error_could_quote(start, end):
    password = f"{start}hunter2{end}"
    assert parts(f"postgresql://me:{quote(password, safe='')}@db/budget") == (
        "me",
        password,
        "db",
        "",
        "budget",
    )
    try:
        user, _, *address = parts(f"postgresql://me:{password}@db/budget")
        quotable = str([user, address])
    except ImproperlyConfigured as error:
        quotable = "".join(traceback.format_exception(error))
    assert "hunter2" not in quotable


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(scope="module")
def server(postgres, tmp_path_factory):
    """Through the socket, with the shortest timeout that libpq allows."""
    url = f"postgresql://epsbudget:{postgres.password}@:{postgres.port}/postgres"
    url += f"?host={postgres.folder}&connect_timeout=2&application_name=served"
    folder = tmp_path_factory.mktemp("server") / "data"
    with Installation(folder, "", EPSBUDGET_DATABASE_URL=url) as installation:
        yield installation.serve()


@pytest.fixture
def direct(postgres):
    import psycopg

    with psycopg.connect(postgres.url, autocommit=True) as connection:
        yield connection


def test_the_calculator_answers_while_saves_wait_for_a_hung_postgresql(server, postgres):
    ledger = new_ledger(server.visitor())
    api = Pipeline(server.visitor(), make_token(ledger))
    entry = {"label": "During", "epsilon": "0.1"}
    # Without its other cookies, this visitor is due for the daily check of the session.
    session = {name: value for name, value in ledger.visitor.cookies.items() if name.endswith("session")}
    assert session
    with ThreadPoolExecutor(8) as pool, postgres.hung():
        posts = [pool.submit(api.post, entry, "draw") for _ in range(6)]
        checks = [pool.submit(server.visitor().get, "/healthz") for _ in range(2)]
        time.sleep(0.2)  # Lets them all arrive.
        assert server.visitor().get("/en/").figures == WORKED_FIGURES
        assert not any(check.done() for check in checks)
        assert server.visitor(session).get("/en/").figures == WORKED_FIGURES
        assert {check.result().status for check in checks} == {503}
    assert {post.result().status for post in posts} <= {201, 503}
    assert server.visitor().get("/healthz").status == 200
    assert api.post(entry, "draw").json["releasedEpsilon"] == "0.1"


def test_a_visitor_with_saved_work_waits_for_a_hung_postgresql_only_once(server, postgres):
    cookies = new_ledger(server.visitor()).visitor.cookies
    visitor = server.visitor({name: value for name, value in cookies.items() if name.endswith("session")})
    with postgres.hung():
        visitor.get("/en/")
        start = time.monotonic()
        assert visitor.get("/en/").figures == WORKED_FIGURES
        assert time.monotonic() - start < 2  # The connect_timeout.


def test_a_long_wait_for_a_lock_is_not_cut_off(server, direct):
    api = Pipeline(server.visitor(), make_token(new_ledger(server.visitor())))
    with ThreadPoolExecutor() as pool, direct.transaction():
        direct.execute("LOCK calculator_ledger")
        post = pool.submit(api.post, {"label": "Patient", "epsilon": "0.1"})
        time.sleep(4)  # Twice the connect_timeout.
        assert not post.done()
    assert post.result().status == 201


def test_a_worker_keeps_at_most_four_connections(server, direct):
    ledger = new_ledger(server.visitor())
    urls = [ledger.url, ledger.url + "report/", "/healthz"] * 16
    with ThreadPoolExecutor(24) as pool:
        assert {page.status for page in pool.map(ledger.visitor.get, urls)} == {200}
    count = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'served'"
    assert wait_for(lambda: 1 <= direct.execute(count).fetchone()[0] <= 4, seconds=5)
