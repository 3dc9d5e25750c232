"""One list of people for all of an owner's ledgers, one name for each person, and the operator's rescue."""

from io import StringIO
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command

from ..steps import Pipeline, add_entry, invite, make_link, make_recovery_key, make_token, new_ledger, sharing
from ..visitor import InProcessVisitor


@pytest.fixture
def ledgers(visitor):
    return [new_ledger(visitor, name=name) for name in ("Census", "Labour", "Prices")]


def field(ledger):
    return f"ledger-{ledger.url[-37:-1]}"


def address(link):
    parts = urlsplit(link)
    return f"{parts.path}?{parts.query}"


def people(owner):
    return owner.get("/en/people/")


def link_to_all(owner, **fields):
    form = people(owner).follow("Invite a colleague")
    return address(
        form.submit("invite-person", {"allLedgers": "on", "access": "record"} | fields).text("#secret")
    )


def statuses(visitor, ledgers):
    return [visitor.get(ledger.url).status for ledger in ledgers]


def history(ledger):
    return ledger.visitor.get(ledger.url + "history/").text(".history")


def test_one_link_lets_a_colleague_into_the_ticked_ledgers(visitor, stranger, ledgers):
    form = people(visitor).follow("Invite a colleague")
    assert "at least one" in form.submit("invite-person", name="Analyst").errors
    shown = form.submit("invite-person", {field(ledger): "on" for ledger in ledgers[:2]}, name="Analyst")
    assert "Expires:" in people(visitor).text("#people")

    stranger.get(address(shown.text("#secret"))).submit("accept-invitation")
    assert statuses(stranger, ledgers) == [200, 200, 404]
    assert [name.text for name in people(visitor).html.select("#people b")] == ["Analyst"]


def test_access_changes_at_once_and_the_history_says_so(visitor, stranger, ledgers):
    census, labour, prices = ledgers
    invite(census, stranger)
    invite(labour, stranger)
    changes = {field(census): "read", field(labour): "none", field(prices): "record"}
    people(visitor).follow("Change").submit("change-person", changes)
    assert statuses(stranger, ledgers) == [200, 404, 200]
    assert [bool(stranger.get(each.url).html.select("#add-entry")) for each in (census, prices)] == [
        False,
        True,
    ]
    assert "Changed the access of Analyst, who now can read" in history(census)


def test_a_change_of_access_stands_under_the_name_that_is_saved_with_it(visitor, stranger, ledgers):
    invite(ledgers[0], stranger, name="Anlyst")
    people(visitor).follow("Change").submit("change-person", {field(ledgers[0]): "read"}, name="Analyst")
    assert "Changed the access of Analyst, who now can read" in history(ledgers[0])


def test_removing_a_person_ends_their_unused_invitations_too(visitor, stranger, ledgers):
    invite(ledgers[0], stranger)
    unused = make_link(ledgers[1], "new-invitation", name="analyst")
    people(visitor).follow("Remove from all").submit("remove-person")
    assert (stranger.get(unused).status, statuses(stranger, ledgers)) == (404, [404] * 3)


@pytest.mark.parametrize(("tick", "status"), [({}, 401), ({"endTheirs": ""}, 200)])
@pytest.mark.parametrize(("way", "form"), [("Remove from all", "remove-person"), ("Revoke", "revoke")])
def test_removing_a_former_owner_offers_to_end_their_tokens(visitor, stranger, way, form, tick, status):
    ledger = new_ledger(visitor)
    theirs, successor = Pipeline(InProcessVisitor(), make_token(ledger, name="Old")), invite(ledger, stranger)
    sharing(ledger).follow("Hand over").submit("offer-ledger", name="Founder")
    stranger.get(successor.url).follow("Become").submit("take-over")
    own = Pipeline(InProcessVisitor(), make_token(successor, name="New"))

    page = (people(stranger) if form == "remove-person" else sharing(successor)).follow(way)
    assert "token “Old”" in page.text(f"#{form}")
    page.submit(form, tick)
    assert (theirs.get().status, own.get().status, visitor.get(ledger.url).status) == (status, 200, 404)


@pytest.mark.parametrize(("choice", "status"), [("record", 200), ("invited", 200), ("none", 401)])
def test_settling_an_invitation_ends_their_tokens_only_with_their_access(
    visitor, stranger, ledgers, choice, status
):
    census = ledgers[0]
    token, successor = make_token(census), invite(census, stranger)
    sharing(census).follow("Hand over").submit("offer-ledger", name="Founder")
    stranger.get(successor.url).follow("Become").submit("take-over")
    invite(new_ledger(stranger, name="Trade"), visitor, name="Founder")
    people(stranger).follow("Change").submit("change-person", {field(census): "none"}, endTheirs="")
    link = make_link(successor, "new-invitation", name="Founder")

    people(stranger).follow("Change").submit("change-person", {field(census): choice})
    assert Pipeline(InProcessVisitor(), token).get().status == status
    assert (InProcessVisitor().get(link).status == 200) == (choice == "invited")


def test_a_new_link_brings_back_someone_who_lost_their_browser(visitor, stranger, ledgers):
    stranger.get(link_to_all(visitor, name="Analyst")).submit("accept-invitation")
    add_entry(stranger.get(ledgers[0].url), "0.1")
    link = address(people(visitor).follow("New link").submit("new-person-link").text("#secret"))
    assert statuses(stranger, ledgers) == [404] * 3

    browser = InProcessVisitor()
    browser.get(link).submit("accept-invitation")
    assert statuses(browser, ledgers) == [200] * 3
    assert not browser.get(ledgers[0].url).follow("Void").submit("void-entry", reason="Mine").errors


def test_a_member_cannot_use_up_a_link_that_is_meant_for_another(visitor, stranger, ledgers):
    invite(ledgers[0], stranger)
    link = make_link(ledgers[0], "new-invitation", name="Auditor", access="read")
    page = stranger.get(link)
    assert "This invitation is for Auditor" in page.text()
    stranger.post(link, stranger.get("/en/display/").fields("display"))
    assert stranger.get(ledgers[0].url).html.select("#add-entry")
    assert InProcessVisitor().get(link).submit("accept-invitation").text("h1") == "Census"


def test_a_link_without_a_name_neither_renames_nor_demotes_a_member(visitor, stranger, ledgers):
    invite(ledgers[0], stranger)
    stranger.get(link_to_all(visitor, access="read")).submit("accept-invitation")
    assert [bool(stranger.get(each.url).html.select("#add-entry")) for each in ledgers] == [
        True,
        False,
        False,
    ]
    assert [name.text for name in people(visitor).html.select("#people b")] == ["Analyst"]


def test_a_link_without_a_name_leaves_it_to_the_colleague_who_needs_a_free_one(visitor, stranger, ledgers):
    make_token(ledgers[2], name="Nightly")
    refused = stranger.get(link_to_all(visitor)).submit("accept-invitation", name="nightly")
    assert ("In “Prices”" in refused.errors, statuses(stranger, ledgers)) == (True, [404] * 3)
    refused.submit("accept-invitation", name="Statistician")
    assert "Statistician" in people(visitor).text("#people")


@pytest.mark.parametrize("name", ["Owner", "所有者", "ＡＮＡＬＹＳＴ", "Leaver", "Nightly"])
def test_a_name_that_stands_for_someone_else_is_refused(visitor, stranger, ledgers, name):
    census = ledgers[0]
    invite(census, InProcessVisitor(), name="Leaver")
    sharing(census).follow("Revoke").submit("revoke")
    invite(census, stranger)
    make_token(census, name="Nightly")
    assert "already stands for" in sharing(census).submit("new-invitation", name=name).errors


def test_the_owner_gives_a_name_on_first_sharing_and_has_it_in_every_ledger(visitor, ledgers):
    add_entry(ledgers[1], "0.1")
    make_link(ledgers[0], "new-invitation", name="Analyst", ownName="Head of unit")
    later = add_entry(new_ledger(visitor), "0.1")
    for ledger in ledgers[1], later:
        assert Pipeline(visitor, make_token(ledger)).entries()[0]["recordedBy"] == "Head of unit"
    assert "ownName" not in sharing(ledgers[2]).fields("new-invitation")


def test_a_name_is_corrected_by_its_bearer_or_by_the_owner(visitor, stranger, ledgers):
    add_entry(invite(ledgers[0], stranger, name="Anlyst"), "0.1")
    people(visitor).follow("Change").submit("change-person", name="Analyst")
    stranger.get("/en/people/me/").submit("own-name", name="Senior analyst")
    assert "Renamed Anlyst to Analyst" in history(ledgers[0])
    assert Pipeline(visitor, make_token(ledgers[0])).entries()[0]["recordedBy"] == "Senior analyst"


def test_a_second_token_under_the_offered_name_leaves_the_first_running(visitor, ledgers):
    tokens = [make_token(ledgers[0]), make_token(ledgers[0])]
    assert [Pipeline(visitor, token).get().status for token in tokens] == [200, 200]


def test_a_token_can_be_replaced_at_the_limit_of_the_history(visitor, ledgers, monkeypatch):
    old = make_token(ledgers[0], name="Nightly")
    monkeypatch.setattr("calculator.domain.limits.HISTORY_LINES", 2)
    new = make_token(ledgers[0], name="Nightly")
    assert [Pipeline(visitor, token).get().status for token in (old, new)] == [401, 200]


@pytest.mark.parametrize("make", [lambda ledger: make_token(ledger, name="Nightly"), make_link])
def test_revoking_what_has_been_replaced_meanwhile_does_not_claim_that_it_has_ended(ledgers, make):
    make(ledgers[0])
    form = sharing(ledgers[0]).follow("Revoke")
    make(ledgers[0])
    refused = form.submit("revoke")
    assert "changed after" in refused.errors
    assert not refused.submit("revoke").html.select("#grants")


def test_replacing_the_recovery_key_ends_an_offer(visitor, stranger, ledgers):
    make_recovery_key(visitor)
    member = invite(ledgers[0], stranger)
    sharing(ledgers[0]).follow("Hand over").submit("offer-ledger", name="Founder")
    form = stranger.get(member.url).follow("Become")
    make_recovery_key(visitor)
    assert "not on offer" in form.submit("take-over").text()


def test_an_invitation_that_has_expired_or_been_used_says_so(ledgers, stranger, clock):
    used, expired = (make_link(ledgers[0], "new-invitation") for _ in range(2))
    stranger.get(used).submit("accept-invitation")
    clock(days=8)
    assert "has been used" in InProcessVisitor().get(used).text()
    assert "expired on" in InProcessVisitor().get(expired).text()


def test_the_link_still_lets_in_a_newcomer_whose_answer_was_lost(ledgers, stranger):
    link = make_link(ledgers[0], "new-invitation", name="Analyst")
    form = stranger.get(link)
    cookies = dict(stranger.cookies)
    form.submit("accept-invitation")
    stranger.cookies = cookies
    assert stranger.get(link).text("h1") == "Census"


def rescue(*ledgers):
    printed = StringIO()
    call_command("rescue", *(ledger.url[-37:-1] for ledger in ledgers), stdout=printed, stderr=StringIO())
    return address(printed.getvalue().strip())


def test_the_operators_link_makes_a_new_owner_and_ends_the_former_owners_access(visitor, stranger, ledgers):
    invite(ledgers[0], stranger, "read")
    unused, link = make_link(ledgers[1], "new-invitation"), rescue(*ledgers[:2])
    assert statuses(visitor, ledgers) == [200] * 3

    stranger.get(link).submit("accept-invitation")
    assert (statuses(visitor, ledgers), statuses(stranger, ledgers)) == ([404, 404, 200], [200, 200, 404])
    assert [stranger.get(each.url + "budget/").status for each in ledgers[:2]] == [200, 200]
    assert "Became the owner through the operator’s link" in history(stranger.get(ledgers[1].url))
    assert [InProcessVisitor().get(each).status for each in (link, unused)] == [404, 404]


def test_a_rescue_that_names_an_unknown_ledger_changes_nothing(ledgers):
    with pytest.raises(CommandError, match="there is no ledger"):
        call_command("rescue", ledgers[0].url[-37:-1], "0" * 32)
    assert "operator" not in history(ledgers[0])


@pytest.mark.parametrize(("given", "recorded_by"), [("", "Former owner"), ("Founder", "Founder")])
def test_a_former_owner_without_a_name_is_named_on_coming_back_only_if_they_ask(
    visitor, stranger, ledgers, given, recorded_by
):
    census = add_entry(ledgers[0], "0.1")
    api = Pipeline(InProcessVisitor(), make_token(census))
    stranger.get(rescue(census)).submit("accept-invitation", name="Heir")
    link = people(stranger).follow("Let back in").submit("new-person-link").text("#secret")

    page = visitor.get(address(link)).submit("accept-invitation", name=given)
    assert api.entries()[0]["recordedBy"] == recorded_by
    assert not page.follow("Void").submit("void-entry", reason="Mine").errors


def test_nobody_is_let_back_into_no_ledger(visitor, stranger, ledgers):
    invite(ledgers[0], stranger)
    people(visitor).follow("Remove from all").submit("remove-person")
    form = people(visitor).follow("Let back in")
    assert "at least one" in form.submit("new-person-link", {field(ledgers[0]): ""}).errors
