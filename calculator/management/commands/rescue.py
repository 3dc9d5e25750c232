from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from django.urls import reverse

from calculator.models import JoiningWriter, Ledger, keys


class Command(BaseCommand):
    help = "Print a link that makes whoever accepts it the owner of these ledgers. It works once, within seven days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "ids", nargs="+", type=UUID, metavar="ID", help="a ledger's id, from `epsbudget ledgers`"
        )

    def handle(self, *args: Any, ids: list[UUID], **options: Any) -> None:
        secret = keys.new_token()
        with transaction.atomic():
            ledgers = list(Ledger.objects.select_for_update().filter(pk__in=ids).order_by("pk"))
            unknown = set(ids) - {ledger.pk for ledger in ledgers}
            if unknown:
                raise CommandError(f"there is no ledger {', '.join(map(str, unknown))}; nothing was changed")
            for ledger in ledgers:
                JoiningWriter.offer_rescue(ledger, secret)

        if not settings.PUBLIC_ORIGIN:
            self.stderr.write(
                "EPSBUDGET_URL is not set, so the link uses the default address. Change it if your server has another."
            )
        origin = settings.PUBLIC_ORIGIN or "http://127.0.0.1:8000"
        self.stdout.write(f"{origin}{reverse('accept-invitation')}?key={secret}")
