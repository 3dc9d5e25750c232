from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from calculator.models import BrowserSession, Upload, Workspace
from calculator.models.deletion import erase_deleted_ledgers
from calculator.models.owner import today
from calculator.models.writers import workspaces


class Command(BaseCommand):
    help = "List the owners whose saved work has not been used for a long time, and optionally delete it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--unseen-days",
            type=int,
            required=True,
            metavar="DAYS",
            help="list those unseen for longer than this",
        )
        parser.add_argument("--delete", action="store_true", help="delete them and all that they saved")

    def handle(self, *args: Any, unseen_days: int, delete: bool, **options: Any) -> None:
        if not 1 <= unseen_days <= 36_500:
            raise CommandError("--unseen-days must be from 1 to 36500")
        unseen = Workspace.objects.filter(last_seen__lt=today() - timedelta(unseen_days))
        listed = list(unseen.order_by("last_seen"))
        for workspace in listed:
            held = f"{workspace.scenarios.count()} scenarios, {workspace.ledgers.count()} ledgers"
            self.stdout.write(f"{workspace.pk}  last seen {workspace.last_seen}  {held}")
        if not delete:
            self.stdout.write(f"{len(listed)} owners listed, none deleted. Add --delete to remove them.")
            return
        deleted = 0
        for workspace in listed:
            with transaction.atomic():
                Workspace.lock(workspace)
                workspaces.lock_ledgers(workspace)
                # Asking again spares anyone who came back while the list was printed.
                if unseen.filter(pk=workspace.pk).exists():
                    workspaces.discard(workspace)
                    deleted += 1
        erase_deleted_ledgers()
        Upload.objects.filter(Upload.is_stale()).delete()
        BrowserSession.objects.exclude(pk__in=BrowserSession.live()).delete()
        self.stdout.write(f"{deleted} owners deleted.")
