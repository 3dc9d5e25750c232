"""All that a workspace holds, moved or deleted as a whole. The caller holds the workspaces' locks."""

from django.db.models import Q

from calculator.domain import limits
from calculator.models.ledger import Ledger
from calculator.models.storage import erase_deleted_text
from calculator.models.workspace import Workspace
from calculator.models.writers.access import AccessWriter


def discard(workspace: Workspace) -> None:
    """Other people's ledgers stay, with this person's name in their history."""
    _lock_ledgers(workspace)
    for membership in workspace.grants.active().exclude(ledger__owner=workspace).select_related("ledger"):
        AccessWriter(membership).leave()
    workspace.delete()
    erase_deleted_text()


def move(giver: Workspace, keeper: Workspace) -> None:
    """Moves the work whatever the limits, as a recovery must lose nothing. The giver's key and browsers end."""
    _lock_ledgers(giver)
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
            AccessWriter(min(grant, twin, key=lambda each: each.role)).leave()
    giver.grants.update(workspace=keeper)
    giver.ledgers.update(owner=keeper)
    giver.delete()


def _lock_ledgers(workspace: Workspace) -> None:
    held = Q(pk__in=workspace.grants.active().values("ledger"))
    list(Ledger.objects.select_for_update().filter(held).order_by("pk").values("pk"))


def _unused_name(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        suffix = f" ({number})"
        candidate = name[: limits.NAME_CHARACTERS - len(suffix)] + suffix
    return candidate
