from ..steps import add_entry, make_link, new_ledger


def test_the_link_shows_the_whole_report_until_it_is_revoked(visitor, stranger):
    ledger = new_ledger(visitor, privacy_unit="Household")
    add_entry(ledger, "0.2").follow("Void").submit("void-entry", reason="Entered twice")
    add_entry(ledger, "0.1", state="planned", label="Dropped").follow("Remove").submit("remove-entry")
    ledger.follow("Change the budget").submit("change-budget", epsilonBudget="2", reason="Review")
    assert stranger.get("/en/report/").status == 404
    link = make_link(add_entry(ledger, "0.5"))

    report = stranger.get(link)
    assert report.figures["remainingEpsilon"] == "1.5"
    assert all(
        part in report.text() for part in ("Household", "Entered twice", "1 → 2", "private enough", "UTC")
    )
    assert "Removed plan no. 2, “Dropped”" in report.text(".history")
    assert report.text(".history data") == "1 0.8 1 0.9 1 2 1.5 1.5"
    assert report.follow("日本語").figures == report.figures
    assert not report.html.select("form")
    assert ledger.url[-37:-1].encode() not in report.content
    assert "noindex" in report.headers["X-Robots-Tag"]
    assert report.headers["Referrer-Policy"] == "no-referrer"
    assert "no-store" in report.headers["Cache-Control"]

    visitor.get(ledger.url).follow("Sharing").follow("Revoke").submit("revoke")
    assert stranger.get(link).status == 404


def test_a_report_lists_every_entry_across_batches(visitor, monkeypatch):
    monkeypatch.setattr("calculator.ledgers.views.reports.ROWS_AT_A_TIME", 2)
    ledger = new_ledger(visitor, name="<!--entries-->")
    report = add_entry(ledger, "0.1", state="planned", label="A", repeats="day", times=5).follow("Report")
    assert report.text(".entries th > b") == "1. A 2. A 3. A 4. A 5. A"


def test_a_report_covers_all_periods_or_one(visitor, stranger):
    ledger = new_ledger(visitor, renews="month")
    for epsilon, day, category in (
        ("0.5", "2026-03-31", "A"),
        ("0.25", "2026-04-01", "B"),
        ("0.125", "2026-04-30", "B"),
    ):
        add_entry(ledger, epsilon, date=day, category=category)
    whole = stranger.get(make_link(visitor.get(ledger.url, period="all")))
    assert whole.text("#periods tbody") == "Mar 2026 1 0.5 0 0.5 Apr 2026 1 0.375 0 0.625"
    april = whole.follow("Apr 2026")
    assert (april.figures["releasedEpsilon"], april.figures["lifetimeEpsilon"]) == ("0.375", "0.875")
    assert april.text("#subtotals tbody") == "B 0.375 0 0.375"
    assert "31 Mar" not in april.text(".entries, .history")
    assert april.follow("Report on all").text("#periods") == whole.text("#periods")


def test_a_periods_report_says_where_its_plans_went_and_a_range_has_its_own_verdict(visitor):
    ledger = new_ledger(visitor, renews="month")
    add_entry(ledger, "0.6", state="planned", date="2025-11-10").follow("Edit").submit(
        "edit-entry", date="2026-02-10"
    )
    add_entry(ledger, "0.1", state="planned", label="Unrelated", date="2026-06-01", repeats="day", times=3)
    report = visitor.get(ledger.url + "report/", since="2025-11-01", until="2025-11-30")
    assert report.figures["periodStart"] == "2025-11-01"
    assert "to another period: “Counts” (0.6 × 1, 10 Nov 2025). 1 Nov 2025" in report.text(".history")
    assert "Unrelated" not in report.text()


def test_a_years_report_has_its_own_verdict_and_no_other_years_warnings(visitor, clock):
    clock("2025-06-01T12:00Z")
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4", lifetimeBudget="1.5")
    add_entry(ledger, "0.6")
    clock("2026-06-01T12:00Z")
    add_entry(ledger, "0.1", state="planned", label="Missed", date="2026-05-01")
    add_entry(ledger, "1.2").submit("add-entry", confirmOverspend="on")

    report = visitor.get(ledger.url + "report/", date="2025-12-31")
    assert report.text("h1") == "Census · FY2025"
    assert (report.figures["status"], report.figures["remainingEpsilon"]) == ("within", "0.4")
    assert "Missed" not in report.text()
    assert "Over budget" not in report.text()
    assert "1.9 Lifetime budget 1.5 Over by 0.4" in report.text("#lifetime")
    assert report.follow("Back to the ledger").figures["periodStart"] == "2025-04-01"

    next_year = visitor.get(ledger.url + "report/", date="2026-04-01")
    assert (next_year.figures["remainingEpsilon"], next_year.figures["runsOutOn"]) == ("-0.3", "2026-05-01")
    assert "Missed" in next_year.text("#due")
