"""A ledger's details and budget."""

from fractions import Fraction
from functools import partial

from django.http import HttpRequest
from django.urls import reverse
from django.utils.dates import MONTHS
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.notation import exact_text
from calculator.domain.policy import BudgetPolicy
from calculator.ledgers.forms.entry_fields import CYCLES, NEVER, cycle_named
from calculator.ledgers.forms.questions import record_with_consent
from calculator.models import EntryWriter, SettingsWriter
from calculator.planning.forms import PARAMETERS
from calculator.web import cookies
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.fields import (
    FRACTIONS_HINT,
    ChoiceField,
    ConfirmationField,
    EpsilonField,
    NameField,
    NoteField,
    ZoneField,
)
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect, query, query_params
from calculator.web.wording import DETAIL_NAMES

JAPANESE_YEAR_START = 4
# Each of a ledger's details, with the name of its form field.
DETAIL_FIELDS = {name: name for name in DETAIL_NAMES} | {"time_zone": "timeZone"}
# What the address may fill in: from a result, or from a full ledger that the new one continues.
OFFERED_SETTINGS = (
    "epsilonBudget",
    "epsilonSpent",
    "timeZone",
    "renews",
    "yearStartMonth",
    "lifetimeBudget",
    "otherPeriods",
)


class DetailFields(Form):
    name = NameField(label=DETAIL_NAMES["name"], help_text=_("The dataset or scope that this ledger covers."))
    timeZone = ZoneField(
        label=DETAIL_NAMES["time_zone"], help_text=_("Decides what “today” is. Such as Asia/Tokyo or UTC.")
    )
    privacy_unit = NameField(
        label=DETAIL_NAMES["privacy_unit"],
        help_text=_("What is protected, such as a person or a household."),
        required=False,
    )
    period = NameField(
        label=DETAIL_NAMES["period"],
        help_text=_("Only a description, such as “2026 to 2030”. It does not make the budget renew."),
        required=False,
    )
    notes = NoteField(label=DETAIL_NAMES["notes"], required=False)

    @property
    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[field] for name, field in DETAIL_FIELDS.items()}


class PolicyFields(Form):
    epsilonBudget = EpsilonField(label=_("Total ε budget"), help_text=FRACTIONS_HINT)
    renews = ChoiceField(
        label=_("The budget renews"),
        help_text=_(
            "Each period then starts with the whole budget. The privacy loss of someone who stays in the data still adds up across periods."
        ),
        choices=CYCLES,
        initial=NEVER,
    )
    yearStartMonth = ChoiceField(
        label=_("The year starts in"),
        help_text=_("For quarters and years."),
        choices=[(str(number), name) for number, name in MONTHS.items()],
    )
    lifetimeBudget = EpsilonField(
        label=_("Lifetime budget"), help_text=_("A cap on the sum over all periods."), required=False
    )

    def clean(self) -> None:
        for name in "lifetimeBudget", "otherPeriods":
            if self.cleaned_data.get(name) and self.cleaned_data.get("renews") == NEVER:
                problem = _(
                    "This is only for a budget that renews. Empty it, or choose how the budget renews."
                )
                self.add_problem(name, problem)

    @property
    def policy(self) -> BudgetPolicy:
        values = self.cleaned_data
        cycle, month = cycle_named(values["renews"]), int(values["yearStartMonth"])
        return BudgetPolicy(values["epsilonBudget"], cycle, month, values["lifetimeBudget"])


class NewLedgerForm(ActionForm, DetailFields, PolicyFields):
    form_id = "new-ledger"
    template = "ledgers/details-form.html"
    creates_workspace = True
    title = _("New ledger")
    button = _("Create the ledger")
    field_order = ["name", "epsilonBudget", "epsilonSpent"]
    folds = [
        (_("Let the budget renew"), ["renews", "yearStartMonth", "lifetimeBudget", "otherPeriods"]),
        (_("Privacy unit and notes"), ["privacy_unit", "period", "notes"]),
    ]

    epsilonSpent = EpsilonField(
        label=_("ε already spent"),
        help_text=_("It becomes the opening balance, before all other entries."),
        required=False,
        allow_zero=True,
    )
    otherPeriods = EpsilonField(
        label=_("ε spent in other periods"),
        help_text=_(
            "Use this if you are continuing another ledger. It counts only in the sum over all periods."
        ),
        required=False,
        allow_zero=True,
    )

    confirmOverspend = ConfirmationField()

    def __init__(self, request: HttpRequest) -> None:
        self.usual_year_start = str(JAPANESE_YEAR_START if get_language() == "ja" else 1)
        super().__init__(request)
        self.fields["yearStartMonth"].initial = self.usual_year_start  # So that its fold stays closed.

    @property
    def back(self) -> str:
        return reverse("ledgers")

    @property
    def guesses_zone(self) -> bool:
        """The script may then offer the browser's own."""
        return not self.is_bound and not self.request.GET.get("timeZone")

    def initial_values(self) -> dict[str, str]:
        return {
            "timeZone": cookies.zone(self.request).key,
            "yearStartMonth": self.usual_year_start,
            **query_params(self.request, *OFFERED_SETTINGS),
        }

    def save(self) -> MessageRedirect:
        workspace, values = self.session.claim().workspace, self.cleaned_data
        grant = SettingsWriter.open(
            workspace, self.policy, self.details, values["otherPeriods"] or Fraction(0)
        )
        if values["epsilonSpent"]:
            label = gettext("Spent before this ledger")
            writer = EntryWriter(grant)
            record_with_consent(self, writer, partial(writer.record_opening, label, values["epsilonSpent"]))

        if self.request.GET.get("epsilonPerRelease"):  # The visitor was on the way to add a plan.
            plan = query_params(self.request, *PARAMETERS) | {"from": grant.ledger.fingerprint}
            message = _("Ledger created. Your plan is not in it yet: give it a label, and add it.")
            return MessageRedirect(reverse("add-plan") + query(plan), message)
        return MessageRedirect(reverse("ledger", args=[grant.ledger_id]), _("Ledger created."))


class DetailsForm(LedgerActionForm, DetailFields):
    form_id = "edit-ledger"
    template = "ledgers/details-form.html"
    title = _("Edit the details")
    edits = True

    def shown_values(self) -> dict[str, str]:
        return {field: getattr(self.ledger, name) for name, field in DETAIL_FIELDS.items()}

    def save(self) -> MessageRedirect:
        SettingsWriter(self.grant).change_details(self.details)
        return self.done(_("Details saved."))


class DeleteLedgerForm(LedgerActionForm):
    form_id = "delete-ledger"
    template = "ledgers/delete.html"
    title = _("Delete this ledger?")
    button = _("Delete")
    is_dangerous = True
    shown_labels = {
        "name": DETAIL_NAMES["name"],
        "released": _("Released ε"),
        "planned": _("Planned ε"),
        "history": _("Lines of history"),
    }

    def shown_values(self) -> dict[str, str]:
        return {
            "name": self.ledger.name,
            "released": exact_text(self.ledger.released),
            "planned": exact_text(self.ledger.planned),
            "history": str(self.ledger.history_lines),
        }

    def save(self) -> MessageRedirect:
        message = gettext("Deleted “%s”.") % self.ledger.name
        done = MessageRedirect(reverse("ledgers"), message, deleted=self.ledger.pk)
        SettingsWriter(self.grant).discard()
        return done
