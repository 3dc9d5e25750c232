"""Access that changes after a request was let in, and before it holds its locks."""

import pytest
from django.db import transaction
from django.db.models import QuerySet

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
    totals,
    upload,
)
from ..visitor import InProcessVisitor


@pytest.fixture
def overtaken(monkeypatch):
    """Sends a form, and lets another be sent in full just before the first one's transaction begins."""

    def send(request, *, by):
        begin, answers = transaction.Atomic.__enter__, []

        def begin_late(atomic):
            monkeypatch.setattr(transaction.Atomic, "__enter__", begin)
            answers.append(by())
            begin(atomic)

        monkeypatch.setattr(transaction.Atomic, "__enter__", begin_late)
        answer = request()
        assert [(other.status, other.errors) for other in answers] == [(200, "")]
        return answer

    return send


@pytest.fixture
def overtaken_at_the_ledger(monkeypatch):
    """The same, just before the first one locks the ledger, as can happen on PostgreSQL.

    Here the two share a connection, so refusing the first may undo the other too.
    """

    def send(request, *, by):
        lock, answers = QuerySet.select_for_update, []

        def lock_late(rows, **options):
            if rows.model.__name__ == "Ledger":
                monkeypatch.setattr(QuerySet, "select_for_update", lock)
                answers.append(by())
            return lock(rows, **options)

        monkeypatch.setattr(QuerySet, "select_for_update", lock_late)
        answer = request()
        assert [(other.status, other.errors) for other in answers] == [(200, "")]
        return answer

    return send


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


@pytest.fixture
def member(ledger, stranger):
    return invite(ledger, stranger)


def reopened(page):
    return page.visitor.get(page.url)


def revoking(ledger):
    form = reopened(ledger).follow("Sharing").follow("Revoke")
    return lambda: form.submit("revoke")


def taking_over(ledger, member):
    reopened(ledger).follow("Sharing").follow("Hand over").submit("offer-ledger", name="Founder")
    form = reopened(member).follow("Become the owner")
    return lambda: form.submit("take-over")


def test_an_owner_who_has_just_been_succeeded_cannot_change_the_budget(ledger, member, overtaken):
    take_over, form = taking_over(ledger, member), ledger.follow("Change the budget")
    answer = overtaken(lambda: form.submit("change-budget", epsilonBudget="9", reason="More"), by=take_over)
    assert answer.status == 403
    assert totals(member) == ("0", "0", "1")


def test_an_owner_who_has_just_been_succeeded_cannot_void_anothers_release(ledger, member, overtaken):
    add_entry(member, "0.25")
    take_over, form = taking_over(ledger, member), reopened(ledger).follow("Void")
    assert overtaken(lambda: form.submit("void-entry", reason="Mistake"), by=take_over).status == 403
    assert totals(member) == ("0.25", "0", "0.75")


def test_an_owner_who_has_just_been_succeeded_invites_nobody(ledger, member, overtaken_at_the_ledger):
    take_over, form = taking_over(ledger, member), ledger.visitor.get("/en/people/").follow("Invite a")
    answer = overtaken_at_the_ledger(lambda: form.submit("invite-person", allLedgers="on"), by=take_over)
    assert not answer.secret
    assert not Grant.objects.filter(kind=Grant.Kind.INVITATION).exists()


def test_an_offer_that_has_just_been_called_off_cannot_be_taken(ledger, member, overtaken):
    take_over = taking_over(ledger, member)
    form = reopened(ledger).follow("Sharing").follow("Call off")
    assert "not on offer to you" in overtaken(take_over, by=lambda: form.submit("end-offer")).text()
    assert ledger.follow("Change the budget").status == 200


def test_a_member_who_has_just_been_revoked_imports_nothing(ledger, member, overtaken):
    preview = upload(member, "label,epsilon\nLate,0.25")
    assert overtaken(lambda: preview.submit("confirm-import"), by=revoking(ledger)).status == 404
    assert totals(ledger) == ("0", "0", "1")


def test_a_token_that_has_just_been_revoked_gets_no_replay(ledger, overtaken):
    api, spend = Pipeline(InProcessVisitor(), make_token(ledger)), {"label": "A", "epsilon": "0.25"}
    api.post(spend, key="draw")
    assert overtaken(lambda: api.post(spend, key="draw"), by=revoking(ledger)).status == 401


def test_an_invitation_that_has_just_been_revoked_admits_nobody(ledger, stranger, overtaken):
    form = stranger.get(make_link(ledger, "new-invitation"))
    assert overtaken(lambda: form.submit("accept-invitation"), by=revoking(ledger)).status == 404
    assert stranger.get(ledger.url).status == 404


def test_a_browser_that_has_just_been_disconnected_records_nothing(ledger, stranger, overtaken):
    recover(stranger, make_recovery_key(ledger.visitor))
    form, data = stranger.get(ledger.url), ledger.visitor.get("/en/data/")
    answer = overtaken(
        lambda: form.submit("add-entry", label="Late", epsilon="0.25"),
        by=lambda: data.submit("new-recovery-key"),
    )
    assert answer.status == 404
    assert totals(ledger) == ("0", "0", "1")


def test_a_member_who_has_just_been_revoked_adds_no_plan(ledger, member, overtaken_at_the_ledger):
    form = member.visitor.get("/en/ledgers/add-plan/", epsilonPerRelease="0.25", plannedReleaseCount="1")
    answer = overtaken_at_the_ledger(lambda: form.submit("add-plan", label="Late"), by=revoking(ledger))
    assert answer.status == 404
    assert totals(ledger) == ("0", "0", "1")


def test_an_invitation_that_has_just_been_accepted_admits_nobody_else(
    ledger, stranger, overtaken_at_the_ledger
):
    link = make_link(ledger, "new-invitation")
    late, early = stranger.get(link), InProcessVisitor().get(link)
    answer = overtaken_at_the_ledger(
        lambda: late.submit("accept-invitation"), by=lambda: early.submit("accept-invitation")
    )
    assert answer.status == stranger.get(ledger.url).status == 404
