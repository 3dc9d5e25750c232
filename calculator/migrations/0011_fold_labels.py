"""Makes the entries that are already stored searchable in any case and width."""

from typing import Any

from django.db import migrations

from calculator.domain.text import fold

BATCH = 5_000


def fill(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("calculator", "LedgerEntry")
    statement = f"UPDATE {model._meta.db_table} SET folded_label = %s WHERE id = %s"
    labels = model.objects.order_by("pk").values_list("pk", "label")
    rows = list(labels[:BATCH])
    while rows:
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(statement, [(fold(label), pk) for pk, label in rows])
        rows = list(labels.filter(pk__gt=rows[-1][0])[:BATCH])


class Migration(migrations.Migration):
    dependencies = [("calculator", "0010_search_and_grants")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
