"""The operator's commands and recipes, run from a shell as the deployment page has them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ..servers import ROOT, Installation, only_line, wait_for
from ..steps import add_entry, new_ledger, totals

NOT_UTF8 = os.fsdecode(b"\x8fW\x8cv")
DELETE_WITHOUT_ERASING = """
from django.db import transaction
from calculator.models import Ledger, deletion
deletion.ROWS_IN_A_STEP = 1
deletion.erase_in_background = lambda: None
with transaction.atomic():
    deletion.delete_ledgers(Ledger.objects.filter(name="Deleted"))
"""


def documented(heading):
    """The first block of code under it."""
    page = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    return re.search(rf"## {heading}\n.*?```\w+\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture(scope="module")
def saved_work(tmp_path_factory):
    """A stopped installation on SQLite, with one ledger in use and one that is half erased."""
    with Installation(tmp_path_factory.mktemp("saved") / "data", postgres="") as installation:
        visitor = installation.serve().visitor()
        kept, deleted = new_ledger(visitor, name="国勢 é"), new_ledger(visitor, name="Deleted")
        for ledger in kept, deleted, deleted:
            add_entry(ledger, "0.25")
    assert installation.run("shell", "-c", DELETE_WITHOUT_ERASING).returncode == 0
    return installation.folder, kept


@pytest.fixture
def office(saved_work, tmp_path):
    return Installation(shutil.copytree(saved_work[0], tmp_path / "office"), postgres="")


def move(office, url):
    """Runs the recipe, but prints a word in place of serving."""
    recipe = documented("Move from SQLite to PostgreSQL").replace("epsbudget serve", "echo Serving")
    recipe = recipe.replace("postgresql://USER:PASSWORD@HOST/NAME", url)
    script = f'epsbudget() {{ "{sys.executable}" "{ROOT}/manage.py" "$@"; }}\n{recipe}'
    return subprocess.run(
        ["sh", "-c", script], env=office.env, cwd=office.folder, capture_output=True, text=True
    )


@pytest.mark.postgres
def test_the_move_works_while_a_deleted_ledger_is_being_erased(office, saved_work, installation):
    moved = move(office, installation.env["EPSBUDGET_DATABASE_URL"])
    assert moved.stdout.endswith("Ledgers checked: 1. At fault: 0.\nServing\n"), moved.stderr
    installation.env["EPSBUDGET_SECRET_KEY"] = (office.folder / "secret_key").read_text()
    kept = saved_work[1]
    assert totals(installation.serve().visitor(kept.visitor.cookies).get(kept.url)) == ("0.25", "0", "0.75")
    wait_for(lambda: "Deleted" not in installation.run("dumpdata").stdout)


def test_the_move_stops_at_a_failed_step(office):
    moved = move(office, "not-a-url")
    assert "must start with postgresql://" in only_line(moved)
    assert "Deleted" in (office.folder / "everything.jsonl").read_text(encoding="utf-8")


def test_verify_warns_of_a_database_without_ledgers(installation):
    installation.run("migrate")
    assert "has no ledgers" in installation.run("verify").stderr


def test_a_name_that_the_output_cannot_hold_is_escaped(office):
    office.run("shell", "-c", "from calculator.models import Ledger; Ledger.objects.update(entry_count=9)")
    for command, exit_code in ("ledgers", 0), ("verify", 1):
        env = office.env | {"PYTHONIOENCODING": "cp1252"}
        result = subprocess.run([*office.command, command], env=env, capture_output=True)
        assert result.returncode == exit_code
        assert b"\t\\u56fd\\u52e2 \xe9" in result.stdout


def test_a_dump_is_utf8_whatever_the_output_is(office):
    office.env["PYTHONIOENCODING"] = "cp1252"
    assert "国勢 é" in office.run("dumpdata").stdout


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_leaves_early_causes_no_traceback(office, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    env = office.env | {"PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run([*office.command, "ledgers"], env=env, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_folder_whose_name_is_not_utf8_takes_a_backup(office, tmp_path):
    office.env["PYTHONIOENCODING"] = "utf-8"
    assert office.run("backup", tmp_path / NOT_UTF8).returncode == 0
    assert (tmp_path / NOT_UTF8 / "epsbudget.sqlite3").exists()


@pytest.mark.parametrize("command", [[], ["rescue"], ["loaddata"], ["migrate"], ["serve", "--host"]])
def test_any_other_argument_that_is_not_utf8_is_refused_without_a_traceback(office, command):
    result = office.run(*command, NOT_UTF8)
    assert result.returncode in (1, 2)
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    "command", [["ledgers"], ["rescue", "0" * 32], ["prune_owners", "--unseen-days=1"], ["dumpdata"]]
)
def test_an_empty_database_is_called_empty(installation, command):
    assert "the database is empty" in only_line(installation.run(*command))


def test_help_needs_no_database(installation):
    assert "usage:" in installation.run("rescue", "--help").stdout


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_documented_unit(tmp_path):
    unit = tmp_path / "epsbudget.service"
    programs = str(Path(sys.executable).parent)  # It checks that the command exists.
    unit.write_text(documented("Run under systemd").replace("/opt/epsbudget/bin", programs))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0
    assert unit.name not in checked.stderr
