"""The `epsbudget` command, as real processes."""

import os
import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from ..examples import WORKED_FIGURES
from ..servers import Installation, command_after, only_line, wait_for
from ..steps import save_scenario, scenario_names


def test_a_first_visit_is_small_and_its_files_are_cached_for_good(server):
    page, visitor = server.visitor().get("/ja/"), server.visitor()
    visitor.headers["Accept-Encoding"] = "gzip"
    assert page.figures == WORKED_FIGURES
    links = page.html.select("script, link:not([rel=alternate])")
    files = [visitor.get(link.get("src") or link["href"]) for link in links]
    assert len(files) == 4
    assert all("immutable" in file.headers["Cache-Control"] for file in files)
    assert sum(len(part.content) + len(str(part.headers)) for part in [visitor.get("/ja/"), *files]) <= 30_000


def test_the_key_is_private_and_kept(installation):
    installation.serve().kill()
    key = installation.folder / "secret_key"
    first = key.read_text()
    installation.serve()
    assert key.read_text() == first
    assert len(first) >= 50
    assert {stat.S_IMODE(path.stat().st_mode) for path in (key, installation.folder)} == {0o600, 0o700}


@pytest.mark.parametrize("damage", [lambda key: key.write_text(""), lambda key: key.unlink()])
def test_a_lost_key_is_never_replaced_silently(tmp_path, damage):
    installation = Installation(tmp_path / "data", postgres="")
    assert installation.run("migrate").returncode == 0
    damage(installation.folder / "secret_key")
    assert "restore it from a backup" in only_line(installation.run("serve", "--port", "0"))


def test_a_busy_port_gets_one_line(server, installation):
    assert f"port {server.port}" in only_line(installation.run("serve", "--port", server.port))


def test_an_unwritable_data_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    result = Installation(tmp_path / "file" / "data", postgres="").run("serve", "--port", "0")
    assert "cannot write to the data folder" in only_line(result)


def test_binding_beyond_loopback_needs_the_public_address(installation):
    assert "EPSBUDGET_URL" in only_line(installation.run("serve", "--host", "0.0.0.0", "--port", "0"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EPSBUDGET_URL", "budget.example"),
        ("EPSBUDGET_URL", "https://budget.example/app"),
        ("EPSBUDGET_DATABASE_URL", "mysql://localhost/budget"),
    ],
)
def test_a_bad_setting_fails_loudly(tmp_path, name, value):
    assert name in only_line(Installation(tmp_path, postgres="", **{name: value}).run("check"))


def test_workers_do_not_outlive_a_killed_main_process(installation):
    server = installation.serve()
    server.process.kill()
    wait_for(lambda: socket.create_server(("127.0.0.1", server.port)).close() is None)
    assert installation.serve(port=server.port).visitor().get("/healthz").status == 200


def test_dead_workers_are_replaced(installation):
    server = installation.serve("--workers", "2")
    dead = server.workers()
    assert len(dead) == 2
    for worker in dead:
        os.kill(worker, signal.SIGKILL)
    assert server.visitor().get("/healthz").status == 200
    wait_for(lambda: len(set(server.workers()) - set(dead)) == 2)


def test_ctrl_c_stops_it_quietly(installation):
    server = installation.serve()
    os.killpg(server.process.pid, signal.SIGINT)
    assert server.process.wait(30) == 0
    assert len(server.log.splitlines()) == 2


def test_servers_that_start_together_on_a_new_folder_share_it(installation):
    # The pause between planning and migrating makes sure that they overlap.
    installation.command = command_after(
        "import time; from django.db.models.signals import pre_migrate\n"
        "pre_migrate.connect(pause := lambda plan, **_: time.sleep(0.3 if plan else 0))"
    )
    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(Installation.serve, [installation] * 3)
    visitor = first.visitor()
    save_scenario(visitor, "Shared")
    for server in others:
        assert scenario_names(server.visitor(visitor.cookies).get("/en/scenarios/")) == ["Shared"]


def test_a_secret_key_is_taken_as_it_is(tmp_path):
    installation = Installation(tmp_path, postgres="", EPSBUDGET_SECRET_KEY="$HOME" + "k" * 50)
    shown = installation.run(
        "shell", "-v0", "-c", "from django.conf import settings as s; print(s.SECRET_KEY)"
    )
    assert shown.stdout == "$HOME" + "k" * 50 + "\n"
