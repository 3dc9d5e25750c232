"""Giving the first answer again to a request that repeats its idempotency key.

A key is kept for as long as its ledger, so little is stored: a release never changes, and only its id is needed.
"""

import json
from typing import Any

from calculator.api.answers import entries_json
from calculator.api.changes import AtFault
from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal
from calculator.models import IdempotencyKey, Ledger, keys

HASH_CHARACTERS = 20  # 80 bits. Release 0.2.0 stored the whole hashes.
# A figure is stored unless it has its usual value, and under its short name if it has one. Neither may change.
USUAL: dict[str, object] = {
    "status": "within",
    "plannedEpsilon": "0",
    "lifetimeBudget": None,
    "periodStart": None,
    "periodEnd": None,
    "runsOutOn": None,
    "closedThrough": None,
    "overduePlans": 0,
    "nextDue": None,
    "warnings": [],
}
SHORT_NAMES = {
    "epsilonBudget": "b",
    "releasedEpsilon": "r",
    "plannedEpsilon": "p",
    "remainingEpsilon": "left",
    "lifetimeEpsilon": "all",
    "periodStart": "from",
    "periodEnd": "to",
}
FULL_NAMES = {short: name for name, short in SHORT_NAMES.items()}
Answer = dict[str, Any]


class Idempotency:
    def __init__(self, ledger: Ledger, sent_key: str, fingerprint: str) -> None:
        self.ledger = ledger
        self.key = keys.digest(f"api {sent_key}")
        self.fingerprint = fingerprint

    def first_answer(self, notes_sent: list[str]) -> Answer | None:
        """Refused if an entry no longer counts, as a pipeline would go on to publish it."""
        earlier = (
            self.ledger.idempotency_keys.filter(key__in=[self.key[:HASH_CHARACTERS], self.key])
            .order_by("key")
            .first()
        )
        if not earlier:
            return None
        if not self.fingerprint.startswith(earlier.fingerprint):
            raise Refusal(Cause.KEY_REUSED)

        answer: Answer = dict(USUAL)
        for name, value in json.loads(earlier.answer).items():
            answer[FULL_NAMES.get(name, name)] = value
        entries = entries_in(answer)
        rows = list(self.ledger.entries.filter(number__in=[entry["id"] for entry in entries]))
        current = {entry["id"]: entry for entry in entries_json(self.ledger, rows)}
        for index, (entry, note) in enumerate(zip(entries, notes_sent, strict=True)):
            now = current.get(entry["id"])
            if not now:
                raise AtFault(index, Refusal(Cause.REMOVED))
            if now["state"] == State.VOIDED:
                raise AtFault(index, Refusal(Cause.VOIDED))
            if entry.get("state") == State.PLANNED:
                # A plan is stored as it began, but for its note, which may be long or get deleted.
                entry.update(note=note, plannedFor=None)
            else:
                entry.update(now)
        return answer

    def keep(self, answer: Answer) -> None:
        stored = {}
        for name, value in answer.items():
            if name not in USUAL or value != USUAL[name]:
                stored[SHORT_NAMES.get(name, name)] = value
        if "entry" in stored:
            stored["entry"] = _shortened(stored["entry"])
        else:
            stored["entries"] = [_shortened(entry) for entry in stored["entries"]]
        IdempotencyKey.objects.create(
            ledger=self.ledger,
            key=self.key[:HASH_CHARACTERS],
            fingerprint=self.fingerprint[:HASH_CHARACTERS],
            answer=json.dumps(stored, ensure_ascii=False, separators=(",", ":")),
        )


def entries_in(answer: Answer) -> list[dict[str, Any]]:
    return [answer["entry"]] if "entry" in answer else answer["entries"]


def _shortened(entry: dict[str, Any]) -> dict[str, Any]:
    if entry["state"] == State.PLANNED:
        return entry | {"note": ""}
    return {"id": entry["id"]}
