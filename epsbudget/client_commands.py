"""`epsbudget record` and `epsbudget status`: thin commands over the client."""

import argparse
import json
import os
import sys
from typing import Any

from .client import Failed, Ledger, Recorded, Refused, Status

FAILED, REFUSED, DRY_RUN = 1, 3, 4  # argparse takes 2.
EPILOG = f"""Reads EPSBUDGET_URL and EPSBUDGET_TOKEN. Exits with 0 when done, {FAILED} on a failure,
2 on wrong usage, {REFUSED} on a refusal, and {DRY_RUN} after a dry run that would be accepted."""


def run(arguments: list[str]) -> int:
    parser = _parser()
    options = vars(parser.parse_args(arguments))
    command = options.pop("command")
    timeout = options.pop("timeout")
    try:
        ledger = Ledger(os.getenv("EPSBUDGET_URL", ""), os.getenv("EPSBUDGET_TOKEN", ""), timeout=timeout)
    except ValueError as error:
        parser.error(f"{error} (it reads EPSBUDGET_URL and EPSBUDGET_TOKEN)")
    try:
        if command == "record":
            return _record(ledger, options)
        return _status(ledger, options)
    except Refused as refusal:
        _say(f"refused ({refusal.code}): {refusal}")
        return REFUSED
    except Failed as failure:
        _say(f"failed: {failure}")
        if command == "record" and not options["dry_run"]:
            _say("do not publish; the ledger's page shows whether the release was recorded")
        return FAILED


def _record(ledger: Ledger, options: dict[str, Any]) -> int:
    result = ledger.record(**options)
    _warn(result)
    remaining = result.answer["remainingEpsilon"]
    if isinstance(result, Recorded):
        print(f"Recorded entry {result.id}. Remaining epsilon: {remaining}")
        return 0
    _say(f"dry run, nothing recorded; the release would be accepted and leave {remaining}")
    return DRY_RUN


def _status(ledger: Ledger, options: dict[str, Any]) -> int:
    status = ledger.status(**options)
    _warn(status)
    # Escapes keep the JSON whole where the output is not UTF-8.
    print(json.dumps(status.answer, indent=2, ensure_ascii=sys.stdout.encoding != "utf-8"))
    return 0


def _warn(status: Status) -> None:
    for warning in status.warnings:
        _say(f"warning: {warning}")


def _say(message: str) -> None:
    print(f"epsbudget: {message}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="epsbudget")
    commands = parser.add_subparsers(dest="command")

    def command(name: str, description: str, date: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, description=description, epilog=EPILOG, allow_abbrev=False)
        added.add_argument("--date", help=date)
        added.add_argument(
            "--timeout", type=float, default=30, metavar="SECONDS", help="with retries (default: %(default)s)"
        )
        return added

    command("status", "Print a ledger's figures as JSON.", "a day of the period to show")
    record = command("record", "Record a release. Publish only if this succeeds.", "the day of the release")
    record.add_argument("--label", required=True)
    record.add_argument("--epsilon", required=True, help="of each release, such as 0.1 or 1/3")
    record.add_argument("--count", default="1", metavar="N", help="releases (default: %(default)s)")
    record.add_argument("--category", default="")
    record.add_argument("--note", default="")
    record.add_argument(
        "--from-plan", action="store_true", help="use a planned entry of this label and epsilon"
    )
    record.add_argument("--confirm-future", action="store_true", help="accept a date later than tomorrow")
    record.add_argument("--dry-run", action="store_true", help="only ask whether it would be accepted")
    return parser
