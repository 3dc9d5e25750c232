"""Every route against every kind of visitor. A new route fails here until it is listed."""

from uuid import uuid4

import pytest
from django.urls import get_resolver, reverse

from calculator.models import BrowserSession, Grant, HistoryEvent, Scenario

from ..steps import add_entry, invite, make_link, make_token, new_ledger, save_scenario
from ..visitor import InProcessVisitor

OPEN = """calculator answer clear-recent display scenarios new-scenario compare-scenarios ledgers new-ledger add-plan
list-csv list-xlsx template-csv template-xlsx data sign-out disconnect delete-everything new-recovery-key download-key recover
leave-aside confirm-join root health api-plan people invite-person own-name"""
# Who gets in. A member who does not gets 403, and anyone else 404; from the API, 401.
ADMITTED = {
    OPEN: "owner recorder reader revoked stranger nobody link read-token record-token",
    "edit-scenario delete-scenario change-person new-person-link remove-person": "owner",
    "ledger ledger-details ledger-help history report export-csv export-xlsx leave-ledger take-over end-offer": "owner recorder reader",
    "edit-entry remove-entry release-entry split split-rows add-split import import-preview": "owner recorder",
    "ledger-access void-entry edit-ledger change-budget close-period correct-other-periods take-back-import delete-ledger new-share-link new-api-token new-invitation revoke offer-ledger": "owner",
    "shared-report": "link",
    "accept-invitation": "",
    "api-ledger api-entries": "read-token record-token",
    "api-release": "read-token record-token",
}
ROUTES = {name: kinds.split() for names, kinds in ADMITTED.items() for name in names.split()}
PARAMETERS = {
    name: routes[0][0][1] for name, routes in get_resolver().reverse_dict.items() if isinstance(name, str)
}


def test_every_route_is_named_and_listed():
    def names(patterns):
        for pattern in patterns:
            yield from names(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.name]

    assert set(names(get_resolver().url_patterns)) == set(ROUTES)


def visitor_of(kind, ledger):
    visitor = ledger.visitor if kind == "owner" else InProcessVisitor()
    if kind in ("recorder", "reader", "revoked"):
        invite(ledger, visitor, "read" if kind == "reader" else "record")
    if kind == "revoked":
        ledger.visitor.get(ledger.url).follow("Sharing").follow("Revoke").submit("revoke")
    if kind == "stranger":
        new_ledger(visitor)
    if kind.endswith("token"):
        visitor.headers["Authorization"] = f"Bearer {make_token(ledger, access=kind.removesuffix('-token'))}"
    return visitor


@pytest.mark.parametrize("kind", ADMITTED[OPEN].split())
def test_each_visitor_opens_only_what_is_theirs(visitor, kind):
    ledger = add_entry(new_ledger(visitor, name="Private"), "0.1", state="planned")
    save_scenario(visitor, "Private")
    guest, link = visitor_of(kind, ledger), make_link(ledger).partition("?")[2]
    csrf = {"csrfmiddlewaretoken": guest.get("/en/display/").fields("display")["csrfmiddlewaretoken"]}
    is_member, lines = kind in ("owner", "recorder", "reader"), HistoryEvent.objects.count()

    for name, admitted in ROUTES.items():
        pk = Scenario.objects.get().pk if name.endswith("-scenario") else ledger.url[-37:-1]
        number = (
            Grant.objects.get(kind="link").pk if name in ("revoke", "offer-ledger") or "person" in name else 1
        )
        values = {
            "pk": pk,
            "number": number,
            "upload": uuid4(),
            "browser": BrowserSession.objects.order_by("connected_at")[0].pk,
        }
        url = reverse(name, kwargs={key: values[key] for key in PARAMETERS[name]}).replace("/ja/", "/en/")
        page = guest.get(f"{url}?{link}" if kind == "link" else url)
        assert page.headers["Cache-Control"] == "private, no-store", name
        if kind in admitted:
            # A language link leads to the same address, so every page takes a GET.
            assert page.status == {"api-plan": 400, "api-release": 405}.get(name, 200), name
            assert is_member or name.startswith(("api", "shared")) or b"Private" not in page.content, name
        else:
            refusal = (
                401
                if name.startswith("api")
                else 403
                if is_member and str(pk) in ledger.url and "pk" in PARAMETERS[name]
                else 404
            )
            assert page.status == refusal, name
            assert guest.post(url, csrf).status in (refusal, 405), name
    if kind == "reader":
        assert guest.post(ledger.url, csrf | {"label": "A", "epsilon": "0.1"}).status == 403
    if kind != "owner":
        guest.post(reverse("disconnect", args=[values["browser"]]), csrf)
    assert (HistoryEvent.objects.count(), visitor.get(ledger.url).status) == (lines, 200)


def test_a_wrong_method_gets_a_page_that_explains(visitor):
    token = new_ledger(visitor).fields("add-entry")["csrfmiddlewaretoken"]
    page = visitor.request("DELETE", "/en/ledgers/", headers={"X-CSRFToken": token})
    assert (page.status, page.headers["Allow"]) == (405, "GET, HEAD")
    assert "does not take" in page.text("h1")
