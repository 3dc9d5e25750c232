"""Saved work against real server processes: races, crashes, proxies, backups and moves."""

import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from ..examples import WORKED, WORKED_FIGURES
from ..servers import Installation, command_after
from ..steps import save_scenario, saved_names, scenario_names


def test_parallel_first_saves_from_one_browser_all_land(server):
    browser = server.visitor()
    fields = browser.get("/en/", **WORKED).fields("save-scenario") | WORKED
    wanted = [f"Tab {number:02}" for number in range(16)]
    tabs = [server.visitor(browser.cookies) for _ in wanted * 2]
    with ThreadPoolExecutor(16) as pool:
        pages = pool.map(
            lambda tab, name: tab.post("/en/scenarios/new/", fields | {"name": name, "submission": name}),
            tabs,
            wanted * 2,
        )
        assert [page.url for page in pages] == ["/en/scenarios/"] * 32
    # Whichever session cookie the browser ends up with.
    assert all(saved_names(tab) == wanted for tab in tabs)


def test_acknowledged_saves_survive_kill_9(installation):
    server = installation.serve()
    visitor = server.visitor()
    for name in "ABC":
        save_scenario(visitor, name)
    server.kill()
    assert saved_names(installation.serve().visitor(visitor.cookies)) == ["A", "B", "C"]


def test_two_installations_on_one_host_keep_their_own_cookies(server, installation):
    here, there = server.visitor(), installation.serve().visitor()
    there.cookies = here.cookies
    save_scenario(here, "Here")
    save_scenario(there, "There")
    assert (saved_names(here), saved_names(there)) == (["Here"], ["There"])


def test_a_backup_of_a_running_server_restores_whole(tmp_path):
    with (
        Installation(tmp_path / "live", postgres="") as live,
        Installation(tmp_path / "copy", postgres="") as copy,
    ):
        visitor = live.serve().visitor()
        save_scenario(visitor, "Kept", epsilonSpent="1/3")
        assert live.run("backup", copy.folder).returncode == 0
        assert live.run("backup", copy.folder).returncode == 1
        assert copy.run("dumpdata").stdout == live.run("dumpdata").stdout
        assert saved_names(copy.serve().visitor(visitor.cookies)) == ["Kept"]


@pytest.mark.parametrize(
    "interruption",
    [
        "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)",
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))",
    ],
    ids=["killed", "out of space"],
)
def test_an_interrupted_backup_leaves_no_backup(tmp_path, interruption):
    live, backup = Installation(tmp_path / "live", postgres=""), tmp_path / "backup"
    assert live.run("migrate").returncode == 0
    assert Installation(live.folder, "", command_after(interruption)).run("backup", backup).returncode != 0
    assert not backup.exists()
    assert live.run("backup", backup).returncode == 0


def test_behind_a_tls_proxy(tmp_path):
    with Installation(tmp_path / "data", EPSBUDGET_URL="https://Budget.example:443/") as installation:
        checked = installation.run("check", "--deploy")
        assert re.findall(r"security\.\w\d+", checked.stderr) == ["security.W005", "security.W021"]
        visitor = installation.serve().visitor()
        assert visitor.get("/healthz").status == 200
        assert (
            visitor.request("GET", "/en/", follow=False).headers["Location"] == "https://budget.example/en/"
        )
        visitor.headers = {
            "Host": "budget.example",
            "X-Forwarded-Proto": "https",
            "Origin": "https://budget.example",
        }
        page = save_scenario(visitor, "Proxied")
        assert scenario_names(page) == ["Proxied"]
        assert all(cookie["secure"] for cookie in page.cookies.values() if cookie.value)
        assert "max-age" in page.headers["Strict-Transport-Security"]


@pytest.mark.postgres
def test_two_servers_on_one_postgresql_serve_one_user(tmp_path):
    with Installation(tmp_path / "one", EPSBUDGET_SECRET_KEY="k" * 50) as one:
        shared = {name: one.env[name] for name in ("EPSBUDGET_SECRET_KEY", "EPSBUDGET_DATABASE_URL")}
        with Installation(tmp_path / "two", postgres="", **shared) as two, ThreadPoolExecutor() as pool:
            first, second = (server.visitor() for server in pool.map(Installation.serve, (one, two)))
            second.cookies = first.cookies
            save_scenario(first, "A")
            save_scenario(second, "B")
            assert saved_names(first) == saved_names(second) == ["A", "B"]


@pytest.fixture
def shift_jis(tmp_path):
    """Where that locale cannot be built, these give ASCII, which is no more forgiving."""
    with suppress(FileNotFoundError):
        build = ["localedef", "-f", "SHIFT_JIS", "-i", "ja_JP", tmp_path / "ja_JP.SJIS"]
        subprocess.run(build, capture_output=True)
    return {"LOCPATH": str(tmp_path), "LC_ALL": "ja_JP.SJIS", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.postgres
def test_moving_to_postgresql_under_shift_jis_keeps_text_and_cookies(tmp_path, installation, shift_jis):
    installation.env |= shift_jis
    with Installation(installation.folder, postgres="", **shift_jis) as before:
        visitor = before.serve().visitor()
        save_scenario(visitor, "引っ越し表 𠮷", epsilonSpent="1/3")
        assert before.run("dumpdata", "--format", "jsonl", "--output", tmp_path / "all.jsonl").returncode == 0
    assert installation.run("migrate").returncode == 0
    assert installation.run("loaddata", tmp_path / "all.jsonl").returncode == 0
    visitor = installation.serve().visitor(visitor.cookies)
    assert scenario_names(save_scenario(visitor, "After")) == ["After", "引っ越し表 𠮷"]


@pytest.mark.postgres
def test_the_calculator_starts_and_answers_without_its_database(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://nobody@127.0.0.1:{closed.getsockname()[1]}/none"
        with Installation(tmp_path / "data", postgres="", EPSBUDGET_DATABASE_URL=url) as installation:
            visitor = installation.serve().visitor()
            assert visitor.get("/en/").figures == WORKED_FIGURES
            assert visitor.get("/healthz").status == 503
            assert save_scenario(visitor, "Lost?").text("h1") == "Saving failed"
