"""A release's sample: `rows.json` is what it stored, and `given.json` what it gave its users."""

import json
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ..servers import ROOT, Installation

HERE = Path(__file__).parent


def clock_starting_at(moment):
    """Environment variables for an installation whose clock now reads `moment`, and runs on from there."""
    shift = datetime.fromisoformat(moment) - datetime.now(UTC)
    return {
        "PYTHONPATH": str(HERE / "shifted_clock"),
        "EPSBUDGET_TEST_CLOCK_SHIFT": str(shift.total_seconds()),
    }


class Sample:
    def __init__(self, version):
        self.version = version

    def read(self, name):
        return json.loads((HERE / self.version / name).read_text(encoding="utf-8"))

    @contextmanager
    def upgraded(self, folder, at):
        """Today's server, started on the release's rows. It is always the moment `at`, so nothing expires."""
        key = self.read("given.json")["secretKey"]
        with Installation(folder / "data", EPSBUDGET_SECRET_KEY=key, **clock_starting_at(at)) as installation:
            command = [sys.executable, "-m", "tests.releases.load", self.version]
            subprocess.run(command, env=installation.env, cwd=ROOT, check=True)
            yield installation.serve()


def as_far_as_in(given, now):
    """Today's JSON, without the fields that the release did not have."""
    if isinstance(given, dict):
        return {name: as_far_as_in(value, now[name]) for name, value in given.items()}
    if isinstance(given, list):
        return [as_far_as_in(then, each) for then, each in zip(given, now, strict=True)]
    return now
