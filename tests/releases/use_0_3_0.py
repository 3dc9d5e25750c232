"""What was done for the sample of 0.3.0, on commit 99a7972."""

from urllib.parse import urlsplit

from ..steps import (
    Pipeline,
    act,
    add_entry,
    invite,
    make_link,
    make_recovery_key,
    make_token,
    new_ledger,
    recover,
    save_scenario,
    upload,
)

FIRST_SHEET = """date,label,epsilon,count,state
2026-02-01,Counts,0.1,1,released
2026-03-01,Counts,0.1,1,released
2026-06-01,Means,0.5,1,planned
2026-09-01,4〜6月期,1/3,1,planned
2026-12-15,Tables,0.1,4,planned
"""
UPDATED_SHEET = """date,label,epsilon,count,state
2026-02-01,Counts,0.1,1,released
2026-03-01,Counts,0.1,1,released
2026-06-01,Means,0.5,1,released
2026-10-01,4〜6月期,1/3,1,planned
2026-12-15,Tables,0.1,4,planned
2027-01-15,Medians,0.2,1,planned
"""
CARRYING_SHEET = "label,epsilon\nCounts,0.5\nε spent in other periods,3\n"
UNCONFIRMED_SHEET = "date,label,epsilon\n2026-06-01,Imported,0.07\n"


def path_of(link):
    parts = urlsplit(link.strip())
    return f"{parts.path}?{parts.query}"


def id_of(ledger):
    return ledger.url.split("/")[3]


def link_beside(page, rows, name, ending):
    """The address of a link in the row that has this name."""
    (row,) = [row for row in page.html.select(rows) if name in row.text]
    return row.select_one(f"a[href$='{ending}']")["href"]


def offer(ledger, name):
    access = ledger.visitor.get(ledger.url + "access/")
    ledger.visitor.get(link_beside(access, "#grants tr", name, "/offer/")).submit(
        "offer-ledger", name="Founder"
    )


def renewing_ledger(owner):
    """Entry 1, and budgets of 5 up to FY2026, 2 in FY2027 and 8 from FY2028."""
    ledger = new_ledger(
        owner,
        "5",
        "家計調査",
        renews="year",
        yearStartMonth="4",
        lifetimeBudget="30",
        otherPeriods="1.5",
        timeZone="Asia/Tokyo",
        privacy_unit="世帯",
        notes="Kept for years",
    )
    add_entry(ledger, "1/3", label="Last year", date="2025-10-01", category="Homes", note="Ünïcode\nnote")
    act(ledger, "budget/", "change-budget", epsilonBudget="2", holdsFrom="2027-04-01", reason="A lean year")
    act(ledger, "budget/", "change-budget", epsilonBudget="8", holdsFrom="2028-04-01", reason="New policy")
    return ledger


def plan_series(ledger):
    """Entries 2 to 42."""

    def plan(label, epsilon, date, repeats, times, count=1, **more):
        page = add_entry(
            ledger, epsilon, count, "planned", label, date=date, repeats=repeats, times=times, **more
        )
        assert not page.errors

    plan("On the 25th", "0.01", "2026-07-25", "month", 12)  # 2 to 13
    plan("Month ends", "0.02", "2026-09-30", "month", 6, monthEnd="on")  # 14 to 19
    plan("From 31 January", "0.03", "2027-01-31", "month", 4)  # 20 to 23

    plan("Moved", "0.04", "2026-11-25", "month", 6)  # 24 to 29
    edit = ledger.visitor.get(ledger.url + "entries/26/edit/")
    edit.submit("edit-entry", date="2027-02-01", scope="later").submit("edit-entry")

    plan("Weekly", "0.05", "2026-06-17", "week", 4)  # 30 to 33

    plan("Partly released", "0.1", "2026-05-10", "month", 4, count=2)  # 34 to 37
    act(ledger, "entries/34/release/", "release-entry", count=2, date="2026-05-12")
    act(ledger, "entries/35/release/", "release-entry", count=1, date="2026-06-10")  # 38

    plan("Quarterly", "0.06", "2026-06-01", "quarter", 4)  # 39 to 42
    act(ledger, "entries/40/remove/", "remove-entry")
    act(ledger, "entries/41/edit/", "edit-entry", date="2026-12-10")


def split_next_year(ledger):
    """Entries 43 and 44."""
    rows = {"form-0-label": "Share of two", "form-0-count": "2", "form-1-label": "Share of one"}
    form = ledger.visitor.get(ledger.url + "split/", date="2027-04-01")
    assert not form.submit("split", rows, amount="0.6").submit("add-split").errors


def add_people(ledger, analyst, reader, leaver, lost):
    """Entries 45 to 47. Gives the new link of the one who lost their browser."""
    owner = ledger.visitor
    add_entry(invite(ledger, analyst, name="Analyst"), "0.25", label="By the analyst", category="People")
    invite(ledger, reader, "read", "Reader")
    add_entry(invite(ledger, leaver, name="Leaver"), "0.05", label="By the leaver", category="People")
    add_entry(invite(ledger, lost, name="佐藤"), "0.15", label="By Sato")

    people = owner.get("/en/people/")
    owner.get(link_beside(people, "#people tr", "Leaver", "/remove/")).submit("remove-person")
    new_link = owner.get(link_beside(people, "#people tr", "佐藤", "/link/")).submit("new-person-link")
    return path_of(new_link.text("#secret"))


def run_pipeline(ledger):
    """Entries 48 to 50, and the release of 30."""

    def send(token, key, body, path=""):
        answer = Pipeline(ledger.visitor, token).post(body, key, path)
        assert answer.status == 201
        return {"key": key, "body": body, "path": path, "answer": answer.json}

    replaced = make_token(ledger, name="Nightly")
    requests = [send(replaced, "draw-1", {"label": "Old token", "epsilon": "0.01"})]
    token = make_token(ledger, name="Nightly")
    requests.append(send(token, "draw-2", {"label": "New token", "epsilon": "0.02", "note": "Second draw"}))
    requests.append(send(token, "draw-3", {"count": 1, "epsilon": "0.05"}, "/30/release"))
    voided = send(token, "draw-4", {"label": "Failed run", "epsilon": "0.3"})
    act(ledger, "entries/50/void/", "void-entry", reason="Never published")
    return {"token": token, "replacedToken": replaced, "requests": requests, "voidedRequest": voided}


def send_a_form(ledger):
    """Entry 51."""
    page = ledger.visitor.get(ledger.url)
    values = page.fields("add-entry") | {"label": "Sent once", "epsilon": "0.07", "state": "released"}
    assert not ledger.visitor.post(ledger.url, values).errors
    return {"url": ledger.url, "values": values}


def import_sheets(owner):
    updated = new_ledger(owner, "2", "From a sheet", renews="year", yearStartMonth="1")
    carrying = new_ledger(owner, "4", "Carried over")
    for ledger, sheet in (updated, FIRST_SHEET), (updated, UPDATED_SHEET), (carrying, CARRYING_SHEET):
        form = owner.get(ledger.url + "import/")
        preview = form.submit("import", file=("register.csv", sheet.encode()), held="update")
        done = preview.submit("confirm-import")
        assert "/import/" not in done.url, done.text()
    return updated, carrying


def hand_over(former_owner, owner):
    ledger = new_ledger(former_owner, "1", "Handed over")
    add_entry(ledger, "0.2", label="By the founder")
    token = make_token(ledger, name="Founder's job")
    invite(ledger, owner, name="Director")  # This names them in their own ledgers too.
    offer(ledger, "Director")
    owner.get(ledger.url + "handover/").submit("take-over")
    return ledger, token


def rescue_link(server, *ledgers):
    return path_of(server.installation.run("rescue", *map(id_of, ledgers)).stdout)


def rescue(server, absent_owner, rescuer):
    """One of the absent owner's ledgers is rescued, and the link for the other is left unused."""
    rescued, orphaned = new_ledger(absent_owner, "1", "Rescued"), new_ledger(absent_owner, "1", "Orphaned")
    add_entry(rescued, "0.3", label="Before the rescue")
    add_entry(orphaned, "0.4")
    token = make_token(rescued, name="Left running")
    rescuer.get(rescue_link(server, rescued)).submit("accept-invitation", name="Rescuer")
    return {
        "rescuedLedger": rescued.url,
        "rescuedToken": token,
        "orphanedLedger": orphaned.url,
        "rescueLink": rescue_link(server, orphaned),
    }


def invite_to_both(owner, *ledgers):
    ticks = {f"ledger-{id_of(ledger)}": "on" for ledger in ledgers}
    page = owner.get("/en/people/invite/").submit("invite-person", ticks, name="Auditor", access="read")
    return path_of(page.text("#secret"))


def use(server):
    roles = "analyst", "reader", "leaver", "lost", "formerOwner", "absentOwner", "rescuer", "stranger"
    owner, people = server.visitor(), {role: server.visitor() for role in roles}
    ledger = renewing_ledger(owner)
    plan_series(ledger)
    split_next_year(ledger)
    new_link = add_people(ledger, people["analyst"], people["reader"], people["leaver"], people["lost"])
    given = run_pipeline(ledger) | rescue(server, people["absentOwner"], people["rescuer"])
    given["sentForm"] = send_a_form(ledger)

    updated, carrying = import_sheets(owner)
    opened = new_ledger(owner, "1", "Pilot", epsilonSpent="0.25")
    handed_over, given["formerOwnersToken"] = hand_over(people["formerOwner"], owner)

    given["readToken"] = make_token(ledger, name="Dashboard", access="read")
    given["sheetToken"] = make_token(updated, name="Checker", access="read")
    given["link"] = make_link(ledger)
    given["invitation"] = invite_to_both(owner, ledger, updated)
    given["unnamedInvitation"] = make_link(opened, "new-invitation", access="record")
    given["membersInvitation"] = make_link(opened, "new-invitation", name="Analyst", access="read")
    given["preview"] = upload(opened, UNCONFIRMED_SHEET).url

    save_scenario(owner, "春の計画", "A note", epsilonSpent="1/3")
    save_scenario(people["stranger"], "Someone else")
    given["recoveryKey"] = make_recovery_key(owner)
    laptop = recover(server.visitor(), given["recoveryKey"]).visitor
    offer(ledger, "Analyst")  # After the key, as a new key calls an offer off.

    return given | {
        "ledger": ledger.url,
        "sheetLedger": updated.url,
        "carryingLedger": carrying.url,
        "openingLedger": opened.url,
        "handedOverLedger": handed_over.url,
        "sheets": {"first": FIRST_SHEET, "updated": UPDATED_SHEET, "carrying": CARRYING_SHEET},
        "newLink": new_link,
        "browsers": [owner.cookies, laptop.cookies],
        "people": {role: visitor.cookies for role, visitor in people.items()},
        "entries": Pipeline(server.visitor(), given["token"]).entries(),
        "sheetEntries": Pipeline(server.visitor(), given["sheetToken"]).entries(),
        "export": owner.get(ledger.url + "export.csv").content.decode("utf-8-sig"),
        "historyLines": len(owner.get(ledger.url + "history/").html.select(".history tbody tr")),
    }
