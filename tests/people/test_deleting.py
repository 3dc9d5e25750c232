"""Deleting or abandoning a ledger that others use."""

from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import pytest
from django.db import connection, transaction

from calculator.models import AccessWriter, DeletionNotice, Grant, Ledger, LedgerEntry, deletion
from calculator.models.grant import AccessEnded

from ..servers import wait_for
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
)
from ..visitor import InProcessVisitor


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor, name="<b>Census</b>")


@pytest.fixture
def member(ledger):
    return invite(ledger, InProcessVisitor()).visitor


def offer(ledger):
    sharing(ledger).follow("Hand over").submit("offer-ledger", name="Founder")


def delete(ledger):
    return ledger.visitor.get(ledger.url + "delete/").submit("delete-ledger")


def test_each_way_to_lose_a_ledger_names_its_people_and_an_open_offer(ledger, member, visitor):
    offer(ledger)
    for address in ledger.url + "delete/", "/en/data/delete/", "/en/data/":
        page = visitor.get(address)
        assert "Analyst" in page.text("#losers, #left-without-owner")
        assert "“<b>Census</b>” to Analyst, but it has not changed hands" in page.text(".open-offer")
        assert page.follow("Hand over “").url.endswith("/access/")


def test_an_offer_made_after_the_question_brings_it_again(ledger, member, visitor):
    deleting, signing_out = visitor.get("/en/data/delete/"), visitor.get("/en/data/")
    offer(ledger)
    assert "has not changed hands" in deleting.submit("delete-everything").text()
    assert "has not changed hands" in signing_out.submit("sign-out").text()
    assert visitor.get(ledger.url).status == 200


def test_only_members_are_told_of_a_deletion(ledger, member, stranger, clock):
    former = invite(ledger, InProcessVisitor(), name="Former").visitor
    former.get(ledger.url + "leave/").submit("leave-ledger")
    delete(ledger)
    assert "“<b>Census</b>”, which was shared with you, was deleted" in member.get("/en/ledgers/").text()
    assert "Census" not in former.get("/en/ledgers/").text()
    assert stranger.get(ledger.url).status == 404
    clock(days=31)
    assert "Census" not in member.get("/en/ledgers/").text()
    assert "“<b>Census</b>” was deleted" in member.get(ledger.url).text()


def test_a_member_keeps_what_they_typed_when_the_owner_has_deleted_everything(ledger, member, visitor):
    form = member.get(ledger.url)
    visitor.get("/en/data/delete/").submit("delete-everything")
    answer = form.submit("add-entry", label="Late", epsilon="0.1")
    assert "was deleted" in answer.errors
    assert "Late" in answer.text("#typed")
    member.get("/en/data/delete/").submit("delete-everything")
    assert not DeletionNotice.objects.exists()


def test_members_are_told_when_the_owner_has_signed_out_for_good(ledger, member, visitor):
    assert not member.get("/en/ledgers/").text(".owner-lost")
    visitor.get("/en/data/").submit("sign-out")
    for address in "/en/ledgers/", ledger.url:
        assert "can no longer open it" in member.get(address).text(".owner-lost")


def test_an_owner_with_a_key_signs_out_without_alarming_anyone(ledger, member, visitor):
    make_recovery_key(visitor)
    data = visitor.get("/en/data/")
    assert not data.text("#left-without-owner")
    data.submit("sign-out")
    assert not member.get("/en/ledgers/").text(".owner-lost")


def test_a_large_ledger_is_out_of_reach_before_it_is_erased(ledger, visitor, stranger, monkeypatch):
    monkeypatch.setattr(deletion, "ROWS_IN_A_STEP", 4)
    monkeypatch.setattr(deletion, "PAUSE_SECONDS", 0)
    api = Pipeline(stranger, make_token(ledger))
    for _ in range(6):
        add_entry(ledger, "0.1")
    under_way = Grant.objects.select_related("ledger").get(kind=Grant.Kind.TOKEN)
    add_entry(new_ledger(visitor, name="Kept"), "0.1", label="Kept")

    delete(ledger)
    assert LedgerEntry.objects.count() == 3
    assert api.get().status == 401
    assert [each.name for each in Ledger.objects.all()] == ["Kept"]
    with pytest.raises(AccessEnded), under_way.reading():
        pass

    deletion.erase_deleted_ledgers()
    assert Ledger.including_deleted.get().name == LedgerEntry.objects.get().label == "Kept"


@pytest.fixture
def large_ledger(ledger, monkeypatch):
    """It takes more than one step to erase."""
    monkeypatch.setattr(deletion, "ROWS_IN_A_STEP", 2)
    monkeypatch.setattr(deletion, "PAUSE_SECONDS", 0)
    add_entry(ledger, "0.1", state="planned", date="2030-01-01", repeats="day", times=5)
    return ledger


def test_all_access_to_a_large_ledger_ends_before_it_is_erased(large_ledger, member, stranger):
    links = make_link(large_ledger), make_link(large_ledger, "new-invitation")
    delete(large_ledger)
    assert Ledger.including_deleted.exists()
    assert [stranger.get(link).status for link in links] == [404, 404]
    assert not member.get("/en/ledgers/").html.select(f"a[href='{large_ledger.url}']")
    assert not Grant.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_deleting_a_large_ledger_starts_the_erasing_of_its_rest(large_ledger, monkeypatch):
    monkeypatch.setattr(Thread, "start", Thread.run)  # So that it has ended when the answer comes.
    delete(large_ledger)
    assert (Ledger.including_deleted.count(), LedgerEntry.objects.count()) == (0, 0)


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_a_member_who_is_added_to_a_ledger_while_deleting_everything_is_asked_again(ledger, member, visitor):
    new_ledger(visitor, name="Second")
    question, person = member.get("/en/data/delete/"), Grant.objects.get(name="Analyst").workspace

    def confirm():
        try:
            return question.submit("delete-everything")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        list(Ledger.objects.select_for_update())
        answer = pool.submit(confirm)
        wait_for(someone_waits_for_a_lock)
        AccessWriter(Grant.objects.get(ledger__name="Second")).add_member(person, "Analyst", can_record=True)
    assert "Second" in answer.result().text("#differences")


def test_signing_out_does_not_go_back_to_an_empty_key(ledger, visitor, stranger):
    make_recovery_key(stranger)
    recover(stranger, make_recovery_key(visitor)).submit("sign-out")
    assert not stranger.get("/en/data/").html.select("#browsers")


def test_two_browsers_of_one_kind_can_be_told_apart(ledger, visitor, stranger):
    recover(stranger, make_recovery_key(visitor))
    own_row = stranger.get("/en/data/").text("#browsers th:has(.tag)")
    name = own_row.removesuffix(" This browser")
    data = visitor.get("/en/data/")
    assert data.text("#browsers").count(name) == 1
    assert name in data.follow("Disconnect").text("main")
