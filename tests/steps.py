"""Things that users do, shared by many tests."""

from .examples import WORKED


def save_scenario(visitor, name, note="", **inputs):
    return visitor.get("/en/", **WORKED | inputs).submit("save-scenario", name=name, note=note)


def scenario_names(page):
    return [heading.text for heading in page.html.select(".cards h2")]


def make_recovery_key(visitor):
    return visitor.get("/en/data/").submit("new-recovery-key").text("#secret")


def recover(visitor, key):
    return visitor.get("/en/data/").submit("recover", key=key)
