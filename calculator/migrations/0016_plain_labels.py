"""Labels are searched, and plans found, in any spacing and with any look-alike marks."""

from typing import Any

from django.db import migrations, models

from calculator.domain.text import plain

BATCH = 5_000


def refold(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("calculator", "LedgerEntry")
    statement = f"UPDATE {model._meta.db_table} SET folded_label = %s WHERE id = %s"
    labels = model.objects.order_by("pk").values_list("pk", "label", "folded_label")
    rows = list(labels[:BATCH])
    while rows:
        changed = [(plain(label), pk) for pk, label, folded in rows if plain(label) != folded]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(statement, changed)
        rows = list(labels.filter(pk__gt=rows[-1][0])[:BATCH])


class Migration(migrations.Migration):
    dependencies = [("calculator", "0015_sent_forms_act_once")]

    operations = [
        migrations.RemoveIndex("LedgerEntry", "plans_by_label"),
        migrations.RunPython(refold, migrations.RunPython.noop),
        migrations.AddIndex(
            "LedgerEntry",
            models.Index(
                fields=["ledger", "folded_label", "epsilon", "sort_date", "number"],
                condition=models.Q(state="planned"),
                name="plans_by_label",
            ),
        ),
    ]
