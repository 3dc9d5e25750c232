"""The list of recent calculations, which is kept in cookies."""

import re

from django.http import HttpRequest, HttpResponseBase

from calculator.planning.results import Inputs
from calculator.web import cookies

RECENT_PLANS = 5
JUST_CLEARED = "cleared"

_PLAN = re.compile(r"[0-9./e-]{1,64}(?:_[0-9./e-]{1,64}){3}")


class RecentPlans:
    """The plans that were calculated, newest first, under one line for the plan that is being typed.

    That line has a cookie of its own, so the answer to a keystroke cannot undo that to a calculation.
    """

    def __init__(self, request: HttpRequest) -> None:
        self._received = {name: cookies.read(request, name) for name in ("recent", "typed")}
        self._calculated = _unpack(self._received["recent"])[: RECENT_PLANS + 1]
        self._typed = _unpack(self._received["typed"])[:1]

    @property
    def plans(self) -> list[Inputs]:
        return list(dict.fromkeys(self._typed + self._calculated))

    def type(self, plan: Inputs | None) -> None:
        if plan:
            self._typed = [plan]

    def calculate(self, plan: Inputs | None) -> None:
        if plan:
            others = [other for other in self._calculated if other != plan]
            self._calculated, self._typed = [plan, *others][:RECENT_PLANS], []

    def open(self, plan: Inputs | None) -> None:
        """By a link, a reload or Back. What was being typed is finished then, and keeps its line."""
        if self._received["recent"] == JUST_CLEARED:
            return
        self._calculated, self._typed = self.plans[: RECENT_PLANS + 1], []
        if self._calculated[:1] != [plan]:
            self.calculate(plan)

    def keep(self, response: HttpResponseBase) -> None:
        for name, plans in ("recent", self._calculated), ("typed", self._typed):
            text = "|".join(plan.packed for plan in plans)
            if text != self._received[name]:
                cookies.write(response, name, text)


def clear_recent_plans(response: HttpResponseBase) -> None:
    cookies.write(response, "recent", JUST_CLEARED)  # Or the plan on screen would be listed again at once.
    cookies.write(response, "typed", "")


def _unpack(cookie: str) -> list[Inputs]:
    return [Inputs.unpack(text) for text in cookie.split("|") if _PLAN.fullmatch(text)]
