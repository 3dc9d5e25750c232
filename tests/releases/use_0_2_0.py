"""What was done for the sample of 0.2.0, on commit 385d0e0."""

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


def renewing_ledger(owner):
    """Entries 1 to 5."""
    ledger = new_ledger(
        owner,
        "2",
        "家計調査",
        renews="year",
        yearStartMonth="4",
        lifetimeBudget="10",
        otherPeriods="1.5",
        timeZone="Asia/Tokyo",
        privacy_unit="世帯",
        period="2025 to 2030",
        notes="Kept for years",
    )
    add_entry(ledger, "1/3", label="Last year", date="2025-10-01", category="Homes", note="Ünïcode\nnote")
    act(ledger, "budget/", "change-budget", epsilonBudget="3", reason="New policy")
    add_entry(ledger, "0.1", 1, "planned", "月次集計", date="2026-05-31", repeats="month", times=4)
    act(ledger, "entries/2/release/", "release-entry", date="2026-05-31")
    act(ledger, "entries/4/edit/", "edit-entry", epsilon="0.2", scope="later")
    return ledger


def add_members(ledger, first, second):
    """Entries 6 to 8."""
    add_entry(invite(ledger, first, name="Analyst"), "0.25", label="By the first", category="People")
    add_entry(invite(ledger, second, name="Analyst"), "0.05", label="By the second", category="People")
    add_entry(ledger, "0.5", label="Twice")
    act(ledger, "entries/8/void/", "void-entry", reason="Entered twice")


def run_pipeline(ledger):
    """Entries 9 to 11."""

    def send(token, key, body, path=""):
        answer = Pipeline(ledger.visitor, token).post(body, key, path)
        assert answer.status == 201
        return {"key": key, "body": body, "path": path, "answer": answer.json}

    replaced = make_token(ledger, name="Nightly")
    requests = [send(replaced, "draw-1", {"label": "Old token", "epsilon": "0.01"})]
    token = make_token(ledger, name="Nightly")
    requests.append(send(token, "draw-2", {"label": "New token", "epsilon": "0.02", "note": "Second draw"}))
    requests.append(send(token, "draw-3", {"count": 1, "epsilon": "0.1"}, "/3/release"))
    voided = send(token, "draw-4", {"label": "Failed run", "epsilon": "0.3"})
    act(ledger, "entries/11/void/", "void-entry", reason="Never published")
    return {"token": token, "replacedToken": replaced, "requests": requests, "voidedRequest": voided}


def use(server):
    owner, first, second, stranger = (server.visitor() for _ in range(4))
    ledger = renewing_ledger(owner)
    add_members(ledger, first, second)
    given = run_pipeline(ledger)
    add_entry(ledger, "0.4", state="planned", label="Dropped")
    act(ledger, "entries/12/remove/", "remove-entry")
    given["readToken"] = make_token(ledger, name="Dashboard", access="read")
    given["link"] = make_link(ledger)
    given["invitation"] = make_link(ledger, "new-invitation", name="Auditor", access="read")
    offer_to_second = owner.get(ledger.url).html.select("#grants a[href$='/offer/']")[1]["href"]
    owner.get(offer_to_second).submit("offer-ledger", name="Founder")
    given["preview"] = upload(ledger, "date,label,epsilon\n2026-06-01,Imported,0.07").url
    given["overspentLedger"] = new_ledger(owner, "1", "Pilot", epsilonSpent="1.25").url

    save_scenario(owner, "春の計画", "A note", epsilonSpent="1/3")
    save_scenario(owner, "Autumn")
    save_scenario(stranger, "Someone else")
    given["recoveryKey"] = make_recovery_key(owner)
    laptop = recover(server.visitor(), given["recoveryKey"]).visitor

    api = Pipeline(server.visitor(), given["token"])
    return given | {
        "ledger": ledger.url,
        "browsers": [owner.cookies, laptop.cookies],
        "members": [first.cookies, second.cookies],
        "stranger": stranger.cookies,
        "entries": api.entries(),
        "export": owner.get(ledger.url + "export.csv").content.decode("utf-8-sig"),
        "historyLines": len(owner.get(ledger.url + "history/").html.select(".history tbody tr")),
    }
