"""Earlier releases kept an uploaded workbook's cells in other shapes. Its preview now asks for the file again."""

from typing import Any

from django.db import migrations


def forget_pending_workbooks(apps: Any, schema_editor: Any) -> None:
    apps.get_model("calculator", "Upload").objects.filter(is_workbook=True).exclude(data=b"").delete()


class Migration(migrations.Migration):
    dependencies = [("calculator", "0023_whom_invitations_are_for")]

    operations = [migrations.RunPython(forget_pending_workbooks, migrations.RunPython.noop)]
