"""Things that users do, shared by many tests.

In process, a plain first ledger, token or member is made through the writers, which is much quicker. Anything that
a form would have to decide goes through its page.
"""

import json
from urllib.parse import urlsplit

from .examples import WORKED
from .visitor import InProcessVisitor


def writers():
    """Imported late, as the benchmarks use these steps without setting Django up."""
    from . import prepared

    return prepared


def is_newcomer(visitor):
    return isinstance(visitor, InProcessVisitor) and not visitor.cookies


def save_scenario(visitor, name, note="", **inputs):
    return visitor.get("/en/", **WORKED | inputs).submit("save-scenario", name=name, note=note)


def scenario_names(page):
    return [heading.text for heading in page.html.select(".scenarios h2")]


def saved_names(visitor):
    return sorted(scenario_names(visitor.get("/en/scenarios/")))


def make_recovery_key(visitor):
    return visitor.get("/en/data/").submit("new-recovery-key").secret


def recover(visitor, key):
    return visitor.get("/en/data/").submit("recover", key=key)


def new_ledger(visitor, budget="1", name="Census", **details):
    if is_newcomer(visitor) and not details:
        return writers().first_ledger(visitor, budget, name)
    return visitor.get("/en/ledgers/new/").submit("new-ledger", name=name, epsilonBudget=budget, **details)


def add_entry(ledger, epsilon, count=1, state="released", label="Counts", **more):
    """A date that a test gives is meant, however long ago it is by now."""
    values = {"label": label, "epsilon": epsilon, "count": count, "state": state, "confirmPast": "on"}
    return ledger.visitor.get(ledger.url).submit("add-entry", values | more)


def totals(ledger):
    """Released, planned and remaining ε, as the ledger's page shows them now."""
    figures = ledger.visitor.get(ledger.url).figures
    return figures["releasedEpsilon"], figures["plannedEpsilon"], figures["remainingEpsilon"]


def make_token(ledger, **fields):
    if isinstance(ledger.visitor, InProcessVisitor) and writers().is_new_name(fields.get("name", "API")):
        return writers().token(ledger, **fields)
    return sharing(ledger).submit("new-api-token", fields).secret


def sharing(ledger):
    address = urlsplit(ledger.url)
    return ledger.visitor.get(address._replace(path=address.path + "access/").geturl())


def make_link(ledger, form="new-share-link", **fields):
    link = urlsplit(sharing(ledger).submit(form, fields).secret)
    return f"{link.path}?{link.query}"


def invite(ledger, visitor, access="record", name="Analyst"):
    """The ledger's page, as the new member sees it."""
    if is_newcomer(visitor) and writers().is_new_name(name):
        writers().member(ledger, visitor, access, name)
        return visitor.get(urlsplit(ledger.url).path)
    link = make_link(ledger, "new-invitation", name=name, access=access)
    return visitor.get(link).submit("accept-invitation")


class Pipeline:
    def __init__(self, visitor, token):
        self.visitor, self.headers = visitor, {"Authorization": f"Bearer {token}"}

    def get(self, path=""):
        return self.visitor.request("GET", f"/api/v1/ledger{path}", headers=self.headers)

    def post(self, body, key=None, path=""):
        headers = (
            self.headers | {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        )
        text = body if isinstance(body, str) else json.dumps(body)
        return self.visitor.request("POST", f"/api/v1/ledger/entries{path}", text.encode(), headers)

    def entries(self):
        entries, after = [], 0
        while after is not None:
            listing = self.get(f"/entries?after={after}").json
            entries, after = entries + listing["entries"], listing["nextAfter"]
        return entries


def upload(ledger, data, name="history.csv"):
    form = ledger.visitor.get(ledger.url + "import/")
    return form.submit("import", file=(name, data.encode() if isinstance(data, str) else data))


def act(ledger, path, form, **values):
    """Sends the form on one of the ledger's pages, which must accept it."""
    answer = ledger.visitor.get(ledger.url + path).submit(form, values)
    assert (answer.status, answer.errors) == (200, "")
