"""One link may invite to several ledgers, and a token or link knows who made it."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("calculator", "0011_fold_labels")]

    operations = [
        migrations.AlterField(
            "Grant", "secret_hash", models.CharField(max_length=64, db_index=True, null=True)
        ),
        migrations.AddField(
            "Grant",
            "made_by",
            models.ForeignKey(
                "calculator.Grant",
                models.DO_NOTHING,
                null=True,
                related_name="+",
                db_index=False,
                db_constraint=False,
            ),
        ),
    ]
