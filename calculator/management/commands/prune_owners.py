from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from calculator.models import Browser, Owner, Upload
from calculator.models.owner import today
from calculator.models.writers import workspaces


class Command(BaseCommand):
    help = "List the owners unseen for a time. With --delete, also remove them and all that they saved."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--unseen-days", type=int, required=True, metavar="DAYS")
        parser.add_argument("--delete", action="store_true")

    def handle(self, *args: Any, unseen_days: int, delete: bool, **options: Any) -> None:
        if not 1 <= unseen_days <= 36_500:
            raise CommandError("--unseen-days must be from 1 to 36500")
        unseen = Owner.objects.filter(last_seen__lt=today() - timedelta(unseen_days))
        owners = list(unseen.order_by("last_seen"))
        for owner in owners:
            held = f"{owner.scenarios.count()} scenarios, {owner.ledgers.count()} ledgers"
            self.stdout.write(f"{owner.pk}  last seen {owner.last_seen}  {held}")
        if not delete:
            self.stdout.write(f"{len(owners)} owners listed, none deleted. Add --delete to remove them.")
            return
        deleted = 0
        for owner in owners:
            with transaction.atomic():
                Owner.lock(owner)
                # Asking again spares anyone who came back while the list was printed.
                if unseen.filter(pk=owner.pk).exists():
                    workspaces.discard(owner)
                    deleted += 1
        Upload.objects.filter(Upload.is_stale()).delete()
        Browser.objects.exclude(pk__in=Browser.live()).delete()
        self.stdout.write(f"{deleted} owners deleted.")
