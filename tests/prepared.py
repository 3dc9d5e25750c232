"""Saved work made through the writers, for tests of other pages than those that would make it."""

from contextlib import contextmanager
from fractions import Fraction
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.urls import resolve

from calculator.domain.entries import Entry, State
from calculator.domain.plan import Plan
from calculator.domain.policy import BudgetPolicy
from calculator.models import (
    AccessWriter,
    BrowserSession,
    EntryWriter,
    Grant,
    JoiningWriter,
    Ledger,
    Scenario,
    SettingsWriter,
    keys,
)


def connect(newcomer):
    """Gives them a workspace, as their first save would."""
    browser, secret = BrowserSession.connect(None, keys.new_token(), "")
    newcomer.cookies[settings.COOKIE_PREFIX + "session"] = secret
    return browser.workspace


@contextmanager
def owners_grant(page):
    with transaction.atomic():
        ledger = Ledger.objects.select_for_update().get(pk=resolve(urlsplit(page.url).path).kwargs["pk"])
        yield ledger.grants.active().get(workspace=ledger.owner_id)


def first_ledger(newcomer, budget, name):
    details = {"name": name, "time_zone": "UTC"}
    grant = SettingsWriter.open(connect(newcomer), BudgetPolicy(Fraction(budget)), details)
    return newcomer.get(f"/en/ledgers/{grant.ledger_id}/")


def entry(ledger, epsilon, count=1, state="released"):
    with owners_grant(ledger) as owner:
        EntryWriter(owner).record([Entry("Counts", Fraction(epsilon), count, State(state))])


def token(ledger, name="API", access="record"):
    secret = keys.new_token()
    with owners_grant(ledger) as owner:
        AccessWriter(owner).grant(Grant.Kind.TOKEN, secret, name, can_record=access == "record")
    return secret


def member(ledger, newcomer, access="record", name="Analyst"):
    secret = keys.new_token()
    with owners_grant(ledger) as owner:
        AccessWriter(owner).invite(secret, name, can_record=access == "record")
        invitation = Grant.objects.opened_by(Grant.Kind.INVITATION, secret)
        JoiningWriter(invitation).accept_invitation(connect(newcomer), name, stand_in="")


def scenario(ledger, name):
    """For the ledger's owner."""
    plan = Plan(Fraction(5), Fraction("2.4"), Fraction("0.35"), 4)
    with owners_grant(ledger) as owner:
        Scenario(workspace=owner.workspace).store(name, "", plan)


def is_new_name(name):
    return bool(name) and not Grant.objects.filter(name=name).exists()
