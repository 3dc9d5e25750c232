"""When a page says that access has ended, nothing of it works; and no name in a record changes unasked."""

import pytest

from calculator.models import Grant

from ..steps import Pipeline, add_entry, invite, make_link, make_recovery_key, make_token, new_ledger, sharing
from ..visitor import InProcessVisitor
from .test_people import address, field, history, link_to_all, people, rescue, statuses


@pytest.fixture
def census(visitor):
    return new_ledger(visitor, name="Census")


@pytest.fixture
def labour(visitor):
    return new_ledger(visitor, name="Labour")


def opens(link):
    """The ledgers that a link offers to a newcomer."""
    page = InProcessVisitor().get(link)
    if page.status == 404:
        return []
    return [name for name in ("Census", "Labour") if name in page.text(".facts")]


def recorders(ledger):
    return [entry["recordedBy"] for entry in Pipeline(InProcessVisitor(), make_token(ledger)).entries()]


def offer(ledger):
    sharing(ledger).follow("Hand over").submit("offer-ledger", name="Founder")


def hand_over(ledger, member):
    offer(ledger)
    member.get(ledger.url + "handover/").submit("take-over")


def has_offer(member, ledger):
    return bool(member.get(ledger.url + "handover/").html.select("#take-over"))


def is_owner(visitor, ledger):
    return visitor.get(ledger.url + "access/").status == 200


def can_void_the_release(member, ledger):
    return not member.get(ledger.url).follow("Void").submit("void-entry", reason="Mine").errors


def new_link(owner, way="New link", **fields):
    return address(people(owner).follow(way).submit("new-person-link", fields).text("#secret"))


def test_inviting_someone_again_ends_the_whole_of_their_earlier_link(visitor, census, labour):
    earlier = link_to_all(visitor, name="Analyst")
    answer = sharing(census).submit("new-invitation", name="Analyst")
    assert "Labour" in answer.text("#ended")
    assert (opens(earlier), opens(address(answer.text("#secret")))) == ([], ["Census"])


def test_revoking_an_invitation_in_one_ledger_ends_the_whole_link(visitor, census, labour):
    link = link_to_all(visitor, name="Analyst")
    form = sharing(census).follow("Revoke")
    assert "Labour" in form.text("#ending")
    assert "Labour" in form.submit("revoke").text(".notice")
    assert opens(link) == []


def test_removing_someone_whose_name_was_corrected_ends_their_invitation(visitor, stranger, census, labour):
    invite(census, stranger, name="Anlyst")
    unused = make_link(labour, "new-invitation", name="Anlyst")
    people(visitor).follow("Change").submit("change-person", name="Analyst")
    assert opens(unused) == ["Labour"]

    form = people(visitor).follow("Remove from all")
    assert "Labour" in form.text("#ending")
    form.submit("remove-person")
    assert (opens(unused), statuses(stranger, [census, labour])) == ([], [404, 404])


def test_a_new_link_takes_the_place_of_the_invitation_in_the_lost_browser(visitor, stranger, census, labour):
    invite(census, stranger)
    unused = make_link(labour, "new-invitation", name="Analyst")
    link = new_link(visitor)
    assert (stranger.get(unused).status, opens(link)) == (404, ["Census", "Labour"])


def test_an_invitation_follows_someone_into_their_new_browser(visitor, stranger, census, labour):
    invite(census, stranger)
    link = new_link(visitor)
    unused = make_link(labour, "new-invitation", name="Analyst")
    InProcessVisitor().get(link).submit("accept-invitation")
    people(visitor).follow("Remove from all").submit("remove-person")
    assert opens(unused) == []


def test_someone_who_is_let_back_into_one_ledger_is_no_longer_a_former_member(
    visitor, stranger, census, labour
):
    stranger.get(link_to_all(visitor, name="Analyst")).submit("accept-invitation")
    people(visitor).follow("Remove from all").submit("remove-person")
    link = address(
        people(visitor).follow("Let back in").submit("new-person-link", {field(labour): ""}).text("#secret")
    )
    browser = InProcessVisitor()
    browser.get(link).submit("accept-invitation")
    assert (statuses(browser, [census, labour]), people(visitor).text("#former")) == ([200, 404], "")


def test_lowering_a_member_to_reading_ends_their_offer(visitor, stranger, census):
    invite(census, stranger)
    offer(census)
    form = stranger.get(census.url + "handover/")
    answer = people(visitor).follow("Change").submit("change-person", {field(census): "read"})
    assert "offer" in answer.text(".notice")
    assert "not on offer" in form.submit("take-over").text()
    assert is_owner(visitor, census)


@pytest.fixture
def founders_token(census, stranger):
    """Its maker has since handed the ledger to the stranger."""
    token = Pipeline(InProcessVisitor(), make_token(census, name="Nightly"))
    invite(census, stranger)
    hand_over(census, stranger)
    return token


@pytest.mark.parametrize("access", ["none", "read"])
@pytest.mark.parametrize(("tick", "status"), [({}, 401), ({"endTheirs": ""}, 200)])
def test_changing_a_former_owners_access_offers_to_end_their_token(
    stranger, census, founders_token, access, tick, status
):
    form = people(stranger).follow("Change")
    assert "token “Nightly”" in form.text("#change-person")
    answer = form.submit("change-person", {field(census): access} | tick)
    assert founders_token.get().status == status
    assert "Nightly" in answer.text(".notice")
    assert ("still works" in answer.text(".notice")) == (status == 200)


def test_a_former_owners_new_link_ends_their_token_if_that_is_ticked(stranger, founders_token):
    new_link(stranger, endTheirs="on")
    assert founders_token.get().status == 401


def test_removing_a_former_owner_who_has_a_new_link_ends_their_token(stranger, founders_token):
    link = new_link(stranger)
    assert founders_token.get().status == 200
    form = people(stranger).follow("Remove from all")
    assert "token “Nightly”" in form.text("#remove-person")
    form.submit("remove-person")
    assert (founders_token.get().status, opens(link)) == (401, [])


def test_revoking_an_invitation_that_a_member_has_accepted_meanwhile_shows_both_versions(
    stranger, census, labour
):
    invite(census, stranger)
    link = make_link(labour, "new-invitation", name="Analyst")
    form = sharing(labour).follow("Revoke")
    stranger.get(link).submit("accept-invitation")

    refused = form.submit("revoke")
    assert "changed after" in refused.errors
    assert statuses(stranger, [census, labour]) == [200, 200]
    refused.submit("revoke")
    assert statuses(stranger, [census, labour]) == [200, 404]


def test_a_first_recovery_key_leaves_an_offer_open(visitor, stranger, census):
    invite(census, stranger)
    offer(census)
    make_recovery_key(visitor)
    assert has_offer(stranger, census)


def test_replacing_a_recovery_key_says_before_and_after_that_it_ends_an_offer(visitor, stranger, census):
    make_recovery_key(visitor)
    invite(census, stranger)
    offer(census)
    form = visitor.get("/en/data/")
    assert "Census" in form.text(".offer-ends")
    assert "Census" in form.submit("new-recovery-key").text(".offer-ends")
    assert not has_offer(stranger, census)


def test_an_inviters_label_stays_out_of_ones_own_ledger(stranger, census):
    own = add_entry(new_ledger(stranger, name="Own"), "0.1")
    invite(census, stranger, name="External reviewer 2")
    for path in "history/", "report/", "export.csv":
        page = stranger.get(own.url + path)
        assert (page.status, b"External reviewer" in page.content) == (200, False)
    assert "External reviewer 2" not in recorders(own)


def test_an_owners_first_name_is_a_line_in_each_of_their_histories(census, labour):
    make_link(census, "new-invitation", name="Analyst", ownName="Founder")
    assert "Renamed Owner to Founder" in history(labour)


def test_an_owner_who_lost_browser_and_key_continues_under_their_own_name(stranger, census):
    add_entry(census, "0.1")
    census.visitor.get("/en/people/me/").submit("own-name", name="Founder")
    ledger = stranger.get(rescue(census)).submit("accept-invitation", name="Founder")
    assert (is_owner(stranger, census), is_owner(census.visitor, census)) == (True, False)
    assert recorders(add_entry(ledger, "0.1")) == ["Founder", "Founder"]
    assert not people(stranger).html.select("#former")


def test_an_owner_without_a_name_says_that_the_ledger_was_theirs(stranger, census):
    add_entry(census, "0.1")
    ledger = stranger.get(rescue(census)).submit("accept-invitation", wasOwner="on")
    earlier, later = recorders(add_entry(ledger, "0.1"))
    assert earlier == later
    assert "Former owner" not in history(ledger)


def test_the_operators_link_does_not_give_away_a_members_name(stranger, census):
    invite(census, InProcessVisitor())
    refused = stranger.get(rescue(census)).submit("accept-invitation", name="Analyst")
    assert "already stands for" in refused.errors
    assert is_owner(census.visitor, census)


def test_someone_whose_new_link_lapsed_is_let_back_in_as_themselves(visitor, stranger, census, clock):
    add_entry(invite(census, stranger), "0.1")
    new_link(visitor)
    clock(days=8)
    assert "Analyst" in people(visitor).text("#former")

    browser = InProcessVisitor()
    browser.get(new_link(visitor, "Let back in")).submit("accept-invitation")
    assert can_void_the_release(browser, census)
    assert (recorders(census), stranger.get(census.url).status) == (["Analyst"], 404)


def test_someone_whose_new_link_a_handover_ended_is_let_back_in_by_the_new_owner(visitor, stranger, census):
    add_entry(invite(census, InProcessVisitor()), "0.1")
    ended = new_link(visitor)
    invite(census, stranger, name="Heir")
    hand_over(census, stranger)
    assert opens(ended) == []

    browser = InProcessVisitor()
    browser.get(new_link(stranger, "Let back in")).submit("accept-invitation")
    assert can_void_the_release(browser, census)


def test_a_rescue_tells_the_former_owner_where_the_ledger_went(visitor, stranger, census):
    stranger.get(rescue(census)).submit("accept-invitation", name="Heir")
    for page in visitor.get("/en/ledgers/"), visitor.get(census.url):
        assert "Census" in page.text()
        assert "operator" in page.text()


def test_a_former_owner_without_a_name_is_called_so_in_the_pages_language(stranger, census):
    add_entry(census, "0.1")
    ledger = stranger.get(rescue(census)).submit("accept-invitation", name="Heir")
    assert "Former owner" in history(ledger)
    japanese = stranger.get(ledger.url.replace("/en/", "/ja/") + "history/").text(".history")
    assert "Former owner" not in japanese
    assert "所有者" in japanese


def test_a_former_owner_is_not_called_so_in_their_next_ledger(visitor, stranger, census):
    stranger.get(rescue(census)).submit("accept-invitation", name="Heir")
    assert "Former owner" not in history(add_entry(new_ledger(visitor, name="Next"), "0.1"))


def test_the_operators_link_works_for_someone_who_owns_one_of_its_ledgers(visitor, stranger, census):
    own = new_ledger(stranger, name="Own")
    stranger.get(rescue(census, own)).submit("accept-invitation", name="Heir")
    assert [is_owner(stranger, ledger) for ledger in (census, own)] == [True, True]
    assert "Became the owner" not in history(own)


def test_people_does_not_list_the_operators_link_as_a_mere_member(visitor, census):
    rescue(census)
    listed = people(visitor).text("#people")
    assert "operator’s link" in listed
    assert "can read and record" not in listed


def test_a_member_gets_an_answer_if_the_owner_deletes_everything_during_their_request(
    visitor, stranger, census, clock, monkeypatch
):
    invite(census, stranger)
    clock(minutes=2)  # Use is noted once a minute.
    form, note_use = visitor.get("/en/data/delete/"), Grant.note_use

    def note_use_late(grant):
        monkeypatch.setattr(Grant, "note_use", note_use)
        form.submit("delete-everything")
        note_use(grant)

    monkeypatch.setattr(Grant, "note_use", note_use_late)
    assert "“Census” was deleted" in stranger.get(census.url).text()
