"""`python -m tests.releases.load ROWS.json` fills the configured database as release 0.1.0 would have left it."""

import json
import os
import sys
from datetime import timedelta
from pathlib import Path

import django
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    settings.INSTALLED_APPS.append("django.contrib.sessions")
    django.setup()
    apps = (
        MigrationExecutor(connection)
        .migrate([("calculator", "0001_initial"), ("sessions", "0001_initial")])
        .apps
    )
    # As if the upgrade followed at once, so that no session or upload has expired.
    fresh = {
        "sessions.session": {"expire_date": timezone.now() + timedelta(400)},
        "calculator.upload": {"created_at": timezone.now()},
    }
    with transaction.atomic():
        for row in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")):
            model = apps.get_model(row["model"])
            fields = {model._meta.get_field(name): value for name, value in row["fields"].items()}
            values = {field.attname: field.to_python(value) for field, value in fields.items()}
            key = {} if isinstance(row["pk"], int) else {"pk": row["pk"]}
            model.objects.create(**key, **values | fresh.get(row["model"], {}))
