from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calculator", "0018_series_rules"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledger",
            name="closed_through",
            field=models.DateField(null=True),
        ),
        migrations.AddIndex(
            model_name="historyevent",
            index=models.Index(
                condition=models.Q(("change", "closed")), fields=["ledger", "change"], name="closings"
            ),
        ),
    ]
