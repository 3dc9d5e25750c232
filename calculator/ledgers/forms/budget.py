"""Changing a ledger's budget, for one period or from one on."""

from dataclasses import replace
from datetime import date

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.notation import field_text
from calculator.domain.periods import Period
from calculator.domain.policy import BudgetPolicy
from calculator.ledgers.context.budgets import BudgetRow, budget_rows, budget_sentences
from calculator.ledgers.forms.entry_fields import NEVER
from calculator.ledgers.forms.settings import PolicyFields
from calculator.models import Grant, SettingsWriter, keys
from calculator.web.actions import LedgerActionForm
from calculator.web.dates import period_name
from calculator.web.fields import ChoiceField, DateField, NameField, as_typed
from calculator.web.pages import MessageRedirect, query
from calculator.web.wording import sentences

FROM_THE_START = "start"
ONWARD, ONE_PERIOD = "onward", "period"
LATER_PERIODS_OFFERED = 4
SENTENCES_IN_MESSAGE = 6  # It travels in a cookie.


class HoldsFromField(DateField):
    """Any date, or `start`. The page offers the likely ones."""

    def parse(self, text: str) -> object:
        if text.strip().lower() == FROM_THE_START:
            return FROM_THE_START
        return super().parse(text)


class BudgetForm(LedgerActionForm, PolicyFields):
    """Its page lists every budget. Sent with `preview` in the address, it only shows what they would become."""

    form_id = "change-budget"
    template = "ledgers/budget.html"
    title = button = _("Change the budget")
    intro = _("The change goes into the history.")
    edits = True
    is_for_one_period = True
    field_order = ["epsilonBudget", "holdsFrom", "holdsFor"]
    shown_labels = {"budgets": _("Budgets by period")}

    holdsFrom = HoldsFromField(label=_("Period"), required=False)
    holdsFor = ChoiceField(
        label=_("It holds"),
        choices=[(ONWARD, _("For that period and all later ones")), (ONE_PERIOD, _("For that period only"))],
        initial=ONWARD,
    )
    reason = NameField(label=_("Reason"), help_text=_("Needed when the budget is raised."), required=False)
    shownPolicy = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        self.previewed: BudgetPolicy | None = None
        self.fields["lifetimeBudget"].help_text = _(
            "A cap on the sum over all periods. A change applies immediately, and leaves each period’s own budget as it is."
        )
        if self.period:
            self.fields["epsilonBudget"].label = _("ε budget for each period")
            self._offer_periods(self.period)
        for name in self._fixed_fields():
            self.fields[name].widget = forms.HiddenInput()
            # It may have been visible when the form was opened, and nobody can correct it now.
            self.updated_values[name] = self.get_initial_for_field(self.fields[name], name)

    @property
    def period(self) -> Period | None:
        return self.in_view.period or self.in_view.current

    @property
    def rows(self) -> list[BudgetRow]:
        old = self.ledger.policy
        return budget_rows(old, self.previewed or old)

    def initial_values(self) -> dict[str, str]:
        is_for_all = not self.in_view.is_other and self.request.POST.get("holdsFor") != ONE_PERIOD
        if is_for_all and not self.ledger.entry_count:  # Then a change is most likely correcting a mistake.
            return {"holdsFrom": FROM_THE_START}
        return {"holdsFrom": self.in_view.params.get("date", "")}

    def shown_values(self) -> dict[str, str]:
        policy = self.ledger.policy
        return {
            "epsilonBudget": as_typed(policy.budget_of(self.period)),
            "renews": policy.cycle or NEVER,
            "yearStartMonth": as_typed(policy.year_start_month),
            "lifetimeBudget": as_typed(policy.lifetime_budget),
            "budgets": _budgets_by_date(policy),
        }

    def clean(self) -> None:
        super().clean()
        if self.period and isinstance(self.cleaned_data.get("holdsFrom"), date):
            self._offer_periods(self.period, self._first_period())  # So that a form that comes back keeps it.
        if self.errors or not self.period or self.cleaned_data["holdsFor"] != ONE_PERIOD:
            return
        if not self.policy.renews_as(self.ledger.policy):
            self.add_problem(
                "holdsFor", _("A change to how the budget renews cannot be for one period only.")
            )
        elif self.cleaned_data["holdsFrom"] == FROM_THE_START:
            self.add_problem("holdsFrom", _("Choose the one period that this budget is for."))

    def is_ready(self) -> bool:
        """Once a page has shown the new budgets, no others are saved from it."""
        policy = self._new_policy()
        digest = keys.digest(repr(policy))
        if "preview" not in self.request.GET and self.cleaned_data["shownPolicy"] in ("", digest):
            return True
        self.previewed, self.updated_values["shownPolicy"] = policy, digest
        first = self._first_period()
        if first and self.period:  # What was shown holds, even if the form is sent in the next period.
            self._offer_periods(self.period, first)
        return False

    def save(self) -> MessageRedirect:
        line = SettingsWriter(self.grant).change_policy(self._new_policy(), self.cleaned_data["reason"])
        changes = budget_sentences(line.details)
        if len(changes) > SENTENCES_IN_MESSAGE:
            changes[SENTENCES_IN_MESSAGE:] = [gettext("The history names the other budgets that changed.")]
        message = sentences(changes)

        if "spans" not in line.details:
            return self.done(message)
        address = reverse("ledger", args=[self.ledger.pk]) + query(self.in_view.params_for(line.period))
        return MessageRedirect(address, message)

    def _new_policy(self) -> BudgetPolicy:
        old, typed = self.ledger.policy, self.policy
        if not typed.renews_as(old):
            return typed
        policy = replace(old, lifetime_budget=typed.lifetime_budget)
        first = self._first_period()
        # Someone who changes only the lifetime budget does not mean to undo the budgets of other periods.
        if policy != old and typed.budget == old.budget_of(self.period) and self._is_as_offered(first):
            return policy
        last = first if self.cleaned_data["holdsFor"] == ONE_PERIOD else None
        return policy.with_budget(typed.budget, first, last)

    def _first_period(self) -> Period | None:
        holds_from = self.cleaned_data["holdsFrom"]
        if holds_from == FROM_THE_START:
            return None
        return self.ledger.policy.period_of(holds_from or self.in_view.day)

    def _is_as_offered(self, first: Period | None) -> bool:
        if self.initial["holdsFrom"] == FROM_THE_START:
            return first is None
        return first == self.period

    def _fixed_fields(self) -> list[str]:
        names = [] if self.period else ["holdsFrom", "holdsFor"]
        if self.ledger.entry_count or self.ledger.spent_in_other_periods:
            names += ["renews", "yearStartMonth"]
            if not self.period:
                names.append("lifetimeBudget")
        return names

    def _offer_periods(self, in_view: Period, chosen: Period | None = None) -> None:
        choices = {FROM_THE_START: gettext("From the start, to correct a mistake")}
        for offset in range(LATER_PERIODS_OFFERED + 1):
            period = in_view + offset
            if period == self.in_view.current and not offset and period != chosen:
                # Today's period has no date, as the form may be sent tomorrow.
                choices[""] = gettext("The current period (%s)") % period_name(period)
            else:
                choices[str(period.start)] = period_name(period)
        if chosen:
            choices[str(chosen.start)] = period_name(chosen)
            self.updated_values["holdsFrom"] = str(chosen.start)
        self.fields["holdsFrom"].widget = forms.Select(choices=list(choices.items()))


def _budgets_by_date(policy: BudgetPolicy) -> str:
    """In no language. It is empty where one budget holds throughout, as `epsilonBudget` then says all."""
    if not policy.earlier:
        return ""
    lines = []
    for span in policy.spans_beside(policy):
        first_day = span.first_day if span.first else "…"
        last_day = span.last_day if span.last else "…"
        lines.append(f"{first_day} – {last_day}: {field_text(span.old)}")
    return "\n".join(lines)
