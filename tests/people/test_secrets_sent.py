"""A secret that the user sends stands in no page, and nothing sent before signing out works after it."""

import time

import pytest
from django.db import OperationalError

from calculator.models import Workspace

from ..steps import make_recovery_key, recover, save_scenario, saved_names
from ..visitor import InProcessVisitor


@pytest.fixture
def key(visitor, stranger):
    """The stranger's key. The visitor's browser has work of its own."""
    save_scenario(visitor, "Of the shared computer")
    save_scenario(stranger, "Private")
    return make_recovery_key(stranger)


def test_no_form_from_before_signing_out_opens_the_work_again(visitor, key):
    data = visitor.get("/en/data/")
    question = data.submit("recover", key=key)
    question.submit("leave-aside").submit("sign-out")
    for answer in data.submit("recover", key=key), *map(question.submit, ["leave-aside", "confirm-join"]):
        assert "You signed out after" in answer.text("[role=status]")
        assert key.encode() not in answer.content
    assert saved_names(visitor) == ["Of the shared computer"]


def test_a_right_key_is_answered_by_a_redirect_to_a_page_without_it(visitor, key):
    values = visitor.get("/en/data/").fields("recover") | {"key": key}
    answer = visitor.post("/en/data/recover/", values, follow=False)
    assert answer.status == 302
    question = visitor.get(answer.headers["Location"])
    assert question.html.select("#leave-aside")
    assert key not in f"{question.url} {question.content.decode()} {visitor.cookies}"


def test_a_mistyped_key_is_not_shown_again(visitor, key):
    answer = recover(visitor, key[:-1])
    assert "No saved work has this recovery key" in answer.errors
    assert key[:9].encode() not in answer.content


def test_a_key_does_not_wait_in_the_page_while_the_database_is_down(visitor, key, monkeypatch):
    def fail(key_hash):
        raise OperationalError

    monkeypatch.setattr(Workspace, "with_key", fail)
    answer = recover(visitor, key)
    assert answer.status == 503
    assert key.encode() not in answer.content


def test_a_choice_that_was_cancelled_needs_the_key_again(visitor, key):
    question = recover(visitor, key)
    question.follow("Cancel")
    assert "enter its key again" in question.submit("leave-aside").text("[role=status]")
    assert saved_names(visitor) == ["Of the shared computer"]


def test_a_choice_that_was_left_open_needs_the_key_again(visitor, key, monkeypatch):
    question = recover(visitor, key)
    eleven_minutes_on = time.time() + 660
    monkeypatch.setattr(time, "time", lambda: eleven_minutes_on)
    assert "enter its key again" in question.submit("leave-aside").text("[role=status]")


def test_work_is_not_moved_into_a_key_that_another_tab_entered_since(visitor, key):
    question = recover(visitor, key)
    recover(visitor, make_recovery_key(InProcessVisitor()))
    assert question.submit("confirm-join").html.select("#differences")
    assert saved_names(visitor) == ["Of the shared computer"]


def test_the_form_that_made_a_key_shows_nothing_after_signing_out(visitor):
    data = visitor.get("/en/data/")
    shown = data.submit("new-recovery-key")
    visitor.get("/en/data/").submit("sign-out")
    for answer in data.submit("new-recovery-key"), shown.submit("download-key"), shown.follow("日本語"):
        assert shown.text("#secret").encode() not in answer.content
        assert not answer.text("#secret")
