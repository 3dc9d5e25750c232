"""With this folder on PYTHONPATH, Python runs this at start-up: in a server, and in each of its workers."""

import os
from datetime import UTC, datetime, timedelta

from django.utils import timezone

SHIFT = timedelta(seconds=float(os.environ["EPSBUDGET_TEST_CLOCK_SHIFT"]))


def now():
    return datetime.now(UTC) + SHIFT


timezone.now = now
