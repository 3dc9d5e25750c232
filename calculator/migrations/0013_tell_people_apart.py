"""Two people of one name in a ledger get a number, and each token and link its maker from the history."""

import unicodedata
from typing import Any

from django.db import migrations


def plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def number_namesakes(apps: Any, _editor: Any) -> None:
    people = apps.get_model("calculator", "Grant").objects.filter(kind="person").exclude(name="")
    holders: dict[tuple[object, str], object] = {}
    for grant in list(people.order_by("pk")):
        person = grant.workspace_id or grant.pk  # Whoever has deleted everything has no workspace.
        name, number = grant.name, 1
        while (
            plain(name) in ("owner", "所有者")
            or holders.setdefault((grant.ledger_id, plain(name)), person) != person
        ):
            number += 1
            name = f"{grant.name[:190]} ({number})"
        if name != grant.name:
            people.filter(pk=grant.pk).update(name=name)


def find_makers(apps: Any, _editor: Any) -> None:
    grants = apps.get_model("calculator", "Grant").objects
    events = apps.get_model("calculator", "HistoryEvent").objects.filter(change="handed_over")
    for grant in list(grants.filter(kind__in=["token", "link"], ended_at=None)):
        # Only an owner makes them: the last to take over before then, or else the first owner.
        handover = (
            grant.made_at
            and events.filter(ledger=grant.ledger_id, at__lte=grant.made_at).order_by("number").last()
        )
        first_owner = grants.filter(ledger=grant.ledger_id, kind="person").order_by("pk").first()
        grants.filter(pk=grant.pk).update(made_by=handover.by_id if handover else first_owner.pk)


class Migration(migrations.Migration):
    dependencies = [("calculator", "0012_people")]

    operations = [migrations.RunPython(number_namesakes), migrations.RunPython(find_makers)]
