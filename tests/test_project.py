"""What must hold for the project as a whole."""

import ast
import re
import sys
from importlib.util import resolve_name

import pytest
from django.core.management import call_command
from django.test import Client

from calculator.domain.refusals import Cause
from calculator.web.wording import MESSAGES

from .servers import ROOT

SHARED = {"domain", "models", "web"}
# What each folder of the app may import from the others.
LAYERS = {
    "domain": set(),
    "models": {"domain"},
    "web": {"domain", "models"},
    "planning": SHARED,
    "people": SHARED,
    "ledgers": SHARED | {"planning", "people"},  # A plan can be added, and deleting says who loses access.
    "imports": SHARED | {"ledgers"},  # The preview shows the ledger's card, and reads its exports.
    "api": SHARED | {"planning", "ledgers"},  # It takes the same fields as the pages.
}


def imports_of(layer):
    for path in (ROOT / "calculator" / layer).rglob("*.py"):
        package = ".".join(path.relative_to(ROOT).parts[:-1])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                source = (
                    resolve_name("." * node.level + (node.module or ""), package) + "."
                    if hasattr(node, "level")
                    else ""
                )
                yield from (source + alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    imported = [name.split(".") for name in imports_of(layer)]
    assert {parts[1] for parts in imported if parts[0] == "calculator"} <= LAYERS[layer] | {layer}
    foreign = {parts[0] for parts in imported} - sys.stdlib_module_names - {"calculator"}
    assert "epsbudget" not in foreign
    assert bool(foreign) == (layer != "domain")


@pytest.mark.parametrize("folder", ["imports/formats", "imports/reading"])
def test_files_and_rows_are_read_without_django(folder):
    imported = {name.split(".")[0] for name in imports_of(folder)}
    assert "calculator" in imported
    assert "django" not in imported


def test_every_cause_has_its_wording():
    assert set(MESSAGES) == set(Cause)


def test_no_message_hides_in_an_f_string_where_xgettext_would_miss_it():
    for path in (ROOT / "calculator").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FormattedValue):
                assert not re.search(r"(\b_|gettext)\(['\"]", ast.unparse(node.value)), path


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
    monkeypatch.setattr("calculator.planning.results.assess", fail)
    response = Client(raise_request_exception=False).get("/ja/")
    assert response.status_code == 500
    assert "サーバーでエラーが発生しました" in response.text


def test_a_cached_part_of_a_page_shows_nothing_of_a_visitors():
    shown = set()
    for path in (ROOT / "templates").rglob("*.html"):
        for part in re.findall(r"{% cache .*?{% endcache %}", path.read_text(encoding="utf-8"), re.DOTALL):
            assert "csrf" not in part
            shown |= set(re.findall(r"{{ (\w+)", part))
    assert shown == {"example", "naming_form", "form"}  # Of a blank form, its button.
