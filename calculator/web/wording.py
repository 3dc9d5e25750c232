"""The domain's terms, names and refusals, in the user's language."""

from collections.abc import Iterable

from django.utils.translation import get_language, gettext, pgettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import Size, State
from calculator.domain.periods import Cycle
from calculator.domain.plan import Status
from calculator.domain.policy import BudgetPolicy
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend, Scope
from calculator.models import Grant, Ledger
from calculator.models.grant import Role
from calculator.web import figures
from calculator.web.dates import period_name

STATUSES = {
    Status.WITHIN: _("Within budget"),
    Status.EXHAUSTED: _("Budget used exactly"),
    Status.OVER: _("Over budget"),
}
STATE_NAMES = {State.RELEASED: _("Released"), State.PLANNED: _("Planned"), State.VOIDED: _("Voided")}
ACCESS = {False: _("can read"), True: _("can read and record")}
REPEATS = {
    Cycle.DAY: _("Daily"),
    Cycle.WEEK: _("Weekly"),
    Cycle.MONTH: _("Monthly"),
    Cycle.QUARTER: _("Quarterly"),
    Cycle.YEAR: _("Yearly"),
}
RENEWALS = {
    Cycle.DAY: _("renews each day"),
    Cycle.WEEK: _("renews each week"),
    Cycle.MONTH: _("renews each month"),
    Cycle.QUARTER: _("renews each quarter"),
    Cycle.YEAR: _("renews each year"),
}
DETAIL_NAMES = {
    "name": _("Name"),
    "privacy_unit": _("Privacy unit"),
    "period": _("Time covered"),
    "notes": _("Notes"),
    "time_zone": _("Time zone"),
}

MESSAGES = {
    Cause.REQUIRED: _("A value is required."),
    Cause.TOO_LONG: _("This is too long. Use at most %(limit)s characters."),
    Cause.CONTROL_CHARACTER: _(
        "This holds an invisible control character. Remove it, or type the text again."
    ),
    Cause.NOT_A_NUMBER: _("This is not a number. Type a decimal or a fraction, such as 0.25 or 1/3."),
    Cause.NOT_A_COUNT: _("This is not a number. Type a whole number, such as 4."),
    Cause.NOT_WHOLE: _("This is not a whole number. Type one such as 4."),
    Cause.AMBIGUOUS_NUMBER: _("This is ambiguous: %(one)s or %(other)s? Type one of the two."),
    Cause.MISPLACED_COMMA: _("This has a misplaced comma. Type the whole number without commas."),
    Cause.DIVISION_BY_ZERO: _("This is a division by zero. Change the number after the slash."),
    Cause.NEGATIVE: _("This cannot be negative. Remove the minus sign."),
    Cause.ZERO: _("This must be above 0."),
    Cause.TOO_LARGE: _("This is too large. The most allowed is %(limit)s."),
    Cause.TOO_SMALL: _("This is too small. The least allowed above 0 is %(limit)s."),
    Cause.NAME_IN_USE: _("Another scenario has this name. Choose a different name, or edit that scenario."),
    Cause.NAME_TAKEN: _(
        "In “%(ledger)s”, “%(name)s” already stands for a member, a former member or a token. Choose another name. To change a member’s access, or to let a former member back in, go to People."
    ),
    Cause.TOO_MANY_SCENARIOS: _("A browser can keep %(limit)s scenarios. Delete one to save another."),
    Cause.NOT_A_DATE: _("This is not a date from %(first)s to %(last)s. Type one such as 2026-04-01."),
    Cause.DATE_WITHOUT_YEAR: _("This date has no year. Type it with its year, such as 2026-04-01."),
    Cause.AMBIGUOUS_DATE: _("Day and month cannot be told apart. Type one of these: %(readings)s."),
    Cause.TOO_MANY_LEDGERS: _("A browser can keep %(limit)s ledgers. Export and delete one to make another."),
    Cause.TOO_MANY_ENTRIES: _(
        "A ledger holds at most %(limit)s entries. Continue in a new ledger that opens with this one’s total."
    ),
    Cause.TOO_MUCH_TEXT: _(
        "A ledger’s entries hold at most %(limit)s MB of text. Continue in a new ledger that opens with this one’s total."
    ),
    Cause.TOO_MANY_CHANGES: _(
        "A ledger’s history holds at most %(limit)s lines. Continue in a new ledger that opens with this one’s total."
    ),
    Cause.TOO_MANY_BUDGET_CHANGES: _("A ledger’s budget can be changed at most %(limit)s times."),
    Cause.TOO_MANY_GRANTS: _(
        "A ledger has at most %(limit)s people, invitations and tokens. Revoke one first."
    ),
    Cause.NEEDS_REASON: _("Give a reason for raising the budget, or for changing how it renews."),
    Cause.NEEDS_DATE: _("This ledger’s budget renews, so every entry needs a date."),
    Cause.FUTURE_DATE: _(
        "The date of this release, %(date)s, is in the future. Correct it, or confirm it with confirmFuture (--confirm-future)."
    ),
    Cause.PAST_DATE: _(
        "The date of this release, %(date)s, is long past, so it would count in a period that is over. Correct it, or confirm it with confirmPast (--confirm-past)."
    ),
    Cause.REMOVED: _(
        "The plan made with this idempotency key has been removed. To plan it again, use a new key."
    ),
    Cause.PERIOD_CLOSED: _(
        "The ledger is closed through %(closed)s, and this would change %(date)s. Nothing was changed. Only the ledger’s owner%(owner)s can reopen it."
    ),
    Cause.CLOSING_TOO_SOON: _("Only dates that are over can be closed. Give one before today."),
    Cause.PLANS_STILL_OPEN: _("Some plans still have these dates. Release, move or remove them first."),
    Cause.REOPENING_NEEDS_REASON: _("Give a reason for reopening dates that were closed."),
    Cause.CYCLE_IS_TAKEN: _(
        "The series already has an occurrence on %(date)s, and this one would be a second beside it. Choose another date, or move only this one."
    ),
    Cause.CYCLE_IS_FIXED: _("How the budget renews cannot be changed once the ledger has entries."),
    Cause.SERIES_ENDS_TOO_LATE: _("This series would run past the year %(last)s. Repeat it fewer times."),
    Cause.NOT_A_ZONE: _("This is not a time zone. Type one such as Asia/Tokyo or UTC."),
    Cause.DENOMINATOR_TOO_LONG: _(
        "The entries’ common denominator would pass %(limit)s digits. Use a decimal, rounded up, instead of a fraction."
    ),
    Cause.SAME_BUDGET: _("The budget already has this value. Enter a different one."),
    Cause.SAME_AMOUNT: _("The amount already has this value. Enter a different one."),
    Cause.CAN_ONLY_BE_LOWERED: _(
        "This budget does not renew, so the amount can only be lowered. To record more spending, add an entry."
    ),
    Cause.NOT_PLANNED: _("This is not a planned entry. It may already have been released or removed."),
    Cause.NOT_RELEASED: _("This is not a released entry. It may already have been voided."),
    Cause.NO_SUCH_PLAN: _(
        "No planned entry has this label and ε (in this period, where the budget renews). Nothing was recorded."
    ),
    Cause.EPSILON_DIFFERS: _(
        "This plan’s ε is %(epsilon)s, not the one sent. Check that the id is the right one."
    ),
    Cause.VOIDED: _(
        "The entry recorded with this idempotency key has been voided, and no longer counts. Do not publish; record again with a new key."
    ),
    Cause.MORE_THAN_PLANNED: _("That is more than this entry has planned. Release at most %(limit)s."),
    Cause.KEY_REUSED: _("This idempotency key was already used for a different request."),
    Cause.BODY_TOO_LARGE: _("The body is larger than %(limit)s bytes."),
    Cause.UNKNOWN_KEY: _("No saved work has this recovery key. Check it, and that it is your newest key."),
    Cause.NOTHING_LEFT: _("Nothing is left to split."),
    Cause.FIXED_TAKES_ALL: _(
        "The fixed rows take %(fixed)s, and there is only %(amount)s for all rows together. Lower a fixed ε."
    ),
    Cause.NO_WEIGHTED_ROW: _(
        "Every row is fixed, so %(rest)s would be left over. Add a row without a fixed ε, or split less."
    ),
    Cause.SHARE_TOO_FINE: _(
        "A share would be too small, too large or too long to be an entry. Use a rounder amount or simpler weights."
    ),
}


def explain(refusal: Refusal) -> str:
    details = {
        name: f"{value:,}" if isinstance(value, int) else value for name, value in refusal.details.items()
    }
    return str(MESSAGES[refusal.cause]) % details


def explain_overspend(overspend: Overspend, places: int) -> str:
    parts = [
        gettext("This would exceed %(limit)s by %(shortfall)s: it needs %(asked)s, and %(left)s is left.")
    ]
    if overspend.before.planned and overspend.left == overspend.before.remaining:
        parts.append(gettext("Planned entries hold %(planned)s of that budget."))
    if overspend.looks_like_float_noise:
        parts.append(
            gettext(
                "So small an excess looks like floating-point noise. Give ε as an exact fraction, such as 1/3 for 0.33333333333333337."
            )
        )
    parts.append(gettext("Nothing was changed."))
    if overspend.other:
        parts.append("%(other)s")
    return sentences(parts) % {
        "limit": _limit_of(overspend),
        "shortfall": figures.spent(overspend.shortfall, places),
        "asked": figures.spent(overspend.asked, places),
        "left": figures.left(overspend.left, places),
        "planned": figures.spent(overspend.before.planned, places),
        "other": _other_limit(overspend, places),
    }


def overspend_consent(overspend: Overspend, places: int) -> str:
    """The label of the tick that records it all the same."""
    text = gettext(
        "This release has already happened. Record it, although it exceeds %(limit)s by %(shortfall)s."
    )
    words = {"limit": _limit_of(overspend), "shortfall": figures.spent(overspend.shortfall, places)}
    return sentences([text % words, _other_limit(overspend, places)])


def _limit_of(overspend: Overspend) -> str:
    return limit_name(overspend.scope, overspend.policy)


def limit_name(scope: Scope, policy: BudgetPolicy) -> str:
    if scope:
        return gettext("the budget for %s") % period_name(scope)
    return gettext("the lifetime budget") if policy.cycle else gettext("the budget")


def _other_limit(overspend: Overspend, places: int) -> str:
    if not overspend.other:
        return ""
    scope, remaining = overspend.other
    if remaining < 0:
        words = {"limit": limit_name(scope, overspend.policy), "shortfall": figures.spent(-remaining, places)}
        return gettext("It would also exceed %(limit)s, by %(shortfall)s.") % words
    words = {"limit": limit_name(scope, overspend.policy), "left": figures.left(remaining, places)}
    return gettext("It would leave %(left)s of %(limit)s.") % words


def nearly_full(size: Size) -> str:
    text = gettext(
        "This ledger is %(percent)s percent full. Continue in a new ledger that opens with this one’s total."
    )
    return text % {"percent": size.percent_full}


def located(place: object, problem: object) -> str:
    return gettext("%(place)s: %(problem)s") % {"place": place, "problem": problem}


def sentences(texts: Iterable[object]) -> str:
    """Empty ones are left out."""
    space = "" if get_language() == "ja" else " "
    return space.join(str(text) for text in texts if text)


def listed(items: Iterable[object]) -> str:
    return pgettext("between the items of a list", ", ").join(map(str, items))


_GRANTS = {
    Grant.Kind.PERSON: _("%(name)s"),
    Grant.Kind.INVITATION: _("invitation for %(name)s"),
    Grant.Kind.TOKEN: _("token “%(name)s”"),
    Grant.Kind.RESCUE: _("the operator’s link for a new owner"),
    Grant.Kind.LINK: _("read-only link"),
}


def grant_name(kind: str, name: str) -> str:
    """Of anyone but the owner. With its kind, so that a token cannot pass for a person."""
    if kind == Grant.Kind.INVITATION and not name:
        return gettext("invitation without a name")
    if kind == Grant.Kind.PERSON and not name:
        return gettext("Former owner")
    return str(_GRANTS[Grant.Kind(kind)]) % {"name": name}


def name_of(grant: Grant) -> str:
    if not grant.name and grant.role is Role.OWNER:
        return gettext("Owner")
    return grant_name(grant.kind, grant.name)


def access_name(grant: Grant) -> str:
    if grant.kind == Grant.Kind.RESCUE:
        return gettext("becomes the owner")
    return str(ACCESS[grant.can_record])


class _GrantNames(dict[int | None, str]):
    """Read as they are asked for, with their neighbours, since every replaced token leaves a grant behind."""

    NEIGHBOURS = 20

    def __init__(self, ledger: Ledger) -> None:
        super().__init__({None: ""})
        self.ledger = ledger

    def learn(self, grants: Iterable[Grant]) -> None:
        for grant in grants:
            grant.ledger = self.ledger  # Or each would read it again.
            self[grant.pk] = name_of(grant)

    def __missing__(self, pk: int) -> str:
        self.learn(self.ledger.grants.filter(pk__range=(pk - self.NEIGHBOURS, pk + self.NEIGHBOURS)))
        return self.setdefault(pk, "")


def names_in(ledger: Ledger, already_read: Iterable[Grant] = ()) -> dict[int | None, str]:
    """By grant. Release 0.1.0 stored no names."""
    names = _GrantNames(ledger)
    names.learn(already_read)
    return names
