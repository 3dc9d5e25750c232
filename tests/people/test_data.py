import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calculator.models import BrowserSession, Scenario, Workspace

from ..steps import (
    make_link,
    make_recovery_key,
    make_token,
    new_ledger,
    recover,
    save_scenario,
    saved_names,
    scenario_names,
)
from ..visitor import InProcessVisitor

PHONE = "Mozilla/5.0 (Linux; Android 16) AppleWebKit/537.36 Chrome/150.0 Mobile Safari/537.36"


@pytest.fixture
def session_cookie(settings):
    return settings.COOKIE_PREFIX + "session"


def opened_with(key, **headers):
    visitor = InProcessVisitor()
    visitor.headers = headers
    recover(visitor, key)
    return visitor


def test_a_key_opens_the_same_work_however_it_is_typed(visitor):
    assert save_scenario(visitor, "Mine").html.select("#key-reminder")
    key = make_recovery_key(visitor)
    assert not visitor.get("/en/scenarios/").html.select("#key-reminder")
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in key)
    for typed in key, f" {key.lower().replace('-', ' ')} ", full_width, key.replace("O", "0"):
        assert saved_names(opened_with(typed)) == ["Mine"]


def test_no_secret_is_stored_and_a_key_can_be_downloaded(visitor, session_cookie, capsys):
    page = visitor.get("/en/data/").submit("new-recovery-key")
    key, ledger = page.text("#secret"), new_ledger(visitor)
    assert len(key.replace("-", "")) * 5 >= 128
    assert page.submit("download-key").content == f"{key}\n".encode()
    secrets = key[:9], make_token(ledger), make_link(ledger)[-40:], visitor.cookies[session_cookie]
    call_command("dumpdata")
    stored = capsys.readouterr().out + visitor.get("/en/data/").text()
    assert not [secret for secret in secrets if secret in stored]


def test_replacing_the_key_shuts_a_lost_phone_out_and_points_to_what_still_works(visitor, stranger):
    ledger, key = new_ledger(visitor), make_recovery_key(visitor)
    make_token(ledger)
    phone = opened_with(key)
    open_forms = phone.get("/en/data/"), phone.get("/en/data/delete/")
    data = visitor.get("/en/data/")
    assert all(
        part in data.text("#new-recovery-key") for part in ("disconnects every other browser", "token “API”")
    )
    new_key = data.submit("new-recovery-key").text("#secret")

    assert phone.get(ledger.url).status == 404
    assert "no longer open" in open_forms[0].submit("new-recovery-key").text()
    assert "no longer open" in open_forms[1].submit("delete-everything").text()
    assert "No saved work has this recovery key" in recover(stranger, key).errors
    assert opened_with(new_key).get(ledger.url).status == 200


def test_the_first_browser_too_can_be_shut_out_at_once(visitor):
    save_scenario(visitor, "Mine")
    make_recovery_key(opened_with(make_recovery_key(visitor)))
    assert scenario_names(save_scenario(visitor, "Afterwards")) == ["Afterwards"]


def test_data_lists_the_browsers_and_disconnects_one(visitor, clock):
    save_scenario(visitor, "Mine")
    phone = opened_with(make_recovery_key(visitor), **{"User-Agent": PHONE})
    clock(days=1)
    phone.get("/en/scenarios/")
    seen = BrowserSession.objects.first().last_seen
    page = visitor.get("/en/data/")
    row = page.text("#browsers tr:has(a)")
    assert row.startswith("Chrome · Android")
    assert row.endswith(f"{seen.day} {seen:%b %Y %H:%M}")
    page.follow("Disconnect").submit("disconnect")
    assert (saved_names(phone), saved_names(visitor)) == ([], ["Mine"])


def test_signing_out_warns_without_a_key_and_ends_the_cookie(visitor):
    save_scenario(visitor, "Mine")
    assert "cannot come back" in visitor.get("/en/data/").text()
    key, copy = make_recovery_key(visitor), InProcessVisitor(visitor.cookies)
    page = visitor.get("/en/data/")
    assert "cannot come back" not in page.text()
    page.submit("sign-out")
    assert (saved_names(visitor), saved_names(copy), saved_names(opened_with(key))) == ([], [], ["Mine"])


@pytest.fixture
def question(visitor, stranger):
    """The visitor's key, typed into a colleague's browser."""
    save_scenario(visitor, "Same")
    save_scenario(stranger, "Same", epsilonBudget="7")
    save_scenario(stranger, "Same (2)")
    stranger.key, visitor.key = make_recovery_key(stranger), make_recovery_key(visitor)
    return recover(stranger, visitor.key)


def test_recovering_asks_first_and_work_left_aside_comes_back_untouched(question, visitor, stranger):
    assert question.text("#work dd") == "Same (2) Same"
    assert saved_names(stranger) == ["Same", "Same (2)"]
    planted = InProcessVisitor(stranger.cookies)
    data = question.submit("leave-aside")
    assert saved_names(stranger) == saved_names(opened_with(visitor.key)) == ["Same"]
    assert saved_names(planted) == saved_names(opened_with(stranger.key)) == ["Same", "Same (2)"]
    for _ in range(2):
        data.submit("sign-out")
    assert saved_names(stranger) == ["Same", "Same (2)"]


def test_deleting_everything_spares_the_work_left_aside_even_on_a_double_click(question, visitor, stranger):
    form = question.submit("leave-aside").follow("Delete all")
    for _ in range(2):
        form.submit("delete-everything")
    assert (saved_names(visitor), saved_names(stranger)) == ([], ["Same", "Same (2)"])


def test_moving_work_in_ends_its_own_key_and_browsers(question, visitor, stranger):
    earlier, ledger = opened_with(stranger.key), new_ledger(stranger)
    refused = question.submit("confirm-join")
    assert "Census" in refused.text("#differences")
    before = dict(stranger.cookies)
    refused.submit("confirm-join")
    stranger.cookies = before  # The answer was lost.
    refused.submit("confirm-join")
    assert saved_names(visitor) == saved_names(stranger) == ["Same", "Same (2)", "Same (3)"]
    assert visitor.get(ledger.url).status == 200
    assert saved_names(earlier) == saved_names(opened_with(stranger.key)) == []
    assert BrowserSession.objects.count() == 2


def test_a_cookie_from_before_a_recovery_gains_nothing(visitor, stranger, session_cookie):
    save_scenario(visitor, "Mine")
    stranger.cookies[session_cookie] = "planted"
    recover(stranger, make_recovery_key(visitor))
    assert (saved_names(stranger), saved_names(InProcessVisitor({session_cookie: "planted"}))) == (
        ["Mine"],
        [],
    )


def test_deleting_everything_names_what_it_deletes_and_deletes_only_that(visitor, stranger):
    save_scenario(visitor, "Mine")
    save_scenario(stranger, "Theirs")
    key, question = make_recovery_key(visitor), visitor.get("/en/data/delete/")
    assert question.text("#work dd") == "Mine"
    new_ledger(visitor)
    refused = question.submit("delete-everything")
    assert (refused.text("#work dd"), saved_names(visitor)) == ("Census Mine", ["Mine"])
    assert "has been deleted" in refused.submit("delete-everything").text()
    assert [scenario.name for scenario in Scenario.objects.all()] == ["Theirs"]
    assert Workspace.objects.count() == BrowserSession.objects.count() == 1
    assert recover(visitor, key).errors


def test_with_cleared_cookies_deleting_claims_nothing(visitor):
    save_scenario(visitor, "Mine")
    visitor.cookies.clear()
    question = visitor.get("/en/data/delete/")
    assert "connected to no saved work" in question.text()
    assert "nothing else was" in question.submit("delete-everything").text()
    assert Scenario.objects.exists()


def test_any_visit_renews_the_session_but_only_once_a_day(visitor, clock, settings, session_cookie):
    save_scenario(visitor, "Lasting")
    for _ in range(3):
        clock(days=399)
        assert visitor.get("/ja/").cookies[session_cookie]["max-age"] == 400 * 24 * 3600
    with CaptureQueriesContext(connection) as queries:
        visitor.get("/ja/")
        assert not queries
        del visitor.cookies[settings.COOKIE_PREFIX + "checked"]
        assert saved_names(visitor) == ["Lasting"]
    assert all(query["sql"].startswith("SELECT") for query in queries)
    clock(days=401)
    assert saved_names(visitor) == []


def test_the_form_token_stops_leading_to_the_owner(visitor, clock, session_cookie):
    save_scenario(visitor, "Private")
    clock(minutes=6)
    del visitor.cookies[session_cookie]
    assert scenario_names(save_scenario(visitor, "New")) == ["New"]


def test_a_session_that_the_database_does_not_know_is_kept_for_its_restore(visitor):
    save_scenario(visitor, "Restored")
    browser = BrowserSession.objects.get()
    BrowserSession.objects.all().delete()
    assert scenario_names(save_scenario(visitor, "Meanwhile")) == ["Meanwhile"]
    BrowserSession.objects.all().delete()
    browser.save()
    assert saved_names(visitor) == ["Restored"]


def test_pruning_lists_before_it_deletes(visitor, stranger, clock, capsys):
    save_scenario(visitor, "Abandoned")
    save_scenario(stranger, "In use")
    clock(days=31)
    stranger.get("/en/")
    call_command("prune_owners", "--unseen-days=30")
    assert "1 owners listed" in capsys.readouterr().out
    assert Scenario.objects.count() == 2
    call_command("prune_owners", "--unseen-days=30", "--delete")
    assert [scenario.name for scenario in Scenario.objects.all()] == ["In use"]


def test_a_form_from_before_other_work_was_opened_does_not_save_into_that_unasked(
    question, visitor, stranger
):
    forms = {"new-ledger": stranger.get("/en/ledgers/new/"), "save-scenario": stranger.get("/en/")}
    question.submit("leave-aside")
    for form_id, page in forms.items():
        refused = page.submit(form_id, name="Late", epsilonBudget="9")
        assert "other saved work has been opened" in refused.errors
    assert (saved_names(visitor), visitor.get("/en/ledgers/").text("#ledger-list")) == (["Same"], "")
    assert scenario_names(refused.submit("save-scenario")) == ["Late", "Same"]


def test_signing_out_clears_the_recent_calculations(visitor):
    save_scenario(visitor, "Mine", epsilonBudget="7.25")
    typed = "epsilonBudget=7.25&epsilonSpent=1&epsilonPerRelease=1&plannedReleaseCount=1"
    visitor.request("GET", f"/en/answer/?{typed}", headers={"X-Step": "type"})
    assert "7.25" in visitor.get("/en/").text()
    visitor.get("/en/data/").submit("sign-out")
    assert "7.25" not in visitor.get("/en/").text()
