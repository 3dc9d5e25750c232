"""Answers that may be too long to keep in memory: the report and the exports."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.domain.periods import Period
from calculator.ledgers.forms.search import RangeForm
from calculator.models import Grant
from calculator.models.grant import AccessEnded
from calculator.web.pages import page


def whole_file(content_type: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    """It is finished before its first byte is sent, so a failure cannot pass for a shorter ledger."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(SpooledTemporaryFile(limits.MEGABYTE))
        write(file)
        unless_sent.pop_all()
    file.seek(0)
    response = FileResponse(file, content_type=content_type)
    response.block_size = limits.MEGABYTE // 4
    return response


def chosen_period(dates: RangeForm) -> Period | None:
    """The period whose dates the address asks for, if it is exactly one."""
    first, last = dates.range
    period = dates.ledger.policy.period_of(first) if first else None
    if period and (period.start, period.end) == (first, last):
        return period
    return None


def ledger_file(
    request: HttpRequest, grant: Grant, content_type: str, write: Callable[[RangeForm, IO[bytes]], None]
) -> HttpResponseBase:
    """The dates that the address asks for, as they stand at one moment. A link to one period gets that alone."""
    asked = {"date": str(grant.first_day)} if grant.first_day else request.GET.dict()
    form = RangeForm(asked, grant.ledger, auto_id=False)
    if not form.is_valid():
        advice = _("Correct the dates in the address, or go back and choose them again.")
        return page(
            request, "web/error.html", 400, form=form, title=_("The request could not be read"), advice=advice
        )
    with grant.reading():
        if grant.has_lost_its_period:
            raise AccessEnded
        return whole_file(content_type, partial(write, form))
