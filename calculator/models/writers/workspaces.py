"""All that a workspace holds, moved or deleted as a whole. The caller holds the workspaces' locks."""

from django.db import transaction

from calculator.domain import limits
from calculator.models.deletion import delete_ledgers
from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace
from calculator.models.writers.ending import leaving


def discard(workspace: Workspace) -> None:
    """Other people's ledgers stay, with this person's name in their history."""
    lock_ledgers(workspace)
    for membership in workspace.grants.active().exclude(ledger__owner=workspace).select_related("ledger"):
        leaving(membership).carry_out()
    delete_ledgers(workspace.ledgers.all())
    workspace.delete()


def move(giver: Workspace, keeper: Workspace) -> None:
    """Moves the work whatever the limits, as a recovery must lose nothing. The giver's key and browsers end."""
    lock_ledgers(giver)
    kept = set(keeper.scenarios.values_list("name", flat=True))
    taken = kept | set(giver.scenarios.values_list("name", flat=True))
    for scenario in giver.scenarios.filter(name__in=kept):
        scenario.name = _unused_name(scenario.name, taken)
        taken.add(scenario.name)
        scenario.save(update_fields=["name"])
    giver.scenarios.update(workspace=keeper)

    for grant in giver.grants.active().select_related("ledger"):
        twin = keeper.grants.active().filter(ledger=grant.ledger).first()
        if twin:
            twin.ledger = grant.ledger
            leaving(min(grant, twin, key=lambda each: each.role)).carry_out()
    giver.grants.update(workspace=keeper)
    giver.invitations.update(meant_for=keeper)
    giver.ledgers.update(owner=keeper)
    giver.deletion_notices.update(workspace=keeper)
    giver.delete()


def lock_ledgers(workspace: Workspace) -> None:
    """Also those that it has left, as its ended grants are about to change too."""
    ledgers = Ledger.objects.filter(pk__in=workspace.grants.values("ledger")).order_by("pk")
    while True:
        with transaction.atomic():
            locked = set(ledgers.select_for_update().values_list("pk", flat=True))
            if locked.issuperset(ledgers.values_list("pk", flat=True)):
                return
            # An owner added it to another ledger while this waited. Let go, to take them all in order.
            transaction.set_rollback(True)


def _unused_name(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        suffix = f" ({number})"
        candidate = name[: limits.NAME_CHARACTERS - len(suffix)] + suffix
    return candidate
