"""The one behaviour of forms, over all of them. A new form fails here until it is listed."""

import re
from collections import namedtuple
from types import SimpleNamespace

import pytest
from django.core import serializers
from django.db import OperationalError, transaction
from django.utils import timezone

from calculator import models
from calculator.web.forms import Form

from .. import prepared
from ..examples import WORKED
from ..servers import ROOT
from ..steps import (
    make_link,
    make_recovery_key,
    make_token,
    new_ledger,
    recover,
    save_scenario,
    upload,
)
from ..visitor import InProcessVisitor

# How to open it; what to type; what another tab may do to its subject; how that subject can go; and how
# its effect is undone.
Case = namedtuple("Case", "open values meanwhile gone undo", defaults=({}, None, None, None))


def now(world):
    return world.owner.get(world.ledger.url)


def sharing(world):
    return now(world).follow("Sharing")


def details(world):
    return now(world).follow("Details")


def scenarios(world):
    return world.owner.get("/en/scenarios/")


def edit_plan(world):
    now(world).follow("Edit").submit("edit-entry", count="9")


def edit_scenario(world):
    scenarios(world).follow("Edit").submit("save-scenario", note="Changed")


def delete_scenario(world):
    scenarios(world).follow("Delete").submit("delete-scenario")


def delete_ledger(world):
    details(world).follow("Delete this").submit("delete-ledger")


def remove_plan(world):
    now(world).follow("Remove").submit("remove-entry")


def delete_newest_ledger(world):
    newest = models.Ledger.objects.get(name="New")
    world.owner.get(f"/en/ledgers/{newest.pk}/delete/").submit("delete-ledger")


def remove_newest(world):
    world.owner.get(world.ledger.url + "entries/3/remove/").submit("remove-entry")


def revoke_newest(world):
    link = sharing(world).html.select("#grants a[href$='/end/']")[-1]
    world.owner.get(link["href"]).submit("revoke")


def data(world):
    return world.owner.get("/en/data/")


def new_key(world):
    return make_recovery_key(world.owner)


def asked_to_join(world):
    return recover(world.owner, make_recovery_key(world.member))


def with_second_browser(world):
    recover(InProcessVisitor(), new_key(world))
    return data(world)


def offered(world):
    sharing(world).follow("Hand over").submit("offer-ledger", name="Founder")
    return world.member.get(world.ledger.url)


def imported(world):
    upload(world.ledger, "label,epsilon,state\nNew,0.2,planned\nOld,0.3,released").submit("confirm-import")
    return now(world).follow("History").follow("Take this import back")


def renewing(world):
    world.ledger = new_ledger(world.owner, name="Yearly", renews="year")
    return details(world).follow("Correct the")


def change(link, form, on=now, **values):
    return lambda world: on(world).follow(link).submit(form, values)


def follow(link, on=now):
    return lambda world: on(world).follow(link)


def on_people(link):
    return lambda world: world.owner.get("/en/people/").follow(link)


def rename_member(world):
    on_people("Change")(world).submit("change-person", name="Other")


def lower_access(world):
    on_people("Change")(world).submit("change-person", {f"ledger-{world.ledger.url[-37:-1]}": "read"})


def remove_member(world):
    on_people("Remove from")(world).submit("remove-person")


FORMS = {
    "save-scenario": Case(
        lambda world: world.owner.get("/en/", **WORKED), {"name": "New"}, undo=delete_scenario
    ),
    "save-scenario (edit)": Case(
        lambda world: scenarios(world).follow("Edit"), {"name": "New"}, edit_scenario, delete_scenario
    ),
    "update-scenario": Case(
        lambda world: scenarios(world).follow("Saved").submit("plan", epsilonSpent="1"),
        {},
        edit_scenario,
        delete_scenario,
    ),
    "delete-scenario": Case(
        lambda world: scenarios(world).follow("Delete"), {}, edit_scenario, delete_scenario
    ),
    "new-ledger": Case(
        lambda world: world.owner.get("/en/ledgers/new/"),
        {"name": "New", "epsilonBudget": "1"},
        undo=delete_newest_ledger,
    ),
    "add-plan": Case(
        lambda world: world.owner.get("/en/ledgers/add-plan/", **WORKED), {"label": "New"}, undo=remove_newest
    ),
    "add-entry": Case(now, {"label": "New", "epsilon": "0.1"}, None, delete_ledger, remove_newest),
    "edit-entry": Case(follow("Edit"), {"label": "New"}, edit_plan, remove_plan),
    "remove-entry": Case(follow("Remove"), {}, edit_plan, remove_plan),
    "release-entry": Case(follow("Release"), {"count": "3"}, edit_plan, remove_plan),
    "void-entry": Case(
        follow("Void"), {"reason": "Twice"}, None, change("Void", "void-entry", reason="Other")
    ),
    "add-split": Case(
        lambda world: now(world).follow("Split").submit("split", {"form-0-label": "A"}),
        {},
        edit_plan,
        delete_ledger,
    ),
    "confirm-import": Case(
        lambda world: upload(world.ledger, "label,epsilon\nNew,0.1"), {}, None, delete_ledger
    ),
    "take-back-import": Case(imported, {"reason": "Wrong file"}, remove_newest, delete_ledger),
    "correct-other-periods": Case(
        renewing,
        {"otherPeriods": "2", "reason": "Forgotten"},
        change("Correct the", "correct-other-periods", details, otherPeriods="3", reason="Other"),
        delete_ledger,
        change("Correct the", "correct-other-periods", details, otherPeriods="0", reason="Undone"),
    ),
    "edit-ledger": Case(
        follow("Edit the", details),
        {"name": "New"},
        change("Edit the", "edit-ledger", details, notes="Other"),
        delete_ledger,
        change("Edit the", "edit-ledger", details, name="Census"),
    ),
    "change-budget": Case(
        follow("Change"),
        {"epsilonBudget": "6"},
        change("Change", "change-budget", epsilonBudget="7"),
        delete_ledger,
        change("Change", "change-budget", epsilonBudget="9", reason="Undone"),
    ),
    "close-period": Case(
        follow("Close or", details),
        {"closedThrough": "2020-03-31"},
        change("Close or", "close-period", details, closedThrough="2019-03-31"),
        delete_ledger,
        change("Close or", "close-period", details, closedThrough="", reason="Too soon"),
    ),
    "delete-ledger": Case(follow("Delete this", details), {}, edit_plan, delete_ledger),
    "new-api-token": Case(sharing, {}, lambda world: make_token(world.ledger), delete_ledger, revoke_newest),
    "new-share-link": Case(sharing, {}, lambda world: make_link(world.ledger), delete_ledger, revoke_newest),
    "new-invitation": Case(
        sharing,
        {"name": "A"},
        lambda world: make_link(world.ledger, "new-invitation", name="A"),
        delete_ledger,
    ),
    "invite-person": Case(
        on_people("Invite a"), {"allLedgers": "on"}, lambda world: new_ledger(world.owner, name="Other")
    ),
    "change-person": Case(on_people("Change"), {"name": "New"}, rename_member, remove_member),
    "new-person-link": Case(on_people("New link"), {}, None, remove_member),
    "remove-person": Case(on_people("Remove from"), {}, lower_access, remove_member),
    "own-name": Case(lambda world: world.member.get("/en/people/me/"), {"name": "New"}, rename_member),
    "accept-invitation": Case(
        lambda world: InProcessVisitor().get(make_link(world.ledger, "new-invitation"))
    ),
    "revoke": Case(follow("Revoke", sharing), {}, None, change("Revoke", "revoke", sharing)),
    "offer-ledger": Case(
        follow("Hand over", sharing),
        {"name": "Founder"},
        None,
        change("Revoke", "revoke", sharing),
        change("Call off", "end-offer", sharing),
    ),
    "take-over": Case(
        lambda world: offered(world).follow("Become"), {}, None, change("Call off", "end-offer", sharing)
    ),
    "end-offer": Case(lambda world: offered(world).follow("Decline")),
    "leave-ledger": Case(lambda world: world.member.get(world.ledger.url).follow("Details").follow("Leave")),
    "new-recovery-key": Case(data, {}, new_key),
    "new-recovery-key (first save)": Case(lambda world: InProcessVisitor().get("/en/data/")),
    "recover": Case(
        lambda world: recover(InProcessVisitor(), "wrong"), lambda world: {"key": new_key(world)}
    ),
    "leave-aside": Case(asked_to_join),
    "confirm-join": Case(asked_to_join, {}, lambda world: save_scenario(world.owner, "Later")),
    "sign-out": Case(data, {}, new_key),
    "disconnect": Case(lambda world: with_second_browser(world).follow("Disconnect"), {}, None, new_key),
    "delete-everything": Case(
        lambda world: data(world).follow("Delete all"), {}, lambda world: new_ledger(world.owner)
    ),
}
# These keep nothing, or only what the browser itself holds or a preview shows.
HARMLESS = {"display", "clear-recent", "download-key", "retry", "split", "import"}
SECRETS = [name for name in FORMS if name.startswith("new-") and name != "new-ledger"] + ["invite-person"]


def test_every_form_is_listed():
    def classes(parent):
        for child in parent.__subclasses__():
            yield from (child, *classes(child))

    found = {form.form_id for form in classes(Form)}
    for path in (ROOT / "templates").rglob("*.html"):
        found |= set(re.findall(r'<form\s+id="([\w-]+)"[^>]*method="post"', path.read_text(encoding="utf-8")))
    assert found - {""} - HARMLESS <= set(FORMS)


@pytest.fixture
def world(visitor, stranger):
    ledger = new_ledger(visitor, "9")
    prepared.entry(ledger, "0.1", 10, "planned")
    prepared.entry(ledger, "0.1")
    prepared.member(ledger, stranger)
    prepared.scenario(ledger, "Saved")
    return SimpleNamespace(owner=visitor, member=stranger, ledger=ledger)


def stored():
    kinds = "Workspace RecoveryKey Scenario Ledger LedgerEntry HistoryEvent RunningTotal"
    rows = [row for kind in kinds.split() for row in getattr(models, kind).objects.order_by("pk")]
    return serializers.serialize("json", rows), sorted(
        models.BrowserSession.objects.values_list("secret_hash", flat=True)
    )


def sender(name, world):
    page, values = FORMS[name].open(world), FORMS[name].values
    values = values(world) if callable(values) else values
    return page, lambda page=page: page.submit(name.split()[0], values)


@pytest.mark.parametrize("name", FORMS)
def test_a_form_acts_once_whether_or_not_the_first_answer_arrived(world, name):
    page, send = sender(name, world)
    cookies, before = dict(page.visitor.cookies), stored()
    first = send()
    after = stored()
    assert after != before
    answers = [send()]
    page.visitor.cookies = cookies
    answers.append(send())
    assert stored() == after
    for answer in first, *answers:
        assert (answer.status, answer.errors) == (200, "")
        assert answer.secret == first.secret
        assert answer.text("[role=status], #secret")
    assert [bool(answer.text("#repeat")) for answer in (first, *answers)] == [False, *[name in SECRETS] * 2]


@pytest.mark.parametrize("name", [name for name, case in FORMS.items() if case.meanwhile])
def test_a_form_whose_subject_changed_asks_before_it_acts(world, name):
    _, send = sender(name, world)
    FORMS[name].meanwhile(world)
    before, refused = stored(), send()
    assert refused.errors
    assert refused.html.select("#differences, #shares")
    assert stored() == before
    assert not refused.submit(name.split()[0].replace("update-", "save-")).errors
    assert stored() != before


@pytest.mark.parametrize("name", [name for name, case in FORMS.items() if case.gone])
def test_a_form_whose_subject_has_gone_says_so_and_shows_what_was_typed(world, name):
    page, send = sender(name, world)
    FORMS[name].gone(world)
    before, answer = stored(), send()
    assert stored() == before
    assert answer.status == page.visitor.get(page.url).status == 200
    assert answer.errors or answer.text(".warning[role=status]")
    for typed in FORMS[name].values.values():
        assert answer.text("h1") == "Nothing was saved"
        assert typed in answer.text("#typed")


@pytest.mark.parametrize("name", [name for name, case in FORMS.items() if case.undo])
def test_a_form_whose_effect_was_undone_acts_again_only_when_it_is_sent_on_purpose(world, name, clock):
    clock(seconds=1)
    sent_at = f"{timezone.now():%Y %H:%M}"
    _, send = sender(name, world)
    first = send()
    FORMS[name].undo(world)
    before = stored()
    assert "already been sent" in send().text("[role=status]")
    clock(minutes=5)
    repeat = send()
    assert f"{sent_at}, so it was not applied again" in repeat.errors
    assert (stored(), repeat.secret) == (before, "")

    again = repeat.submit(name)
    after = stored()
    assert (again.errors, after != before) == ("", True)
    assert not first.secret or again.secret != first.secret
    repeat.submit(name)
    assert stored() == after


@pytest.mark.parametrize("name", FORMS)
def test_a_form_sent_again_much_later_changes_nothing(world, name, clock):
    _, send = sender(name, world)
    send()
    clock(hours=2)
    before, answer = stored(), send()
    assert stored() == before
    assert answer.status == 200
    assert answer.errors or answer.text("[role=status]")


def test_a_form_sent_again_with_other_values_keeps_them_for_one_more_step(world):
    page = now(world)
    page.submit("add-entry", label="First", epsilon="1")
    asked = page.submit("add-entry", label="Second", epsilon="2")
    assert "with other values" in asked.errors
    assert asked.figures["plannedEpsilon"] == "2"
    assert asked.submit("add-entry").figures["plannedEpsilon"] == "4"


def test_other_values_are_shown_where_the_first_sending_left_nothing_to_do(world):
    page = now(world).follow("Void")
    page.submit("void-entry", reason="First")
    answer = page.submit("void-entry", reason="Second")
    assert "with other values" in answer.errors
    assert "Second" in answer.text("#typed")


@pytest.mark.parametrize("name", FORMS)
def test_a_form_that_takes_text_asks_the_script_to_keep_it(world, name):
    page = FORMS[name].open(world)
    forms = page.html.select("form[method=post]:has([type=text], textarea):not([data-draft])")
    assert page.html.select("form[method=post]")
    assert [form["id"] for form in forms] in ([], ["confirm-import"])  # Its choices are in the address.


@pytest.mark.parametrize("name", ["save-scenario", "new-ledger", "new-recovery-key"])
def test_a_form_from_before_any_session_does_not_save_into_work_that_a_key_has_opened(world, name):
    key, world.owner = new_key(world), InProcessVisitor()
    _, send = sender(name, world)
    recover(world.owner, key)
    before, answer = stored(), send()
    assert stored() == before
    assert answer.errors or answer.text(".warning[role=status]")


@pytest.mark.parametrize("name", ["save-scenario", "new-ledger", "delete-everything"])
def test_a_form_whose_connection_has_ended_does_not_go_on_to_the_work_left_aside(world, name):
    asked_to_join(world).submit("leave-aside")
    _, send = sender(name, world)
    make_recovery_key(world.member)  # Which disconnects every other browser.
    before, answer = stored(), send()
    assert stored() == before
    assert answer.errors or answer.text(".warning[role=status]")


def test_a_member_who_has_been_revoked_is_shown_what_they_typed(world):
    page = world.member.get(world.ledger.url)
    sharing(world).follow("Revoke").submit("revoke")
    answer = page.submit("add-entry", label="Published <today>", epsilon="0.1")
    assert (answer.status, "Label Published <today>" in answer.text("#typed")) == (404, True)


def test_an_address_that_does_not_exist_repeats_nothing_that_another_site_sent(anonymous):
    assert "Planted" not in anonymous.post("/en/nowhere/", {"label": "Planted"}).text()


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_survives_a_language_link_for_its_maker_alone_and_for_an_hour(world, name, clock):
    shown = sender(name, world)[1]()
    link, secret = shown.href("日本語"), shown.secret[-39:]
    assert shown.visitor.get(link).secret.endswith(secret)
    assert not world.member.get(link).secret
    clock(minutes=61)
    assert not shown.visitor.get(link).secret


def test_a_form_that_fails_to_commit_does_not_say_that_it_worked(world, monkeypatch):
    leave = transaction.Atomic.__exit__

    def fail_at_the_end(atomic, *error):
        is_outermost = len(transaction.get_connection().atomic_blocks) == depth + 1
        leave(atomic, *((OperationalError, None, None) if is_outermost else error))
        if is_outermost:
            raise OperationalError

    page, depth = now(world), len(transaction.get_connection().atomic_blocks)
    with monkeypatch.context() as patch:
        patch.setattr(transaction.Atomic, "__exit__", fail_at_the_end)
        failed = page.submit("add-entry", label="New", epsilon="1")
    assert (failed.status, now(world).text("[role=status]")) == (503, "")
    assert failed.submit("retry").figures["plannedEpsilon"] == "2"
