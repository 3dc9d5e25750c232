"""The list of recent calculations, which is kept in a cookie."""

import re

from django.http import HttpRequest, HttpResponseBase

from calculator.planning.results import Inputs
from calculator.web import cookies

RECENT_PLANS = 5


_PLAN = re.compile(r"[0-9./e-]{1,64}(?:_[0-9./e-]{1,64}){3}")


def recent_plans(request: HttpRequest) -> list[Inputs]:
    """Newest first."""
    plans = cookies.read(request, "recent").split("|")[:RECENT_PLANS]
    return [Inputs(*plan.split("_")) for plan in plans if _PLAN.fullmatch(plan)]


def keep_recent_plans(response: HttpResponseBase, plans: list[Inputs]) -> None:
    texts = (f"{plan.budget}_{plan.spent}_{plan.each}_{plan.count}" for plan in plans[:RECENT_PLANS])
    cookies.write(response, "recent", "|".join(texts))
