from ..steps import add_entry, new_ledger, upload


def test_the_link_shows_the_whole_report_until_it_is_revoked(visitor, stranger):
    ledger = new_ledger(visitor, privacy_unit="Household")
    add_entry(ledger, "0.2").follow("Void").submit("void-entry", reason="Entered twice")
    ledger.follow("Change the budget").submit("change-budget", epsilonBudget="2")
    assert stranger.get("/en/report/").status == 404
    link = add_entry(ledger, "0.5").submit("new-share-link").text("#secret").removeprefix("http://localhost")

    report = stranger.get(link)
    assert report.figures["remainingEpsilon"] == "1.5"
    assert all(
        part in report.text() for part in ("Household", "Entered twice", "1 → 2", "Assumptions", "UTC")
    )
    assert report.follow("日本語").figures == report.figures
    assert not report.html.select("form")
    assert ledger.url[-37:-1].encode() not in report.content
    assert "noindex" in report.headers["X-Robots-Tag"]
    assert report.headers["Referrer-Policy"] == "no-referrer"
    assert "no-store" in report.headers["Cache-Control"]

    visitor.get(ledger.url).submit("revoke-share-link")
    assert stranger.get(link).status == 404


def test_reloading_the_page_of_a_secret_does_not_replace_it(visitor, stranger):
    ledger = new_ledger(visitor)
    link = ledger.submit("new-share-link").text("#secret").removeprefix("http://localhost")
    assert "nothing was changed" in ledger.submit("new-share-link").errors
    assert stranger.get(link).status == 200


def test_a_report_lists_every_entry_across_batches(visitor, monkeypatch):
    monkeypatch.setattr("calculator.views.sharing.ROWS_PER_BATCH", 2)
    ledger = new_ledger(visitor, name="<!--rows-->")
    report = upload(ledger, "epsilon\n" + "0.1\n" * 5).submit("confirm-import").follow("Report")
    assert report.text(".entries td:last-child") == "0.9 0.8 0.7 0.6 0.5"
