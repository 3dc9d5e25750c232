"""An open invitation refers to the person whom its name meant, and a workspace keeps the name that it chose."""

from typing import Any

from django.db import migrations

from calculator.domain.text import plain

FORMER_OWNER = "Former owner"


def clear_the_former_owners_name(apps: Any, schema_editor: Any) -> None:
    """A rescue stored it in English, and their later ledgers copied it. Without a name, it is translated."""
    grants = apps.get_model("calculator", "Grant").objects
    for grant in grants.filter(kind="person", name=FORMER_OWNER, made_by=None):
        grants.filter(pk=grant.pk).update(name="")


def keep_chosen_names(apps: Any, schema_editor: Any) -> None:
    """Nobody else gave the name of a grant that nobody else made. The latest counts."""
    grants = apps.get_model("calculator", "Grant").objects
    workspaces = apps.get_model("calculator", "Workspace").objects
    own = grants.filter(kind="person", made_by=None).exclude(name="").exclude(workspace=None)
    for workspace, name in own.order_by("pk").values_list("workspace", "name"):
        workspaces.filter(pk=workspace).update(name=name)


def refer_to_people(apps: Any, schema_editor: Any) -> None:
    grants = apps.get_model("calculator", "Grant").objects
    for invitation in grants.filter(kind="invitation", ended_at=None).exclude(name=""):
        people = grants.filter(kind="person").exclude(workspace=None)
        former = people.filter(ledger=invitation.ledger_id, name=invitation.name).last()
        members = people.filter(ledger__owner=invitation.ledger.owner_id, ended_at=None)
        namesakes = {
            member.workspace_id for member in members if plain(member.name) == plain(invitation.name)
        }
        namesakes.discard(invitation.ledger.owner_id)
        if former:
            grants.filter(pk=invitation.pk).update(meant_for=former.workspace_id)
        elif len(namesakes) == 1:
            grants.filter(pk=invitation.pk).update(meant_for=namesakes.pop())


class Migration(migrations.Migration):
    dependencies = [("calculator", "0022_people_by_identity")]

    operations = [
        migrations.RunPython(clear_the_former_owners_name, migrations.RunPython.noop),
        migrations.RunPython(keep_chosen_names, migrations.RunPython.noop),
        migrations.RunPython(refer_to_people, migrations.RunPython.noop),
    ]
