from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from calculator.models import Owner, Scenario

from ..steps import make_recovery_key, recover, save_scenario, scenario_names
from ..visitor import InProcessVisitor


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(**duration):
        then = timezone.now() + timedelta(**duration)
        monkeypatch.setattr(timezone, "now", lambda: then)

    return move_the_clock


def names(visitor):
    return sorted(scenario_names(visitor.get("/en/scenarios/")))


def test_a_key_opens_the_same_work_however_it_is_typed(visitor):
    assert save_scenario(visitor, "Mine").html.select("#key-reminder")
    key = make_recovery_key(visitor)
    assert not visitor.get("/en/scenarios/").html.select("#key-reminder")
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in key)
    for typed in key, f" {key.lower().replace('-', ' ')} ", full_width, key.replace("O", "0"):
        other = InProcessVisitor()
        recover(other, typed)
        assert names(other) == ["Mine"]


def test_a_key_is_stored_hashed_and_can_be_downloaded_and_replaced(visitor, stranger, capsys):
    page = visitor.get("/en/data/").submit("new-recovery-key")
    key = page.text("#secret")
    assert len(key.replace("-", "")) * 5 >= 128
    assert page.submit("download-key").content == f"{key}\n".encode()
    call_command("dumpdata")
    assert key[:9] not in capsys.readouterr().out + visitor.get("/en/data/").text()
    assert make_recovery_key(visitor) != key
    assert "No saved work has this recovery key" in recover(stranger, key).errors


def test_reloading_the_keys_page_does_not_replace_the_key(visitor, stranger):
    page = visitor.get("/en/data/")
    key = page.submit("new-recovery-key").text("#secret")
    assert "nothing was changed" in page.submit("new-recovery-key").errors
    assert not recover(stranger, key).errors


def test_recovering_keeps_both_sides_with_their_keys_and_browsers(visitor, stranger):
    save_scenario(visitor, "Same")
    save_scenario(stranger, "Same", epsilonBudget="7")
    save_scenario(stranger, "Same (2)")
    first_key, second_key = make_recovery_key(visitor), make_recovery_key(stranger)
    earlier, later = InProcessVisitor(), InProcessVisitor()
    recover(earlier, second_key)
    recover(stranger, first_key)
    recover(visitor, second_key)
    recover(later, second_key)
    for browser in visitor, stranger, earlier, later:
        assert names(browser) == ["Same", "Same (2)", "Same (3)"]
    make_recovery_key(stranger)
    assert recover(InProcessVisitor(), first_key).errors
    assert recover(InProcessVisitor(), second_key).errors


def test_deleting_everything_asks_and_spares_others(visitor, stranger):
    save_scenario(visitor, "Mine")
    save_scenario(stranger, "Theirs")
    key = make_recovery_key(visitor)
    question = visitor.get("/en/data/").follow("Delete all")
    assert names(visitor) == ["Mine"]
    question.submit("delete-everything")
    assert [scenario.name for scenario in Scenario.objects.all()] == ["Theirs"]
    assert Owner.objects.count() == Session.objects.count() == 1
    assert recover(visitor, key).errors


def test_any_visit_renews_the_session_but_only_once_a_day(visitor, wait, settings):
    save_scenario(visitor, "Lasting")
    for _ in range(3):
        wait(days=399)
        cookie = visitor.get("/ja/").cookies[settings.SESSION_COOKIE_NAME]
        assert cookie["max-age"] == 400 * 24 * 3600
    with CaptureQueriesContext(connection) as queries:
        visitor.get("/ja/")
        assert not queries
        del visitor.cookies[settings.COOKIE_PREFIX + "checked"]
        assert names(visitor) == ["Lasting"]
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_the_form_token_stops_leading_to_the_owner(visitor, wait, settings):
    save_scenario(visitor, "Private")
    Owner.objects.update(created_at=timezone.now() - timedelta(minutes=6))
    del visitor.cookies[settings.SESSION_COOKIE_NAME]
    assert scenario_names(save_scenario(visitor, "New")) == ["New"]


def test_a_session_cookie_that_the_database_does_not_know_is_kept(visitor, settings):
    save_scenario(visitor, "Restored")
    session = Session.objects.get()
    Session.objects.all().delete()
    assert names(visitor) == []
    session.save()
    assert names(visitor) == ["Restored"]


@pytest.mark.parametrize("url", ["/en/", "/en/scenarios/", "/en/data/", "/en/nowhere/"])
def test_no_shared_cache_may_store_a_page(visitor, url):
    assert visitor.get(url).headers["Cache-Control"].startswith("private")


def test_pruning_lists_before_it_deletes(visitor, stranger, wait, capsys):
    save_scenario(visitor, "Abandoned")
    save_scenario(stranger, "In use")
    wait(days=31)
    stranger.get("/en/")
    call_command("prune_owners", "--unseen-days=30")
    assert "1 owners listed" in capsys.readouterr().out
    assert Scenario.objects.count() == 2
    call_command("prune_owners", "--unseen-days=30", "--delete")
    assert [scenario.name for scenario in Scenario.objects.all()] == ["In use"]
