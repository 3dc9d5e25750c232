"""A cached part of a page is shown to everyone, so it must not depend on whom it was drawn for."""

import re
from collections import defaultdict

from django.core.cache.backends.locmem import LocMemCache

from ..servers import ROOT
from ..steps import add_entry, new_ledger, save_scenario
from ..visitor import InProcessVisitor


def cached_parts():
    names = set()
    for path in (ROOT / "templates").rglob("*.html"):
        names |= set(re.findall(r"{% cache \w+ (\w+)", path.read_text(encoding="utf-8")))
    return names


def use_the_site(name, budget, zone, theme, places):
    visitor = InProcessVisitor()
    visitor.get("/en/display/").submit("display", theme=theme, places=places)
    visitor.get("/en/ledgers/new/", epsilonBudget=budget, timeZone=zone)
    ledger = new_ledger(visitor, budget, name, renews="year", timeZone=zone, notes=name)
    add_entry(ledger, f"1/{budget}", label=name, category=name)
    visitor.get("/en/people/me/").submit("own-name", name=name)
    save_scenario(visitor, name, note=name, epsilonBudget=budget)
    for page in "", "access/", "edit/", "report/", f"?q={name}":
        assert visitor.get(ledger.url + page).status == 200
    visitor.get("/en/scenarios/").follow(name)
    visitor.get("/en/ledgers/")
    visitor.get("/en/ledgers/", date=f"2026-01-0{budget}")


def test_each_cached_part_is_drawn_alike_for_two_visitors_with_nothing_in_common(db, clock, monkeypatch):
    drawn = defaultdict(list)
    monkeypatch.setattr(LocMemCache, "get", lambda *_: None)
    monkeypatch.setattr(LocMemCache, "set", lambda _cache, key, part, _timeout: drawn[key].append(part))

    clock("2026-05-20T12:00Z")
    use_the_site("Census", "7", "UTC", "light", "2")
    first_visit = {key: len(parts) for key, parts in drawn.items()}
    clock("2026-06-21T12:00Z")
    use_the_site("Labour", "9", "Asia/Tokyo", "dark", "8")

    shared = [key for key, times in first_visit.items() if len(drawn[key]) > times]
    assert {key.split(".")[2] for key in shared} == cached_parts()
    for key, parts in drawn.items():
        assert set(parts) == {parts[0]}, key
