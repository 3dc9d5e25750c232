"""What a user does in an import's preview."""

from ..steps import Pipeline, make_token

HEAD = "date,label,epsilon,count,state"


def preview(ledger, *rows, head=HEAD, **answers):
    form = ledger.visitor.get(ledger.url + "import/")
    return form.submit("import", answers, file=("sheet.csv", "\n".join([head, *rows]).encode()))


def imported(ledger, *rows, **options):
    """Fails if the preview asks anything."""
    return preview(ledger, *rows, **options).submit("confirm-import")


def answer(page, changes=(), **named):
    form = "answers" if page.html.select("#answers") else "confirm-import"
    return page.submit(form, {"from": "", **dict(changes), **named})


def pick(page, text):
    """Answers the first open question."""
    labels = page.html.select_one("#questions fieldset").select("label")
    option = next(label.input for label in labels if label.text.strip().startswith(text))
    return answer(page, {option["name"]: option["value"]})


def outcomes(page):
    """Of the rows that are listed, by number."""
    return {
        int(row.select_one("select")["id"][4:]): row["class"][0]
        for row in page.html.select(".sheet tbody tr")
    }


def live_entries(ledger):
    """As rows of a sheet, without the voided ones."""
    if not hasattr(ledger, "pipeline"):
        ledger.pipeline = Pipeline(ledger.visitor, make_token(ledger))
    entries = [entry for entry in ledger.pipeline.entries() if entry["state"] != "voided"]
    return sorted(",".join(entry[name] or "" for name in HEAD.split(",")) for entry in entries)
