"""Saved work made through the writers, for tests of other pages than those that would make it."""

from fractions import Fraction

from django.conf import settings

from calculator.domain.entries import Entry, State
from calculator.domain.plan import Plan
from calculator.domain.policy import BudgetPolicy
from calculator.models import (
    AccessWriter,
    BrowserSession,
    EntryWriter,
    Grant,
    JoiningWriter,
    Scenario,
    SettingsWriter,
    keys,
)


def connect(visitor):
    """Gives a new visitor a workspace, as their first save would."""
    browser, secret = BrowserSession.connect(None, keys.new_token(), "")
    visitor.cookies[settings.COOKIE_PREFIX + "session"] = secret
    return browser.workspace


class PreparedLedger:
    """A new visitor's first ledger. It has a `visitor` and a `url`, so the steps take it for its page."""

    def __init__(self, visitor, budget="1", name="Census"):
        details = {"name": name, "time_zone": "UTC"}
        self.grant = SettingsWriter.open(connect(visitor), BudgetPolicy(Fraction(budget)), details)
        self.visitor, self.url = visitor, f"/en/ledgers/{self.grant.ledger_id}/"

    def add_entry(self, epsilon, count=1, state="released"):
        self.grant.lock()
        EntryWriter(self.grant).record([Entry("Counts", Fraction(epsilon), count, State(state))])

    def add_member(self, newcomer, name="Analyst"):
        secret = keys.new_token()
        self.grant.lock()
        AccessWriter(self.grant).invite(secret, name, can_record=True)
        invitation = Grant.objects.opened_by(Grant.Kind.INVITATION, secret)
        JoiningWriter(invitation).accept_invitation(connect(newcomer), name, stand_in="")

    def add_owners_scenario(self, name):
        plan = Plan(Fraction(5), Fraction("2.4"), Fraction("0.35"), 4)
        Scenario(workspace=self.grant.workspace).store(name, "", plan)
