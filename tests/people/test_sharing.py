import pytest
from django.utils import timezone

from calculator.models import Grant

from ..steps import (
    Pipeline,
    add_entry,
    invite,
    make_link,
    make_recovery_key,
    make_token,
    new_ledger,
    recover,
    sharing,
    totals,
)
from ..visitor import InProcessVisitor


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


@pytest.fixture
def member(ledger, stranger):
    return invite(ledger, stranger)


def reopened(page):
    return page.visitor.get(page.url)


def test_an_invitation_changes_nothing_until_accepted_and_works_once(ledger, stranger):
    link = make_link(ledger, "new-invitation", name="Analyst", access="record")
    assert "your own ledger" in ledger.visitor.get(link).text()
    question, other = stranger.get(link), InProcessVisitor().get(link)
    assert stranger.get(ledger.url).status == 404
    assert question.submit("accept-invitation").url == ledger.url
    assert "already accepted" in stranger.get(link).text("[role=status]")
    assert other.submit("accept-invitation").status == other.visitor.get(ledger.url).status == 404
    assert "Shared with you" in stranger.get("/en/ledgers/").text()
    second_browser = InProcessVisitor()
    recover(second_browser, make_recovery_key(stranger))
    assert second_browser.get(ledger.url).status == 200


def test_an_invitation_expires_and_by_default_only_lets_read(ledger, stranger, clock):
    link = make_link(ledger, "new-invitation")
    assert "Census can read" in stranger.get(link).text(".facts")
    clock(days=7, seconds=1)
    assert stranger.get(link).status == 404


def test_every_entry_and_line_says_who_and_a_member_voids_only_their_own(ledger, member):
    add_entry(ledger, "0.1")
    Pipeline(ledger.visitor, make_token(ledger, name="Nightly")).post({"label": "A", "epsilon": "0.1"})
    page = add_entry(member, "0.1")
    assert (
        page.text(".entries th .hint") == "Recorded by Analyst Recorded by token “Nightly” Recorded by Owner"
    )
    assert [page.visitor.get(f"{page.url}entries/{number}/void/").status for number in (1, 2, 3)] == [
        403,
        403,
        200,
    ]
    assert "Analyst Voided no. 3" in page.follow("Void").submit("void-entry", reason="Mine").follow(
        "History"
    ).text(".history")


def test_revoking_takes_effect_at_the_next_request_and_the_name_stays(ledger, member):
    form = add_entry(member, "0.1")
    page = reopened(ledger).follow("Sharing").follow("Revoke").submit("revoke").follow("Back to")
    assert form.submit("add-entry", label="Late", epsilon="0.1").status == reopened(member).status == 404
    assert totals(ledger) == ("0.1", "0", "0.9")
    assert all(
        line in page.follow("History").text(".history")
        for line in ("Access ended for Analyst", "Analyst Released no. 1")
    )


def test_deleting_everything_as_a_member_leaves_the_ledger_and_as_the_owner_names_who_loses_it(
    ledger, member
):
    add_entry(member, "0.1")
    assert "Analyst" in ledger.visitor.get("/en/data/delete/").text("#losers")
    member.visitor.get("/en/data/delete/").submit("delete-everything")
    page = reopened(ledger)
    assert page.figures["releasedEpsilon"] == "0.1"
    assert "Analyst Left the ledger" in page.follow("History").text(".history")
    assert "Recorded by Analyst" in page.text(".entries")


def test_handing_over_needs_consent_and_keeps_each_entry_under_its_maker(ledger, member):
    add_entry(ledger, "0.1")
    assert "not on offer" in member.visitor.get(member.url + "handover/").text()
    reopened(ledger).follow("Sharing").follow("Hand over").submit("offer-ledger", name="Founder")
    withdrawn = reopened(member).follow("Become the owner")
    reopened(member).follow("Decline").submit("end-offer")
    assert "not on offer" in withdrawn.submit("take-over").text()

    reopened(ledger).follow("Sharing").follow("Hand over").submit("offer-ledger")
    assert ledger.visitor.get(ledger.url + "budget/").status == 200
    spare = make_link(ledger, "new-invitation")
    page = reopened(member).follow("Become the owner").submit("take-over")
    assert ledger.visitor.get(spare).status == 404
    assert "Recorded by Founder" in page.follow("Back to").text(".entries")
    assert [visitor.get(ledger.url + "budget/").status for visitor in (ledger.visitor, member.visitor)] == [
        403,
        200,
    ]
    ledger.visitor.get("/en/data/delete/").submit("delete-everything")
    assert totals(member) == ("0.1", "0", "0.9")


def test_joining_ones_own_two_browsers_keeps_the_greater_access(ledger, member):
    recover(ledger.visitor, make_recovery_key(member.visitor)).submit("confirm-join")
    page = reopened(member)
    assert page.follow("Sharing").html.select("#new-invitation")
    assert not page.follow("Sharing").html.select("#grants")


def test_a_second_tab_does_not_replace_a_token_unasked_and_the_page_shows_its_last_use(ledger, clock):
    clock("2026-04-01T09:30Z")
    second_tab = sharing(ledger)
    api = Pipeline(ledger.visitor, make_token(ledger, name="Nightly"))
    assert "changed after" in second_tab.submit("new-api-token", name="Nightly").errors
    assert second_tab.submit("new-api-token", name="Other").text("#secret")
    assert api.get().status == 200
    assert [
        bool(sharing(ledger).submit("new-api-token", name="API").text("#replaced")) for _ in range(2)
    ] == [
        False,
        True,
    ]
    assert "“Nightly” Revoke can read and record 1 Apr 2026 09:30" in reopened(ledger).follow("Sharing").text(
        "#grants"
    )


def test_the_number_of_grants_is_limited(ledger, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.GRANTS", 2)
    assert make_token(ledger, name="API")
    assert make_token(ledger, name="API")
    assert "at most 2 people" in sharing(ledger).submit("new-invitation").errors


def test_a_handover_respects_the_limit_on_ledgers(ledger, member, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.LEDGERS", 1)
    new_ledger(member.visitor)
    reopened(ledger).follow("Sharing").follow("Hand over").submit("offer-ledger", name="Founder")
    assert "can keep 1" in reopened(member).follow("Become the owner").submit("take-over").errors


def test_access_that_ends_while_a_request_waits_for_the_lock_records_nothing(ledger, member, monkeypatch):
    api, lock = Pipeline(InProcessVisitor(), make_token(ledger)), Grant.lock

    def end_first(grant):
        Grant.objects.filter(pk=grant.pk).update(ended_at=timezone.now())
        lock(grant)

    monkeypatch.setattr(Grant, "lock", end_first)
    assert member.submit("add-entry", label="Late", epsilon="0.1").status == 404
    assert api.post({"label": "Late", "epsilon": "0.1"}).status == 401
    assert totals(ledger) == ("0", "0", "1")


def test_one_copy_of_the_form_gives_another_secret_for_other_values(ledger):
    page = sharing(ledger)
    choices = ("A", "read"), ("B", "read"), ("A", "read")
    first, second, again = (
        page.submit("new-api-token", name=name, access=access).text("#secret") for name, access in choices
    )
    assert first == again != second
