"""An upgrade that is cut off, or has to wait, on whichever database the suite uses."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from epsbudget.schema import ADVISORY_LOCK

from ..servers import POSTGRES, ROOT, Installation, only_line


def run_module(installation, *arguments):
    command = [sys.executable, "-m", *arguments]
    result = subprocess.run(command, env=installation.env, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_an_upgrade_killed_at_each_step_ends_whole(tmp_path):
    with Installation(tmp_path / "data", EPSBUDGET_SECRET_KEY="k" * 50) as installation:
        run_module(installation, "tests.releases.load", "0.1.0")
        killed_at = run_module(installation, "tests.releases.kill_upgrades").split()
        migrations = sorted(path.stem for path in (ROOT / "calculator" / "migrations").glob("0*.py"))
        assert [step for step in killed_at if step != "copy"] == migrations[1:]
        assert "not upgraded yet" in only_line(installation.run("verify"))

        assert installation.run("migrate").returncode == 0
        verified = installation.run("verify")
        assert verified.returncode == 0, verified.stdout
        assert "checked: 0." not in verified.stdout

    if not POSTGRES:
        (copy,) = installation.folder.glob("*upgrade*")
        assert copy.name == "before-upgrade-0001"
        with closing(sqlite3.connect(copy / "epsbudget.sqlite3")) as database:
            applied = database.execute("SELECT DISTINCT name FROM django_migrations").fetchall()
        assert applied == [("0001_initial",)]


@pytest.mark.postgres
def test_waiting_for_another_server_is_announced(installation):
    import psycopg

    with psycopg.connect(installation.env["EPSBUDGET_DATABASE_URL"]) as other:
        other.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        command = [*installation.command, "migrate", "-v0"]
        with subprocess.Popen(command, env=installation.env, stderr=subprocess.PIPE, text=True) as waiting:
            announcement = waiting.stderr.readline()
            other.commit()
            assert waiting.wait(60) == 0
    assert "waiting for another epsbudget" in announcement
