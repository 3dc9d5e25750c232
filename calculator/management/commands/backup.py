from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection

from epsbudget.data_folder import DATABASE_FILE, back_up


class Command(BaseCommand):
    help = "Copy the SQLite database and the secret key into a new folder, which works as a data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(
                "this command copies only SQLite; for PostgreSQL, use pg_dump and keep the secret key with the dump"
            )
        if not (settings.DATA_DIR / DATABASE_FILE).exists():
            raise CommandError(f"there is no database in {settings.DATA_DIR}; check EPSBUDGET_DATA_DIR")
        try:
            back_up(folder, settings.SECRET_KEY)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"cannot back up to {folder}: {error}") from error
        self.stdout.write(f"Backed up to {folder}")
