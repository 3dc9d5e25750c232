"""`python -m tests.releases.load VERSION` fills the configured database as that release left it.

It uses only the models of the release's own migrations, so today's may have other names and tables.
"""

import os
import sys

import django
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from .samples import Sample

LAST_MIGRATIONS = {
    "0.1.0": {"calculator": "0001_initial", "sessions": "0001_initial"},
    "0.2.0": {"calculator": "0004_drop_replaced"},
    "0.3.0": {"calculator": "0014_deleting"},
}


def insert(model, row):
    values = {"pk": row["pk"]}
    for name, value in row["fields"].items():
        field = model._meta.get_field(name)
        values[field.attname] = field.to_python(value)
    model.objects.create(**values)


def load(version):
    migrations = LAST_MIGRATIONS[version]
    if "sessions" in migrations:
        settings.INSTALLED_APPS.append("django.contrib.sessions")
    django.setup()
    apps = MigrationExecutor(connection).migrate(list(migrations.items())).apps
    with transaction.atomic(), connection.cursor() as cursor:
        for row in Sample(version).read("rows.json"):
            insert(apps.get_model(row["model"]), row)
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    load(sys.argv[1])
