"""`python -m tests.releases.record CHECKOUT VERSION` makes a sample, through that checkout's pages and API.

For a new release, add a `use` that stores all that the release can.
"""

import json
import sys
import tempfile
from pathlib import Path

from ..servers import Installation
from . import use_0_2_0, use_0_3_0
from .samples import HERE, clock_starting_at

RECORDED_AT = "2026-06-15T03:00Z"
SECRET_KEY = "only-for-this-sample-" + "0" * 30
USES = {"0.2.0": use_0_2_0.use, "0.3.0": use_0_3_0.use}


def record(checkout, version):
    command = sys.executable, str(checkout / "manage.py")
    variables = {"EPSBUDGET_SECRET_KEY": SECRET_KEY, **clock_starting_at(RECORDED_AT)}
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder) / "data", "", command, **variables) as installation,
    ):
        given = USES[version](installation.serve()) | {"secretKey": SECRET_KEY}
        rows = json.loads(installation.run("dumpdata", "calculator").stdout)
    sample = HERE / version
    sample.mkdir()
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (sample / "rows.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
    (sample / "given.json").write_text(
        json.dumps(given, ensure_ascii=False, indent=1) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve(), sys.argv[2])
