"""A change to one person's access, in one ledger, changes nothing else."""

import pytest

from ..steps import Pipeline, add_entry, invite, make_link, make_recovery_key, make_token, new_ledger, recover
from ..visitor import InProcessVisitor


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


def reopened(page, path=""):
    return page.visitor.get(page.url + path)


def csrf_token_of(visitor):
    return {"csrfmiddlewaretoken": visitor.get("/en/display/").fields("display")["csrfmiddlewaretoken"]}


def hand_over(ledger, member):
    reopened(ledger).follow("Sharing").follow("Hand over").submit("offer-ledger", name="Founder")
    reopened(member).follow("Become the owner").submit("take-over")


def test_accepting_an_invitation_keeps_ones_other_ledgers(ledger, stranger):
    own = new_ledger(stranger)
    invite(ledger, stranger)
    assert reopened(own).status == 200


def test_an_owner_does_not_use_up_their_own_invitation(ledger, stranger):
    link = make_link(ledger, "new-invitation")
    assert "your own ledger" in ledger.visitor.post(link, csrf_token_of(ledger.visitor)).text()
    assert stranger.get(link).submit("accept-invitation").url == ledger.url


def test_an_invitation_works_until_the_end_of_its_seventh_day(ledger, stranger, clock):
    link = make_link(ledger, "new-invitation")
    clock(days=6, hours=23, minutes=59)
    assert stranger.get(link).submit("accept-invitation").url == ledger.url


def test_members_tokens_and_links_do_not_lapse_as_invitations_do(ledger, stranger, clock):
    member, token, link = invite(ledger, stranger), make_token(ledger), make_link(ledger)
    clock(days=30)
    assert reopened(member).status == 200
    assert Pipeline(InProcessVisitor(), token).get().status == 200
    assert InProcessVisitor().get(link).status == 200


def test_a_member_who_left_and_came_back_has_their_name_and_can_void_their_earlier_release(ledger, stranger):
    add_entry(invite(ledger, stranger), "0.25")
    stranger.get(ledger.url + "leave/").submit("leave-ledger")
    page = invite(ledger, stranger, name="").follow("Void").submit("void-entry", reason="Mistake")
    assert (page.figures["releasedEpsilon"], "Analyst" in page.text(".eyebrow")) == ("0", True)


def test_a_handover_leaves_the_invitations_of_another_ledger_open(ledger, stranger):
    link = make_link(new_ledger(ledger.visitor, name="Other"), "new-invitation")
    hand_over(ledger, invite(ledger, stranger))
    assert InProcessVisitor().get(link).status == 200


def test_a_new_owner_cannot_revoke_themselves(ledger, stranger):
    member = invite(ledger, stranger)
    address = reopened(ledger).follow("Sharing").href("Revoke")
    hand_over(ledger, member)
    stranger.post(address, csrf_token_of(stranger))
    assert reopened(member, "budget/").status == 200


def test_a_ledger_cannot_be_offered_to_a_member_who_has_left(ledger, stranger):
    member = invite(ledger, stranger)
    form = reopened(ledger).follow("Sharing").follow("Hand over")
    member.follow("Details").follow("Leave").submit("leave-ledger")
    assert "access has ended" in form.submit("offer-ledger", name="Founder").text()


@pytest.mark.parametrize(("joining", "joined"), [("read", "record"), ("record", "read")])
def test_joining_two_memberships_keeps_the_one_that_can_record(ledger, stranger, joining, joined):
    laptop = InProcessVisitor()
    invite(ledger, laptop, joining, "Laptop")
    invite(ledger, stranger, joined, "Desktop")
    recover(laptop, make_recovery_key(stranger)).submit("confirm-join")
    assert laptop.get(ledger.url).html.select("#add-entry")
    assert len(reopened(ledger).follow("Sharing").html.select("#grants tbody tr")) == 1


def test_only_whoever_deleted_a_ledger_is_told_that_it_existed(ledger, stranger):
    new_ledger(stranger)
    ledger.follow("Details").follow("Delete this").submit("delete-ledger")
    assert "no longer here" in reopened(ledger).text("[role=status]")
    assert stranger.get(ledger.url).status == 404


def test_a_form_that_one_person_sent_is_new_to_another(ledger, stranger):
    member = invite(ledger, stranger)
    entry = {"label": "Counts", "epsilon": "0.25", "submission": ledger.fields("add-entry")["submission"]}
    ledger.submit("add-entry", entry)
    assert member.submit("add-entry", entry).figures["plannedEpsilon"] == "0.5"
