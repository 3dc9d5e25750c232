"""What becomes of a file that awaited confirmation during an upgrade."""

from importlib import import_module

from django.apps import apps

from ..imports.books import workbook
from ..steps import new_ledger, upload


def test_only_a_pending_workbook_is_asked_for_again(visitor):
    ledger = new_ledger(visitor, "9")
    confirmed = upload(ledger, workbook(Log=[["label", "ε"], ["Counts", 1]]))
    confirmed.submit("confirm-import")
    pending = upload(ledger, workbook(Log=[["label", "ε"], ["Means", 2]]))
    text = upload(ledger, "label,ε\nMedians,3")

    import_module("calculator.migrations.0024_forget_pending_workbooks").forget_pending_workbooks(apps, None)

    assert "upload it again" in visitor.get(pending.url).text("[role=status]")
    assert "already been imported" in visitor.get(confirmed.url).text("[role=status]")
    assert visitor.get(text.url).html.select("#confirm-import")
