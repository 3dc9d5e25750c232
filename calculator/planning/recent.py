"""The list of recent calculations, which is kept in cookies."""

import re

from django.http import HttpRequest, HttpResponseBase

from calculator.models import keys
from calculator.planning.results import Inputs
from calculator.web import cookies

RECENT_PLANS = 5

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
        self._calculated, self._typed = self.plans[: RECENT_PLANS + 1], []
        if self._calculated[:1] != [plan] and self._received["recent"] != _cleared_at(plan):
            self.calculate(plan)

    def keep(self, response: HttpResponseBase) -> None:
        # Until a plan is listed, the cookie stays as clearing left it.
        texts = {"recent": _pack(self._calculated) or self._received["recent"], "typed": _pack(self._typed)}
        for name, text in texts.items():
            if text != self._received[name]:
                cookies.write(response, name, text)


def clear_recent_plans(response: HttpResponseBase, on_screen: Inputs | None) -> None:
    cookies.write(response, "recent", _cleared_at(on_screen))
    cookies.write(response, "typed", "")


def _cleared_at(plan: Inputs | None) -> str:
    """Stands for the plan on screen, without its numbers, so that a reload does not list it again."""
    return keys.digest(plan.packed) if plan else ""


def _pack(plans: list[Inputs]) -> str:
    return "|".join(plan.packed for plan in plans)


def _unpack(cookie: str) -> list[Inputs]:
    return [Inputs.unpack(text) for text in cookie.split("|") if _PLAN.fullmatch(text)]
