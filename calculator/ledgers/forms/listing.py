"""The date for which the list of ledgers is asked."""

import datetime

from django.utils.translation import gettext_lazy as _

from calculator.web.fields import DateField
from calculator.web.forms import Form


class ListDateForm(Form):
    date = DateField(label=_("Date"), required=False)

    @property
    def day(self) -> datetime.date | None:
        """None where the field is empty or wrong."""
        self.is_valid()
        return self.cleaned_data.get("date")
