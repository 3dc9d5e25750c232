"""What must hold for the project as a whole."""

import ast
import sys

import pytest
from django.core.management import call_command
from django.test import Client

from calculator.domain.refusals import Cause
from calculator.forms.wording import MESSAGES

from .servers import ROOT

LAYERS = {
    "domain": set(),
    "spreadsheets": {"domain", "bs4", "openpyxl"},
    "models": {"domain", "django"},
    "forms": {"domain", "django", "spreadsheets", "cookies"},
}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    imported = set()
    for path in (ROOT / "calculator" / layer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported |= {node.module} if node.module else {alias.name for alias in node.names}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names <= LAYERS[layer]


def test_every_cause_has_its_wording():
    assert set(MESSAGES) == set(Cause)


def test_no_migration_is_pending(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


def test_pages_allow_no_inline_or_foreign_content(anonymous):
    page = anonymous.get("/en/")
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not page.html.select("[style], style, script:not([src])")


def test_error_pages_are_translated(anonymous, monkeypatch):
    def fail(*arguments):
        raise RuntimeError

    pages = {
        400: anonymous.request("GET", "/ja/", headers={"Host": "elsewhere.example"}),
        403: anonymous.post("/ja/display/", {"theme": "dark"}),
        404: anonymous.get("/ja/nowhere/"),
    }
    for status, page in pages.items():
        assert page.status == status
        assert not page.text("h1").isascii()
    monkeypatch.setattr("calculator.results.assess", fail)
    response = Client(raise_request_exception=False).get("/ja/")
    assert response.status_code == 500
    assert "サーバーでエラーが発生しました" in response.text
