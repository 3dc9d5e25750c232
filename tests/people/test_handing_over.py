"""Handing over a ledger that has two members."""

import pytest

from ..steps import Pipeline, invite, make_link, make_token, new_ledger
from ..visitor import InProcessVisitor


@pytest.fixture
def owner(visitor):
    """Like the next two, the ledger's page as that person first saw it."""
    return new_ledger(visitor)


@pytest.fixture
def analyst(owner):
    return invite(owner, InProcessVisitor(), "record", "Analyst")


@pytest.fixture
def auditor(owner):
    return invite(owner, InProcessVisitor(), "read", "Auditor")


def open_page(person, path=""):
    return person.visitor.get(person.url + path)


def link_beside(owner, name, ending):
    """In the table of who has access."""
    for row in open_page(owner).follow("Sharing").html.select("#grants tbody tr"):
        if name in row.get_text():
            return row.select_one(f"a[href$='/{ending}/']")["href"]
    raise LookupError(name)


def offer(owner, name, own_name="Founder"):
    return owner.visitor.get(link_beside(owner, name, "offer")).submit("offer-ledger", name=own_name)


def take_over(member):
    return open_page(member, "handover/").submit("take-over")


def send_by_hand(person, path):
    """A POST to a page that has not shown this person its form."""
    token = person.visitor.get("/en/display/").fields("display")["csrfmiddlewaretoken"]
    return person.visitor.post(person.url + path, {"csrfmiddlewaretoken": token, "name": "Founder"})


def has_offer(person):
    return "offers you this ledger" in open_page(person).text()


def is_owner(person):
    return open_page(person, "budget/").status == 200


def test_only_the_member_who_has_the_offer_can_take_over(owner, analyst, auditor):
    offer(owner, "Analyst")
    assert (has_offer(analyst), has_offer(auditor)) == (True, False)
    assert "not on offer to you" in send_by_hand(auditor, "handover/").text()
    assert (is_owner(owner), is_owner(auditor)) == (True, False)


def test_a_second_offer_ends_the_first(owner, analyst, auditor):
    offer(owner, "Analyst")
    form = open_page(analyst, "handover/")
    offer(owner, "Auditor")
    assert "not on offer to you" in form.submit("take-over").text()
    assert (is_owner(owner), is_owner(analyst), has_offer(auditor)) == (True, False, True)


def test_another_member_cannot_call_off_the_offer(owner, analyst, auditor):
    offer(owner, "Auditor")
    assert "not on offer to you" in send_by_hand(analyst, "handover/end/").text()
    assert has_offer(auditor)


def test_the_owner_can_call_off_the_offer(owner, analyst):
    offer(owner, "Analyst").follow("Sharing").follow("Call off").submit("end-offer")
    assert not has_offer(analyst)


def test_the_offer_is_over_once_it_is_taken(owner, analyst, auditor):
    offer(owner, "Analyst")
    take_over(analyst)
    assert [has_offer(person) for person in (owner, analyst, auditor)] == [False, False, False]
    assert [is_owner(person) for person in (owner, analyst, auditor)] == [False, True, False]


def test_the_other_member_keeps_just_the_access_that_they_had(owner, analyst, auditor):
    offer(owner, "Analyst")
    take_over(analyst)
    assert [open_page(auditor, path).status for path in ("", "import/")] == [200, 403]


def test_tokens_and_the_link_outlive_a_handover(owner, analyst):
    token, link = make_token(owner), make_link(owner)
    offer(owner, "Analyst")
    take_over(analyst)
    assert Pipeline(InProcessVisitor(), token).get().status == 200
    assert InProcessVisitor().get(link).status == 200


def test_a_reader_who_has_owned_the_ledger_can_record_after_handing_it_on(owner, analyst, auditor):
    offer(owner, "Auditor")
    take_over(auditor)
    offer(auditor, "Analyst")
    take_over(analyst)
    assert not is_owner(auditor)
    assert open_page(auditor).html.select("#add-entry")


def test_an_offer_does_not_return_with_a_member_who_left(owner, analyst):
    offer(owner, "Analyst")
    open_page(analyst, "leave/").submit("leave-ledger")
    invite(owner, analyst.visitor, name="")
    assert not has_offer(analyst)


def test_an_offer_leaves_the_offer_of_another_ledger_open(owner, analyst, stranger):
    other = new_ledger(owner.visitor, name="Other")
    invite(other, stranger, name="Auditor")
    offer(owner, "Analyst")
    offer(other, "Auditor").follow("Sharing").follow("Call off").submit("end-offer")
    assert has_offer(analyst)


@pytest.mark.parametrize("form", ["new-api-token", "new-invitation"])
def test_a_ledger_is_offered_only_to_a_member(owner, form):
    owner.follow("Sharing").submit(form, name="Nightly")
    address = link_beside(owner, "Nightly", "end").replace("/end/", "/offer/")
    page = send_by_hand(owner, address.removeprefix(owner.url))
    assert "access has ended" in page.text()
    assert "Call off" not in page.text()


@pytest.mark.parametrize("action", ["offer", "end"])
def test_an_owner_cannot_reach_the_member_of_another_ledger(owner, analyst, stranger, action):
    path = link_beside(owner, "Analyst", action).removeprefix(owner.url)
    send_by_hand(new_ledger(stranger), path)
    assert open_page(analyst).status == 200
    assert not has_offer(analyst)


def test_an_owner_cannot_leave(owner, analyst):
    assert "cannot leave" in send_by_hand(owner, "leave/").text()
    assert is_owner(owner)
