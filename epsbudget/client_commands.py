"""`epsbudget record` and `epsbudget status`: thin commands over the client."""

import argparse
import json
import os
import re
import sys
import unicodedata
from fractions import Fraction
from pathlib import Path
from typing import Any

from .client import (
    DryRun,
    Failed,
    Ledger,
    Recorded,
    RecordedBatch,
    RecordedEntry,
    Refused,
    Status,
    Unreachable,
)
from .output import say, write

FAILED, REFUSED, DRY_RUN, ALARM = 1, 3, 4, 5  # argparse takes 2.
EPILOG = f"""Reads EPSBUDGET_URL and EPSBUDGET_TOKEN. Exits with 0 when done, {FAILED} on a failure,
2 on wrong usage, {REFUSED} on a refusal, {DRY_RUN} after a dry run that would be accepted, and
{ALARM} when less remains than --min-remaining or more plans are overdue than --max-overdue."""

OPTIONS_OF_ONE_ENTRY = "label", "epsilon", "count", "date", "category", "note", "from_plan"
DATE_CONFIRMATIONS = "confirm_future", "confirm_past"
ENTRY_ARGUMENTS = (*OPTIONS_OF_ONE_ENTRY, *DATE_CONFIRMATIONS, "confirm_overspend")
ARGUMENT_FOR_API_NAME = {
    "fromPlan": "from_plan",
    "confirmOverspend": "confirm_overspend",
    "confirmFuture": "confirm_future",
    "confirmPast": "confirm_past",
}


def run(arguments: list[str]) -> int:
    try:
        return _run(arguments)
    finally:
        # What argparse printed may still be in a buffer.
        write(sys.stdout, "")
        write(sys.stderr, "")


def _run(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        ledger = Ledger(
            os.getenv("EPSBUDGET_URL", ""), os.getenv("EPSBUDGET_TOKEN", ""), timeout=options.timeout
        )
    except ValueError as error:
        parser.error(f"{error} (the URL is read from EPSBUDGET_URL, and the token from EPSBUDGET_TOKEN)")
    try:
        if options.command == "record":
            return _record(ledger, options)
        return _status(ledger, options)
    except Refused as refusal:
        say(f"refused ({refusal.code}): {refusal}")
        return REFUSED
    except Failed as failure:
        say(f"failed: {failure}")
        if options.command == "record" and not options.dry_run:
            say(_what_to_do_after(failure, options.key))
        return FAILED
    except UsageError as error:
        parser.error(str(error))


class UsageError(Exception):
    """Nothing was sent."""


def _what_to_do_after(failure: Failed, key: str | None) -> str:
    if key:
        return "do not publish yet; run this command again with the same key, and keep the same noisy output"
    if isinstance(failure, Unreachable):
        return "do not publish; the request did not reach the ledger, so nothing was recorded"
    return "do not publish; check on the ledger's page whether the release was recorded"


def _record(ledger: Ledger, options: argparse.Namespace) -> int:
    try:
        result = _send(ledger, options)
    except (TypeError, ValueError) as error:  # The client checks its arguments before it sends.
        raise UsageError(error) from None
    _warn(result)
    remaining = result.answer["remainingEpsilon"]
    if isinstance(result, DryRun):
        say(
            f"dry run, nothing recorded; this would be accepted, and the remaining epsilon would be {remaining}"
        )
        return DRY_RUN

    summary = f"Recorded {_named_entries(result)}. Remaining epsilon: {remaining}"
    if not write(sys.stdout, summary + "\n"):
        say(f"warning: cannot write to standard output. {summary}")
    return 0  # The ε is spent either way, and a failure would invite spending it again.


def _named_entries(result: Recorded | RecordedBatch) -> str:
    if isinstance(result, Recorded):
        return f"entry {_named_entry(result)}"
    noun = "entry" if len(result.entries) == 1 else "entries"
    return f"{noun} {', '.join(_named_entry(entry) for entry in result.entries)}"


def _named_entry(entry: RecordedEntry) -> str:
    if entry.planned_for:
        return f"{entry.id} (planned for {entry.planned_for})"
    return str(entry.id)


def _send(ledger: Ledger, options: argparse.Namespace) -> Recorded | RecordedBatch | DryRun:
    values = vars(options)
    given = {name: values[name] for name in OPTIONS_OF_ONE_ENTRY if values[name] is not None}
    confirmed = {name: values[name] for name in DATE_CONFIRMATIONS}
    if options.file is None:
        if "label" not in given or "epsilon" not in given:
            raise UsageError("give --label and --epsilon, or --file")
        return ledger.record(**given, **confirmed, dry_run=options.dry_run, key=options.key)

    if given:
        names = ", ".join("--" + name.replace("_", "-") for name in given)
        raise UsageError(f"{names} cannot go with --file; describe each entry in the file")
    entries = [confirmed | entry for entry in _read_entries(options.file)]
    return ledger.record_all(entries, dry_run=options.dry_run, key=options.key)


def _read_entries(file: str) -> list[dict[str, Any]]:
    """Numbers stay the text that was written."""
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read --file: {error.strerror}") from None
    try:
        entries = json.loads(
            content, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_without_repeats
        )
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--file is not JSON: {error}") from None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise UsageError("--file must hold a JSON array of objects, one for each entry")
    return [_as_arguments(entry, index) for index, entry in enumerate(entries)]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise UsageError("an entry in --file has a field twice")
    return fields


def _as_arguments(entry: dict[str, Any], index: int) -> dict[str, Any]:
    arguments = {}
    for field, value in entry.items():
        if field == "state" and value == "released":  # Success means "publish", which a plan must not.
            continue
        name = ARGUMENT_FOR_API_NAME.get(field, field)
        if name in ("dryRun", "dry_run"):
            raise UsageError(f"entry at index {index}: a dry run applies to the whole file; use --dry-run")
        if name not in ENTRY_ARGUMENTS:
            raise UsageError(f"entry at index {index}: {field!r} is not a field of a release")
        if name in arguments:
            raise UsageError(f"entry at index {index}: {name} is given under both of its names; keep one")
        arguments[name] = value
    return arguments


def _status(ledger: Ledger, options: argparse.Namespace) -> int:
    try:
        status = ledger.status(options.date)
    except ValueError as error:
        raise UsageError(error) from None
    _warn(status)
    # Escapes keep the JSON whole where the output is not UTF-8.
    is_utf8 = sys.stdout is not None and sys.stdout.encoding == "utf-8"
    was_printed = write(sys.stdout, json.dumps(status.answer, indent=2, ensure_ascii=not is_utf8) + "\n")
    if not was_printed:
        say("failed: cannot write to standard output")
    is_alarming = False
    if options.min_remaining is not None and status.remaining < options.min_remaining:
        say(f"the remaining epsilon, {status.answer['remainingEpsilon']}, is below --min-remaining")
        is_alarming = True
    if options.max_overdue is not None:
        if status.overdue_plans is None:  # Success would tell the scheduler that nothing is overdue.
            raise Failed("this server does not count overdue plans; upgrade it to use --max-overdue")
        if status.overdue_plans > options.max_overdue:
            say(f"the number of overdue plans, {status.overdue_plans}, is above --max-overdue")
            is_alarming = True
    if is_alarming:
        return ALARM
    return 0 if was_printed else FAILED


def _text(argument: str) -> str:
    """Python keeps bytes that it cannot decode as surrogates, which no request can carry."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError(f"this is not valid {sys.getfilesystemencoding()} text") from None
    return argument


def _whole_number(text: str) -> int:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number such as 0 or 3")
    return int(text)


def _exact_number(text: str) -> Fraction:
    text = unicodedata.normalize("NFKC", text)
    problem = argparse.ArgumentTypeError("expected a number such as 0.1 or 1/3")
    if re.search(r"[eE][+-]?[\d_]{5}", text):  # Fraction would work out every digit.
        raise problem
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise problem from None


def _warn(status: Status) -> None:
    for warning in status.warnings:
        say(f"warning: {warning}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="epsbudget")
    commands = parser.add_subparsers(dest="command")

    def command(name: str, description: str, date: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, description=description, epilog=EPILOG, allow_abbrev=False)
        added.add_argument("--date", type=_text, help=date)
        added.add_argument(
            "--timeout",
            type=float,
            default=30,
            metavar="SECONDS",
            help="time allowed, including retries (default: %(default)s)",
        )
        return added

    status = command("status", "Print a ledger's figures as JSON.", "show the period that contains this date")
    status.add_argument(
        "--min-remaining", type=_exact_number, metavar="X", help=f"exit with {ALARM} if less remains"
    )
    status.add_argument(
        "--max-overdue", type=_whole_number, metavar="N", help=f"exit with {ALARM} if more plans are overdue"
    )
    record = command(
        "record",
        "Record a release. Publish only if this succeeds.",
        "the date of the release (default: today)",
    )
    record.add_argument("--label", type=_text, help="what is released; required without --file")
    record.add_argument(
        "--epsilon", type=_text, help="epsilon per release, such as 0.1 or 1/3; required without --file"
    )
    record.add_argument("--count", type=_text, metavar="N", help="number of releases (default: 1)")
    record.add_argument("--category", type=_text)
    record.add_argument("--note", type=_text)
    record.add_argument(
        "--from-plan", action="store_true", default=None, help="release a plan with this label and epsilon"
    )
    record.add_argument(
        "--file", metavar="F", help="record all the entries in a JSON file, or none; - is standard input"
    )
    record.add_argument(
        "--key",
        metavar="K",
        help="idempotency key; store it with the noisy output, and never reuse it for fresh noise",
    )
    record.add_argument("--confirm-future", action="store_true", help="accept a date later than tomorrow")
    record.add_argument(
        "--confirm-past",
        action="store_true",
        help="accept a date over 180 days ago, in a period that is over",
    )
    record.add_argument("--dry-run", action="store_true", help="only ask whether it would be accepted")
    return parser
