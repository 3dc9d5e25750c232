"""Changing a ledger's budget, from a period on."""

from dataclasses import replace

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.notation import field_text
from calculator.domain.periods import Period
from calculator.ledgers.forms.entry_fields import NEVER
from calculator.ledgers.forms.settings import PolicyFields
from calculator.models import Grant, SettingsWriter
from calculator.web.actions import LedgerActionForm
from calculator.web.dates import period_name
from calculator.web.fields import DateField, NameField, as_typed
from calculator.web.pages import MessageRedirect, query

FROM_THE_START = "start"
LATER_PERIODS_OFFERED = 4


class HoldsFromField(DateField):
    """Any date, or `start`. The page offers the likely ones."""

    def parse(self, text: str) -> object:
        if text.strip().lower() == FROM_THE_START:
            return FROM_THE_START
        return super().parse(text)


class BudgetForm(LedgerActionForm, PolicyFields):
    form_id = "change-budget"
    title = button = _("Change the budget")
    intro = _("The change goes into the history.")
    edits = True
    is_for_one_period = True
    field_order = ["epsilonBudget", "holdsFrom"]

    holdsFrom = HoldsFromField(
        label=_("It holds"),
        help_text=_("It replaces the budget of that period and of all later ones."),
        required=False,
    )
    reason = NameField(label=_("Reason"), help_text=_("Needed when the budget is raised."), required=False)

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        hidden = []
        if self.ledger.entry_count:  # How it renews is then fixed.
            hidden += ["renews", "yearStartMonth"]
        if self.ledger.entry_count and not self.ledger.renews:
            hidden.append("lifetimeBudget")
        if self.period:
            self.fields["holdsFrom"].widget = forms.Select(choices=self._choices(self.period))
        else:
            hidden.append("holdsFrom")
        for name in hidden:
            self.fields[name].widget = forms.HiddenInput()

    @property
    def period(self) -> Period | None:
        return self.in_view.period or self.in_view.current

    @property
    def about(self) -> str:
        """The budget in view, and the last one if that differs."""
        policy = self.ledger.policy
        if not self.period:
            return ""
        budgets = [(self.period, policy.budget_of(self.period))]
        if policy.earlier and policy.earlier[-1][0] > self.period.start:
            budgets.append((self.ledger.period_starting(str(policy.earlier[-1][0])), policy.budget))
        text = gettext("The budget for %(period)s is %(budget)s.")
        return " ".join(
            text % {"period": period_name(period), "budget": field_text(budget)} for period, budget in budgets
        )

    def initial_values(self) -> dict[str, str]:
        if not self.ledger.entry_count:  # Then a change can only be correcting a mistake.
            return {"holdsFrom": FROM_THE_START}
        return {"holdsFrom": self.in_view.params.get("date", "")}

    def shown_values(self) -> dict[str, str]:
        return {
            "epsilonBudget": as_typed(self.ledger.policy.budget_of(self.period)),
            "renews": self.ledger.renews or NEVER,
            "yearStartMonth": as_typed(self.ledger.year_start_month),
            "lifetimeBudget": as_typed(self.ledger.lifetime_budget),
        }

    def save(self) -> MessageRedirect:
        old, typed, first = self.ledger.policy, self.policy, self._first_period()
        if not typed.renews_as(old):
            policy, first = typed, None
        else:
            policy = replace(old, lifetime_budget=typed.lifetime_budget)
            # Someone who changes only the lifetime budget does not mean to undo a change made for later periods.
            if policy == old or typed.budget != old.budget_of(self.period):
                policy = policy.with_budget(typed.budget, first)
        SettingsWriter(self.grant).change_policy(policy, self.cleaned_data["reason"], first)

        if not first:
            return self.done(_("Budget changed."))
        address = reverse("ledger", args=[self.ledger.pk]) + query(self.in_view.params_for(first))
        return MessageRedirect(address, gettext("Budget changed, from %s on.") % period_name(first))

    def _first_period(self) -> Period | None:
        holds_from = self.cleaned_data["holdsFrom"]
        if holds_from == FROM_THE_START:
            return None
        return self.ledger.policy.period_of(holds_from or self.in_view.day)

    def _choices(self, in_view: Period) -> list[tuple[str, str]]:
        choices = [(FROM_THE_START, gettext("From the start, to correct a mistake"))]
        for offset in range(LATER_PERIODS_OFFERED + 1):
            period = in_view + offset
            # Today's period has no date, as the form may be sent tomorrow.
            value = "" if period == self.in_view.current and not offset else str(period.start)
            choices.append((value, gettext("From %s on") % period_name(period)))
        return choices
