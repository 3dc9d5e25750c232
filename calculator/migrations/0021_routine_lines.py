from django.apps.registry import Apps
from django.db import migrations, models


def mark_routine_lines(apps: Apps, schema_editor: object) -> None:
    tokens = apps.get_model("calculator", "Grant").objects.filter(kind="token")
    lines = apps.get_model("calculator", "HistoryEvent").objects
    records = lines.filter(by__in=tokens, change__in=["planned", "released"])
    records.exclude(details__has_key="overspent").update(is_routine=True)


class Migration(migrations.Migration):
    dependencies = [("calculator", "0020_own_figures_and_link_scope")]

    operations = [
        migrations.AddField("historyevent", "is_routine", models.BooleanField(default=False)),
        migrations.AddIndex(
            "historyevent",
            models.Index(
                fields=["ledger", "at"], condition=models.Q(is_routine=False), name="notable_changes"
            ),
        ),
        migrations.RunPython(mark_routine_lines, migrations.RunPython.noop),
    ]
