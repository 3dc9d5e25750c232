from typing import Any

from django.core.management import BaseCommand
from django.db.models import Count, OuterRef, Subquery

from calculator.models import Grant, Ledger

COLUMNS = "id", "name", "owner", "owner_last_seen", "members", "entries"


class Command(BaseCommand):
    help = "List every ledger, with its owner, as tab-separated lines."

    def handle(self, *args: Any, **options: Any) -> None:
        people = Grant.objects.active().filter(ledger=OuterRef("pk"), kind=Grant.Kind.PERSON)
        ledgers = Ledger.objects.select_related("owner").annotate(
            owner_name=Subquery(people.filter(workspace=OuterRef("owner")).values("name")[:1]),
            people=Subquery(people.order_by().values("ledger").annotate(all=Count("pk")).values("all")),
        )
        self.stdout.write("\t".join(COLUMNS))
        for ledger in ledgers.order_by("owner__last_seen", "owner", "created_at"):
            assert ledger.owner  # Only a deleted ledger has none.
            members = ledger.people - 1  # Besides the owner.
            cells = [
                ledger.pk,
                printable(ledger.name),
                printable(ledger.owner_name or "-"),
                ledger.owner.last_seen,
                members,
                ledger.entry_count,
            ]
            self.stdout.write("\t".join(map(str, cells)))


def printable(text: str) -> str:
    """Users choose these names, so a tab, an escape sequence or a change of direction is spelled out."""
    characters = []
    for character in text:
        if character.isprintable() or character == "\N{IDEOGRAPHIC SPACE}":
            characters.append(character)
        else:
            characters.append(character.encode("unicode_escape").decode())
    return "".join(characters)
